"""Train, load and predict with one spaCy pipeline. This code is part of each trial's key."""

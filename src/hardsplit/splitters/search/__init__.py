"""Search for the test set that maximises an objective while it keeps its shares."""

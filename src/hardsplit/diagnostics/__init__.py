"""Why a score is what it is: kinds of error, novelty and leakage."""

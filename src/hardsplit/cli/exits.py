"""Exit codes. Ctrl-C gives 130."""

TRIALS_MISSING = 1
BAD_INPUT = 2
GATE_FAILED = 3

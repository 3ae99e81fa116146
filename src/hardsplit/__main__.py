"""`python -m hardsplit`."""

from hardsplit.cli import main

if __name__ == "__main__":
    main()

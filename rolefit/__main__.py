"""`python -m rolefit`, the same as the installed `rolefit`."""

import sys

from rolefit.cli import main

if __name__ == "__main__":
    sys.exit(main())

"""The whole system on the samples: the same as `rolefit demo`."""

import sys

from rolefit.cli import run_command

if __name__ == "__main__":
    sys.exit(run_command("demo", sys.argv[1:], sys.argv[0]))

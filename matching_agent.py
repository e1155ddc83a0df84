"""Rank resumes against a job: the same as `rolefit match`."""

import sys

from rolefit.cli import run_command

if __name__ == "__main__":
    sys.exit(run_command("match", sys.argv[1:], sys.argv[0]))

"""The MCP file server: the same as `rolefit serve`."""

import sys

from rolefit.cli import run_command

if __name__ == "__main__":
    sys.exit(run_command("serve", sys.argv[1:], sys.argv[0]))

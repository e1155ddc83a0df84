"""What the tests have workers do."""

import os
import socket
import subprocess
import sys
import time


def chatter():
    print("noise", flush=True)
    os.write(1, b"noise")
    return sys.stdin.read()


def hang_with_a_child(port):
    """The connection closes only when both this worker and its child are dead."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], pass_fds=[connection.fileno()])
        connection.sendall(b"started\n")
        time.sleep(60)

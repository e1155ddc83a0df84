"""The file server beside the reference one, @modelcontextprotocol/server-filesystem. Needs Linux and Node.

    python benchmarks/server_speed.py [--rounds 9] [--reference FOLDER]

The two take turns on the same generated files, in the same revision, over stdio. A figure is the median of the rounds,
after one that warms the caches. Every reply is checked for the files' text.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

REFERENCE, REFERENCE_VERSION = "@modelcontextprotocol/server-filesystem", "2026.8.31"
OURS = [sys.executable, str(Path(__file__).resolve().parent.parent / "filesystem_mcp_server.py"), "--root"]
MARK = b"bookkeeper"
TEXT = "Worked as a bookkeeper: payroll, VAT returns and the month-end close.\n" * 58  # 4 kB
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}


def request(id, method, params):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).encode() + b"\n"


def our_calls(paths):
    if isinstance(paths, str):
        return {"name": "read_file", "arguments": {"path": paths}}
    return {"name": "batch_process", "arguments": {"files": paths, "operations": ["read_all"]}}


def reference_calls(paths):
    if isinstance(paths, str):
        return {"name": "read_text_file", "arguments": {"path": paths}}
    return {"name": "read_multiple_files", "arguments": {"paths": paths}}


class Server:
    def __init__(self, command):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, bufsize=1 << 16
        )

    def send(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def one_by_one(self, lines):
        replies = []
        for line in lines:
            self.send(line)
            replies.append(self.process.stdout.readline())
        return replies

    def all_at_once(self, lines):
        threading.Thread(target=self.send, args=[b"".join(lines)]).start()
        return [self.process.stdout.readline() for _ in lines]

    def megabytes(self):
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def timed(exchange, lines, files):
    began = time.perf_counter()
    replies = exchange(lines)
    milliseconds = (time.perf_counter() - began) * 1000
    assert sum(reply.count(MARK) for reply in replies) == 2 * files * TEXT.count("\n"), "a reply lacks its text"
    return milliseconds


def measure(command, calls, paths):
    reads = [request(id, "tools/call", calls(path)) for id, path in enumerate(paths[:2001], 1)]
    batches = [request(f"b{at}", "tools/call", calls(paths[at : at + 500])) for at in (2001, 2501)]
    began = time.perf_counter()
    server = Server(command)
    with server.process:
        server.one_by_one([request(0, "initialize", HELLO)])
        costs = {"start, to the handshake (ms)": (time.perf_counter() - began) * 1000}
        server.send(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        server.one_by_one(reads[:1])
        costs["start, to the first read (ms)"] = (time.perf_counter() - began) * 1000
        costs["1,000 reads, one by one (ms)"] = timed(server.one_by_one, reads[1:1001], 1000)
        costs["memory after those (MB)"] = server.megabytes()
        costs["1,000 reads, pipelined (ms)"] = timed(server.all_at_once, reads[1001:], 1000)
        costs["1,000 files in two batches (ms)"] = timed(server.one_by_one, batches, 1000)
    return costs


def reference_command(home):
    script = home / "node_modules" / REFERENCE / "dist" / "index.js"
    if not script.exists():
        package = f"{REFERENCE}@{REFERENCE_VERSION}"
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", home, package], check=True)
    return ["node", str(script)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--reference", type=Path, help="where to keep the reference server (default: not kept)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as spare:
        paths = [os.path.join(os.path.realpath(folder), f"{number}.txt") for number in range(3001)]
        for path in paths:
            Path(path).write_text(f"{os.path.basename(path)}\n{TEXT}")
        reference = reference_command(args.reference or Path(spare))
        sides = [([*OURS, folder], our_calls), ([*reference, folder], reference_calls)]
        rounds = [[measure(*side, paths) for side in sides] for _ in range(args.rounds + 1)][1:]
    print("| | rolefit | reference | times better |\n|---|---|---|---|")
    for task in rounds[0][0]:
        ours, theirs = (statistics.median(costs[side][task] for costs in rounds) for side in (0, 1))
        print(f"| {task} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()

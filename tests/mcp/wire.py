"""Servers to test against, and a raw client that shares no code with ours."""

import contextlib
import json
import os
import re
import select
import socket
import subprocess
from pathlib import Path

from rolefit.mcp.client import MCPClient
from rolefit.mcp.launch import rolefit_command
from rolefit.mcp.session import Session
from rolefit.rpc import tcp

PROJECT = Path(__file__).resolve().parents[2]
STATELESS = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
PATIENCE = 30


def line(id, method, params=None):
    message = {"jsonrpc": "2.0", "method": method, **({} if id is None else {"id": id})}
    return json.dumps(message | ({} if params is None else {"params": params})).encode() + b"\n"


def hello(revision="2024-11-05", **more):
    return {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}, **more}


def call(id, tool, **arguments):
    return line(id, "tools/call", {"name": tool, "arguments": arguments})


def payload(reply):
    return json.loads(reply["result"]["content"][0]["text"])


class Wire:
    def __init__(self, source, sink, end_input, process=None):
        self.source, self.sink, self.end_input, self.process = source, sink, end_input, process
        self.buffer, self.notifications, self.count = b"", [], 0

    def send(self, data):
        view = memoryview(data)
        while view:
            view = view[os.write(self.sink, view) :]

    def read_line(self):
        """Empty once the server has closed the connection."""
        while b"\n" not in self.buffer:
            assert select.select([self.source], [], [], PATIENCE)[0], "no reply"
            try:
                block = os.read(self.source, 1 << 20)
            except ConnectionResetError:
                block = b""
            if not block:
                return b""
            self.buffer += block
        found, _, self.buffer = self.buffer.partition(b"\n")
        return found

    def reply(self):
        while "method" in (message := json.loads(self.read_line())):
            self.notifications.append(message)
        return message

    def request(self, method, params=None):
        self.count += 1
        self.send(line(self.count, method, params))
        reply = self.reply()
        assert reply["id"] == self.count
        return reply

    def initialize(self, revision="2024-11-05"):
        result = self.request("initialize", hello(revision))["result"]
        self.send(line(None, "notifications/initialized"))
        return result

    def call(self, tool, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})


@contextlib.contextmanager
def started(command, **options):
    pipe = subprocess.PIPE
    with subprocess.Popen(command, **{"stdin": pipe, "stdout": pipe, "stderr": pipe, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def on_stdio(command, **options):
    with started(command, **options) as process:
        yield Wire(process.stdout.fileno(), process.stdin.fileno(), process.stdin.close, process)


@contextlib.contextmanager
def listening(cwd, *flags, **options):
    """A file server's process, with its `port`."""
    with started(rolefit_command("serve", "--transport=tcp", "--port=0", *flags), cwd=cwd, **options) as process:
        process.port = int(re.fullmatch(rb"listening on 127\.0\.0\.1:(\d+)\n", process.stderr.readline())[1])
        yield process


@contextlib.contextmanager
def on_tcp(port):
    with socket.create_connection(("127.0.0.1", port)) as link:
        yield Wire(link.fileno(), link.fileno(), lambda: link.shutdown(socket.SHUT_WR))


@contextlib.asynccontextmanager
async def hosted(server, token=None):
    """The port of a server in this process, where a test can lower its limits."""
    try:
        async with tcp.listen("127.0.0.1", 0, lambda connection: Session(server, connection, token)) as port:
            yield port
    finally:
        await server.close()


@contextlib.asynccontextmanager
async def client_of(server, **options):
    async with hosted(server) as port, MCPClient.tcp("127.0.0.1", port, **{"timeout": PATIENCE, **options}) as client:
        yield client

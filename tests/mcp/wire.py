"""Servers to test against, and a raw client that shares no code with ours."""

import contextlib
import http.client
import json
import os
import queue
import re
import select
import socket
import subprocess
import threading
from pathlib import Path

from rolefit.mcp import http_server
from rolefit.mcp.access import AllowedHosts
from rolefit.mcp.client import MCPClient
from rolefit.mcp.launch import rolefit_command
from rolefit.mcp.session import open_session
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
            view = view[self.sink.write(view) :]

    def read_line(self):
        """Empty once the server has closed the connection."""
        while b"\n" not in self.buffer:
            if os.name == "posix":  # Windows cannot wait on a pipe
                assert select.select([self.source], [], [], PATIENCE)[0], "no reply"
            try:
                block = self.source.read(1 << 20)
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


def headers_for(message):
    """The headers of a POST, which repeat parts of a stateless request."""
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    params = message.get("params", {})
    if version := params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion"):
        headers |= {"MCP-Protocol-Version": version, "Mcp-Method": message["method"]}
        if name := params.get("name") or params.get("uri"):
            headers["Mcp-Name"] = name
    return headers


class HttpWire(Wire):
    """Posts each line that it is sent, and gives back the messages of all the responses as lines."""

    def __init__(self, port):
        super().__init__(None, None, self.end_session)
        self.port, self.session, self.unsent, self.lines, self.readers = port, {}, [], queue.Queue(), []

    def send(self, data):
        *ends, rest = data.split(b"\n")
        for end in ends:
            body, self.unsent = b"".join([*self.unsent, end]), []
            if body.strip():
                self.post(body)
        self.unsent.append(rest)

    def post(self, body):
        message = {}
        if body.startswith(b'{"jsonrpc": '):  # as `line` writes it
            message = json.loads(body)
        link = self.start("POST", body, headers_for(message))
        self.readers.append(reader := threading.Thread(target=self.read_response, args=[link], daemon=True))
        reader.start()
        if message.get("method") != "tools/call":  # only calls run side by side
            reader.join(PATIENCE)

    def start(self, method, body=None, headers=None):
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        link.request(method, "/mcp", body, self.session | (headers or {}))
        return link

    def read_response(self, link):
        with contextlib.closing(link), link.getresponse() as response:
            if id := response.getheader("Mcp-Session-Id"):
                self.session = {"Mcp-Session-Id": id}
            for row in response:
                if row.startswith((b"data: ", b"{", b"[")):
                    self.lines.put(row.removeprefix(b"data: "))

    def end_session(self):
        self.read_response(self.start("DELETE"))
        for reader in self.readers:
            reader.join(PATIENCE)
        self.lines.put(b"")

    def read_line(self):
        return self.lines.get(timeout=PATIENCE)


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
        yield Wire(process.stdout.raw, process.stdin.raw, process.stdin.close, process)


def address(transport, port):
    return f"http://127.0.0.1:{port}/mcp" if transport == "http" else f"127.0.0.1:{port}"


@contextlib.contextmanager
def listening(cwd, *flags, transport="tcp", **options):
    """A file server's process, with its `port`."""
    command = rolefit_command("serve", f"--transport={transport}", "--port=0", *flags)
    with started(command, cwd=cwd, **options) as process:
        ready = process.stderr.readline().decode()
        process.port = int(re.search(r":(\d+)", ready)[1])
        assert ready == f"listening on {address(transport, process.port)}{os.linesep}"
        yield process


@contextlib.contextmanager
def on_tcp(port):
    with socket.create_connection(("127.0.0.1", port)) as link, link.makefile("rwb", 0) as stream:
        yield Wire(stream, stream, lambda: link.shutdown(socket.SHUT_WR))


@contextlib.asynccontextmanager
async def hosted(server, token=None, transport="tcp"):
    """The port of a server in this process, where a test can lower its limits."""
    if transport == "http":
        listener = http_server.listen(server, "127.0.0.1", 0, token, AllowedHosts())
    else:
        listener = tcp.listen("127.0.0.1", 0, lambda: open_session(server, token))
    try:
        async with listener as port:
            yield port
    finally:
        await server.close()


@contextlib.asynccontextmanager
async def client_of(server, transport="tcp", **options):
    options = {"timeout": PATIENCE, **options}
    async with hosted(server, transport=transport) as port:
        url = address("http", port)
        client = MCPClient.http(url, **options) if transport == "http" else MCPClient.tcp("127.0.0.1", port, **options)
        async with client:
            yield client

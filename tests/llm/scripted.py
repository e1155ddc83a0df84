"""A scripted endpoint, for the failures that a real one does not show on demand."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG, DROP = object(), object()


def says(**answer):
    return says_text(json.dumps(answer))


def says_text(content):
    return 200, {
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}]
    }


def prompt_of(body):
    return body["messages"][-1]["content"]


@contextlib.contextmanager
def scripted(answer=lambda body: (500, {}), models=("tiny",), tags=None):
    """`answer` maps a request's body to (status, reply), HANG or DROP. The server has `url` and `requests`."""
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/v1/models":
                self.reply(200, {"data": [{"id": name} for name in models]})
            else:
                self.reply(*((200, {"models": tags}) if tags else (404, {})))

        def do_POST(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if not self.path.startswith("/v1/"):
                server.others.append(raw)
                return self.reply(200, {})
            server.requests.append(body := json.loads(raw))
            server.keys.append(self.headers["Authorization"])
            outcome = answer(body)
            if outcome is HANG:
                over.wait()
            elif outcome is not DROP:
                self.reply(*outcome)
            return None

        def reply(self, status, content):
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests, server.keys, server.others = (
            f"http://127.0.0.1:{server.server_port}/v1",
            [],
            [],
            [],
        )
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            over.set()
            server.shutdown()

"""A scripted endpoint, for the failures that a real one does not show on demand."""

import contextlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG, DROP, DRIP = object(), object(), object()


class SameForAll(dict):
    """One verdict, which the server gives on every requirement that it is asked about."""


def says(**answer):
    return SameForAll(answer) if "status" in answer else says_text(json.dumps(answer))


def says_text(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return 200, {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


def refuses(status, message, headers=None, **fields):
    """An error in OpenAI's shape."""
    return status, {"error": {"message": message, **fields}}, headers or {}


def prompt_of(body):
    return body["messages"][-1]["content"]


def asked_in(body):
    """The requirements that a call asks about, by their keys."""
    return dict(re.findall(r"^(R\d+): (.*)", prompt_of(body).rpartition("</resume>")[2], re.MULTILINE))


def verdict(status, *quotes):
    return {"quotes": list(quotes), "reason": "By its text.", "status": status}


def judging(judge, summary="The candidate was judged."):
    """A model that answers with `judge(requirement, resume)` for each requirement."""

    def answer(body):
        resume = prompt_of(body).rpartition("</resume>")[0]
        return says(**{key: judge(text, resume) for key, text in asked_in(body).items()}, summary=summary)

    return answer


def last_word(requirement, resume):
    word = requirement.split()[-1]
    return verdict("met", word) if word in resume else verdict("missing")


by_last_word = judging(last_word)


@contextlib.contextmanager
def scripted(answer=lambda body: (500, {}), models=("tiny",), tags=None, loaded=()):
    """`answer` maps a request's body to (status, reply[, headers]), HANG, DROP or DRIP.

    A model is a name or an entry of the list, and with None there is no list. `tags` makes it an Ollama, and `loaded`
    is what that says is running. The server has `url` and `requests`.
    """
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/v1/models" and models is not None:
                self.reply(200, {"data": [{"id": each} if isinstance(each, str) else each for each in models]})
            elif tags and self.path.startswith("/api/"):
                self.reply(200, {"models": tags if self.path == "/api/tags" else list(loaded)})
            else:
                self.reply(404, {})

        def do_POST(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.path == "/api/show":
                return self.reply(200, next(each for each in tags if each["name"] == json.loads(raw)["model"]))
            if not self.path.startswith("/v1/"):
                server.others.append(raw)
                return self.reply(200, {})
            server.requests.append(body := json.loads(raw))
            server.keys.append(self.headers["Authorization"])
            outcome = answer(body)
            if isinstance(outcome, SameForAll):
                outcome = says(**dict.fromkeys(asked_in(body), outcome))
            if outcome is HANG:
                over.wait()
            elif outcome is DRIP:
                self.drip()
            elif outcome is not DROP:
                self.reply(*outcome)
            return None

        def drip(self):
            self.send_response(200)
            self.end_headers()
            with contextlib.suppress(OSError):
                while not over.wait(0.02):
                    self.wfile.write(b" ")

        def reply(self, status, content, headers=None):
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
                self.send_header(name, value)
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

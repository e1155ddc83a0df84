"""Keeps other web sites out of the app, and the app's pages off other hosts.

Streamlit checks the Host of WebSockets alone, trusts any port of localhost, and meets a foreign Origin by asking a
server on the internet for this machine's address. So such requests are refused before they reach it.
"""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

_HOSTS = (b"127.0.0.1", b"localhost")
_POLICY = (
    b"default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; connect-src 'self' data: blob: ws://%s; "
    b"form-action 'self'; frame-ancestors 'none'"
)


class Guard:
    """An ASGI application around another."""

    def __init__(self, application: Application) -> None:
        self._application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._application(scope, receive, send)
        headers = dict(scope["headers"])
        if not _is_own(headers):
            return await _refuse(scope, send)
        added = [(b"content-security-policy", _POLICY % headers[b"host"]), (b"x-content-type-options", b"nosniff")]

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), *added]
            await send(message)

        return await self._application(scope, receive, send_with_policy)


def _is_own(headers: dict[bytes, bytes]) -> bool:
    """True for the app's own pages, on any port (for SSH tunnels). A site rebound to 127.0.0.1 sends its own name."""
    host = headers.get(b"host", b"")
    name, _, port = host.partition(b":")
    if name not in _HOSTS or not (port or b"80").isdigit():
        return False
    from_a_link = headers.get(b"sec-fetch-dest") == b"document"
    from_here = headers.get(b"sec-fetch-site", b"none") in (b"none", b"same-origin")
    return headers.get(b"origin") in (None, b"http://" + host) and (from_here or from_a_link)


async def _refuse(scope: Message, send: Send) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": 1008})
        return
    await send({"type": "http.response.start", "status": 403, "headers": [(b"content-type", b"text/plain")]})
    await send({"type": "http.response.body", "body": b"Open the address that `rolefit review` printed.\n"})

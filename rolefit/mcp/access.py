"""Who may use a server: the token, and the names under which an HTTP server may be reached."""

import contextlib
import hashlib
import hmac
import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from rolefit.rpc.messages import to_json


def is_token(expected: str, given: str) -> bool:
    # Digests have one length, so the time taken does not tell the token's.
    return hmac.compare_digest(*(hashlib.sha256(to_json(token)).digest() for token in (expected, given)))


class AllowedHosts:
    """Keeps web pages out. A page's `Origin` gives it away, and so does `Host` if its name was rebound to this machine.

    Loopback is always allowed, and so are the `names`. Ports are not compared, since a tunnel changes them.
    """

    def __init__(self, names: Iterable[str] = (), *, any_address: bool = False) -> None:
        """With `any_address`, `Host` may be any IP address, since only a name can be rebound."""
        self._names = {"localhost", *(_hostname(name if "//" in name else f"//{name}") for name in names)} - {""}
        self._any_address = any_address

    def has_host(self, host: str) -> bool:
        return self._has(_hostname(f"//{host}"), self._any_address)

    def has_origin(self, origin: str) -> bool:
        return self._has(_hostname(origin), False)

    def _has(self, name: str, any_address: bool) -> bool:
        with contextlib.suppress(ValueError):
            if ipaddress.ip_address(name).is_loopback or any_address:
                return True
        return name in self._names


def _hostname(url: str) -> str:
    with contextlib.suppress(ValueError):
        if (parts := urlsplit(url)).username is None and parts.port != 0:  # `port` raises unless it is a number
            return parts.hostname or ""
    return ""

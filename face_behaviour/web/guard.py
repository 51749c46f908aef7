"""Access control for the web server. Anyone who is let in can move the robot."""

from __future__ import annotations

import hashlib
import hmac
import ipaddress
import secrets
import socket
from collections.abc import Awaitable, Callable, Sequence
from urllib.parse import quote, urlsplit

from aiohttp import web

from face_behaviour.core.errors import InputError

SHORTEST_TOKEN = 12  # characters

_YEAR = 365 * 86400  # seconds for which a browser keeps the token; a robot's screen has no keyboard
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self' blob: data: ws://{host} wss://{host}; frame-ancestors 'self'; "
    "base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def is_loopback(host: str) -> bool:
    """Whether only this machine can reach an address."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Guard:
    """Checks each request's Host, Origin and token.

    Args:
        host: The address that the server listens on.
        token: Beyond loopback there is always one: it is drawn if none is given.
        names: Further names under which the server is reached.
    """

    def __init__(self, host: str, token: str | None = None, names: Sequence[str] = ()) -> None:
        if token and len(token) < SHORTEST_TOKEN:
            raise InputError(f"a token must have at least {SHORTEST_TOKEN} characters")
        self._open = not is_loopback(host)
        # Under another name it is behind a proxy, and so beyond loopback too.
        self.token = token or (secrets.token_urlsafe(18) if self._open or names else "")
        self._host, machine = host, socket.gethostname()
        own = (host, machine, f"{machine}.local") if self._open else ()
        self._names = {name.lower() for name in (*own, *names)}

    def link(self, port: int) -> str:
        """The URL to open, with its token. The machine's name stands in for `0.0.0.0` or `::`."""
        address, host = _address(self._host), self._host
        if not host or (address and address.is_unspecified):
            host = socket.gethostname()
        query = f"?token={quote(self.token, safe='')}" if self.token else ""
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"

    def check(self, request: web.Request) -> None:
        """Refuse a request that is not the user's own."""
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if not self._is_ours(host):  # another site's name, pointed at this machine
            raise web.HTTPForbidden(text="This server is not known by that name; see --allow-host.")
        if origin is not None and origin.lower() not in (
            f"{s}://{host.lower()}" for s in ("http", "https")
        ):
            raise web.HTTPForbidden(text="Another site may not use this server.")
        if self.token and not self._has_token(request):
            raise web.HTTPUnauthorized(
                text="Open the link that the server printed, with its token."
            )
        if request.method == "POST" and request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="Send application/json.")

    async def finish(self, request: web.Request, response: web.StreamResponse) -> None:
        """Add the headers that confine a page, and a cookie where the link had the token."""
        host = request.headers.get("Host", "")
        for name, value in _HEADERS.items():
            response.headers[name] = value.format(host=host if self._is_ours(host) else "localhost")
        if self.token and self._matches(request.query.get("token", "")):
            cookie = f"{_cookie(request)}={_digest(self.token)}; Max-Age={_YEAR}; Path=/"
            response.headers.add("Set-Cookie", f"{cookie}; HttpOnly; SameSite=Lax")

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            name, _ = parts.hostname or "", parts.port
        except ValueError:
            return False
        if parts.netloc != host or "@" in host:
            return False
        return is_loopback(name) or name in self._names or (self._open and bool(_address(name)))

    def _has_token(self, request: web.Request) -> bool:
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        kept = request.cookies.get(_cookie(request), "").encode(errors="replace")
        given = any(map(self._matches, (bearer, request.query.get("token", ""))))
        return given or hmac.compare_digest(kept, _digest(self.token).encode())

    def _matches(self, given: str) -> bool:
        return hmac.compare_digest(_digest(given), _digest(self.token))


def _cookie(request: web.Request) -> str:
    """The cookie's name. It differs by port, as browsers share cookies between ports."""
    return f"face_behaviour_{_digest(request.headers.get('Host', ''))[:8]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None

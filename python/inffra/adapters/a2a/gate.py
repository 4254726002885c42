"""What a request must pass before the SDK sees it: who sent it, how often, and its body."""

import hashlib
import hmac
import ipaddress
import json
import re
import time
from collections.abc import Mapping
from typing import NoReturn

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from inffra.errors import SettingError

_TOKEN = re.compile(r"[!-~]+")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def checked_tokens(tokens: Mapping[str, object]) -> dict[str, str]:
    """The tokens by peer. No error quotes a token, nor a name, in case the two were swapped."""
    for number, token in enumerate(tokens.values(), 1):
        if not (isinstance(token, str) and _TOKEN.fullmatch(token)):
            raise SettingError(f"token {number} must be text in printable ASCII, with no spaces")
    return {peer: str(token) for peer, token in tokens.items()}


class Gate:
    """Each method raises an HTTPException for a request that it refuses."""

    def __init__(self, tokens: Mapping[str, str] | None, max_body: int, max_rate: float) -> None:
        if not (max_body > 0 and max_rate > 0):
            raise SettingError("the limits on the size and rate of requests must be above 0")
        self._peers = {_hash(token): peer for peer, token in checked_tokens(tokens or {}).items()}
        if tokens is not None and not 0 < len(self._peers) == len(tokens):
            raise SettingError("name at least one peer, and give each a token of its own")
        self._max_body, self._max_rate = max_body, max_rate
        self._buckets: dict[str | None, tuple[float, float]] = {}

    def check_host(self, request: Request) -> None:
        """A web page can reach loopback under a name of its own, which the Host header shows."""
        if self._peers:
            return
        host = re.sub(r":\d*$", "", request.headers.get("host", "")).strip("[]")
        if not (is_loopback(host) and request.client and is_loopback(request.client.host)):
            raise HTTPException(403, "a server without tokens answers only on loopback")

    async def admit(self, request: Request) -> Request:
        """The same request with its body read, and with the token's peer as `state.peer`."""
        self.check_host(request)
        request.state.peer = self._peer(request)
        self._spend(request.state.peer)
        # A web page cannot send this type to another origin without leave.
        if not re.match(r"application/(a2a\+)?json\b", request.headers.get("content-type", "")):
            raise HTTPException(415, "the content type must be application/json")
        body = await self._body(request)

        async def replay() -> dict[str, object]:
            return {"type": "http.request", "body": body}

        return Request(request.scope, replay)

    def _peer(self, request: Request) -> str | None:
        if not self._peers:
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        given = _hash(token.strip())
        peers = [peer for known, peer in self._peers.items() if hmac.compare_digest(known, given)]
        if scheme.lower() != "bearer" or not peers:
            raise HTTPException(
                401, "the token is missing or wrong", {"WWW-Authenticate": "Bearer"}
            )
        return peers[0]

    def _spend(self, peer: str | None) -> None:
        """A token bucket, which holds a second's worth of requests."""
        now, full = time.monotonic(), max(self._max_rate, 1)
        left, then = self._buckets.get(peer, (full, now))
        left = min(full, left + (now - then) * self._max_rate)
        if left < 1:
            cause = f"more than {self._max_rate:g} requests a second"
            raise HTTPException(429, cause, {"Retry-After": "1"})
        self._buckets[peer] = left - 1, now

    async def _body(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > self._max_body:
                    cause = f"the body is larger than {self._max_body:,} bytes"
                    raise HTTPException(413, cause, {"Connection": "close"})
            json.loads(body, parse_constant=_refuse)
        except (ClientDisconnect, RecursionError, ValueError) as error:
            raise HTTPException(400, f"the body is not JSON: {error}") from None
        return bytes(body)


def _hash(token: str) -> bytes:
    """Hashes are all as long, so comparing them does not show a token's length."""
    return hashlib.sha256(token.encode()).digest()


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"it holds {constant}")

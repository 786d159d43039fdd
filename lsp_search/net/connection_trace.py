"""How far a request got, so that a failure can name its hop and the fix."""

import ssl
from collections.abc import Callable
from typing import Any

import httpcore
import httpx

from lsp_search.common.escape import one_line
from lsp_search.common.messages import message
from lsp_search.net.errors import NetError
from lsp_search.net.transport import UnknownHost

_TIME_TO_CONNECT = 0.5  # seconds; with less than this allowed, a missing connection proves nothing


class ConnectionTrace:
    def __init__(self, url: httpx.URL, proxy: httpx.Proxy | None, on_connect: Callable[[], None]) -> None:
        self._on_connect = on_connect
        self._host = url.netloc.decode()
        self._proxy = proxy.url.netloc.decode() if proxy else None
        self._socket: httpcore.AsyncNetworkStream | None = None
        self._sent = False

    async def record(self, event: str, details: dict[str, Any]) -> None:
        """httpcore's `trace` extension."""
        if event.endswith("connect_tcp.complete"):
            self._socket = details["return_value"]
        elif event.endswith("start_tls.started"):  # on a slow link the handshake takes a while yet
            self._on_connect()
        elif event.endswith("send_request_headers.started") and details["request"].method != b"CONNECT":
            self._sent = True
            self._on_connect()

    async def abandon(self) -> None:
        """httpcore leaves a socket open when its handshake is cancelled or a proxy turns it down."""
        if self._socket and not self._sent:
            await self._socket.aclose()

    def timed_out(self, seconds: float) -> NetError:
        if not self._sent and seconds >= _TIME_TO_CONNECT:
            return self._not_connected()
        reason = message(
            "{host} did not answer within {seconds} s.", host=self._host, seconds=f"{round(seconds, 1):g}"
        )
        return NetError("timeout", reason)

    def failed(self, error: Exception) -> NetError:
        if isinstance(error, httpx.LocalProtocolError):  # its text would quote the header
            return unsendable()
        if self._sent:
            reason = message(
                "{host} broke off the connection or sent a damaged reply. Try again later.", host=self._host
            )
            return NetError("broken", reason)
        if tls := _tls_error(error):
            return self._bad_tls(tls)
        if isinstance(error, httpx.ProxyError):
            return self.refused_by_proxy(str(error))
        if isinstance(error, UnknownHost) and not self._proxy:
            reason = message(
                "DNS: {host} could not be resolved. Check your connection, or set proxy if your network "
                "needs one.",
                host=self._host,
            )
            return NetError("dns", reason)
        return self._not_connected()

    def refused_by_proxy(self, answer: str) -> NetError:
        reason = message(
            "The proxy {proxy} would not connect to {host} ({answer}). If it needs a login, write the "
            "proxy as http://user:password@host:port.",
            proxy=self._proxy or "",
            host=self._host,
            answer=one_line(answer, 100),
        )
        return NetError("proxy", reason)

    def _not_connected(self) -> NetError:
        if self._proxy:
            reason = message(
                "Could not connect to {host} through the proxy {proxy}. Check that the proxy is running, "
                "and the proxy setting or HTTPS_PROXY.",
                host=self._host,
                proxy=self._proxy,
            )
            return NetError("proxy", reason)
        reason = message(
            "Could not connect to {host}. Check your connection, or set proxy if your network needs one.",
            host=self._host,
        )
        return NetError("connect", reason)

    def _bad_tls(self, error: ssl.SSLError) -> NetError:
        if isinstance(error, ssl.SSLCertVerificationError):
            reason = message(
                "TLS: the certificate of {host} is not trusted ({why}). If your network inspects traffic, "
                "set caFile to its root certificate.",
                host=self._host,
                why=one_line(getattr(error, "verify_message", None) or str(error), 100),
            )
        else:
            reason = message(
                "TLS: the handshake with {host} failed. Check that it speaks https and that no firewall "
                "blocks it.",
                host=self._host,
            )
        return NetError("tls", reason)


def unsendable() -> NetError:
    reason = message("A key or userAgent holds a character that cannot be sent. Enter it again.")
    return NetError("invalid", reason)


def _tls_error(error: BaseException | None) -> ssl.SSLError | None:
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error

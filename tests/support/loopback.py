"""A real HTTP server on loopback that stands in for engines and sites, and records what it is sent."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from lsp_search.common.settings import ENDPOINT_NAMES, LOCAL_SOURCES


@dataclass
class Received:
    method: str
    target: str
    headers: dict  # names in lower case
    body: bytes
    handler: BaseHTTPRequestHandler = field(repr=False)

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def params(self):
        """The fields of the query string and of a form body."""
        is_form = "form-urlencoded" in self.headers.get("content-type", "")
        return dict(parse_qsl(urlsplit(self.target).query) + parse_qsl(self.body.decode() if is_form else ""))

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        """Every byte of the request, decoded, for checking that something did not leak."""
        return unquote_plus(f"{self.target}\n{self.headers}\n{self.body.decode(errors='replace')}")


@dataclass
class Reply:
    body: object = ""  # text is sent as HTML, bytes as they are, anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class LoopbackServer(ThreadingHTTPServer):
    """`routes` maps a path prefix to a Reply, or to a function of the Received request.

    A function may write to `request.handler.wfile` itself and return None; the connection is then closed.
    """

    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()

    @property
    def endpoints(self):
        """The `endpoints` setting that sends every web source and download here, each under `/<name>`."""
        return {name: f"{self.url}/{name}" for name in ENDPOINT_NAMES if name not in LOCAL_SOURCES}

    def sent_to(self, prefix):
        return [request for request in self.requests if request.path.startswith(prefix)]

    def handle_error(self, request, client_address):
        with contextlib.suppress(OSError):  # clients hang up on purpose
            raise

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Received(
            self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body, self
        )
        self.server.requests.append(request)
        prefix = max((p for p in self.server.routes if request.path.startswith(p)), key=len, default=None)
        route = self.server.routes.get(prefix, Reply("not found", 404))
        reply = route(request) if callable(route) else route
        if reply is None or self.server.closing.wait(reply.delay):
            self.close_connection = True
        else:
            self._send(reply)

    do_POST = do_CONNECT = do_GET

    def _send(self, reply):
        body, kind = reply.body, "text/html; charset=utf-8"
        if not isinstance(body, str | bytes):
            body, kind = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

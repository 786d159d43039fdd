"""A small, blocking LSP client for the real server process, and a runner for the command line."""

import contextlib
import itertools
import json
import subprocess
import sysconfig
import threading
from concurrent.futures import Future
from pathlib import Path
from shutil import which

from tests.support.home import isolated_environment

PROGRAM = which("lsp-search", path=sysconfig.get_path("scripts"))
PLUGIN = {"experimental": {"lspSearch": True}, "window": {"workDoneProgress": True}}
TIMEOUT_S = 150


class RequestError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    """`with Client(home, settings) as client: client.command("search", query="…")`."""

    def __init__(
        self, home, settings=None, *, capabilities=None, program=None, environment=None, **initialize
    ):
        self.process = subprocess.Popen(
            program or [PROGRAM, "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=home,
            env=isolated_environment(Path(home)) | (environment or {}),
        )
        self.received = []  # the server's notifications and requests, as (method, params)
        self._arrival = threading.Condition()
        self._writing = threading.Lock()
        self._ids, self._versions = itertools.count(1), itertools.count(1)
        self._waiting = {}
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        params = {"processId": None, "rootUri": None, "capabilities": capabilities or {}} | initialize
        self.capabilities = self.request("initialize", params | {"initializationOptions": settings})[
            "capabilities"
        ]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        try:
            if self.process.poll() is None:
                self.request("shutdown", None)
                self.notify("exit", None)
                self.process.wait(10)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def start(self, method, params):
        """Send a request and return the Future of its result, whose `id` is the request's."""
        future = Future()
        future.id = next(self._ids)
        self._waiting[future.id] = future
        self._send({"id": future.id, "method": method, "params": params})
        return future

    def request(self, method, params):
        return self.start(method, params).result(TIMEOUT_S)

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def start_command(self, name, **arguments):
        params = {"command": f"lspSearch.{name}", "arguments": [{"show": "none"} | arguments]}
        return self.start("workspace/executeCommand", params)

    def command(self, name, **arguments):
        return self.start_command(name, **arguments).result(TIMEOUT_S)

    def configure(self, settings):
        self.notify("workspace/didChangeConfiguration", {"settings": {"lspSearch": settings}})

    def open(self, path, text, language="python"):
        """Open a buffer at that path or URI, and return its URI."""
        uri = path if isinstance(path, str) else path.as_uri()
        document = {"uri": uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return uri

    def edit(self, uri, start, end, text):
        document = {"uri": uri, "version": next(self._versions)}
        changes = [{"range": {"start": position(*start), "end": position(*end)}, "text": text}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def close_buffer(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def hover(self, uri, line, character):
        params = {"textDocument": {"uri": uri}, "position": position(line, character)}
        hover = self.request("textDocument/hover", params)
        return hover and hover["contents"]["value"]

    def actions(self, uri, start, end=None, **context):
        span = {"start": position(*start), "end": position(*(end or start))}
        params = {"textDocument": {"uri": uri}, "range": span, "context": {"diagnostics": []} | context}
        return self.request("textDocument/codeAction", params)

    def sent(self, method):
        return [params for name, params in self.received if name == method]

    def wait_for(self, method, matches=lambda _: True):
        """The first notification or request of the server that matches, sent already or yet to come."""
        with self._arrival:
            found = self._arrival.wait_for(lambda: [p for p in self.sent(method) if matches(p)], TIMEOUT_S)
        assert found, f"the server sent no matching {method}"
        return found[0]

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _read(self):
        size = 0
        for line in self.process.stdout:
            if line.lower().startswith(b"content-length:"):
                size = int(line.split(b":")[1])
            elif not line.strip() and len(body := self.process.stdout.read(size)) == size:
                self._handle(json.loads(body))
        for future in list(self._waiting.values()):
            future.set_exception(ConnectionError("the server ended"))

    def _handle(self, message):
        if "method" not in message:
            future = self._waiting.pop(message["id"])
            if "error" in message:
                future.set_exception(RequestError(message["error"]))
            else:
                future.set_result(message.get("result"))
            return
        with self._arrival:
            self.received.append((message["method"], message.get("params")))
            self._arrival.notify_all()
        if "id" in message:
            result = {"success": True} if message["method"] == "window/showDocument" else None
            # From another thread: a writer blocked on a full pipe must not stop this one from reading.
            threading.Thread(target=self._answer, args=(message["id"], result), daemon=True).start()

    def _answer(self, request_id, result):
        with contextlib.suppress(OSError, ValueError):  # the server has ended meanwhile
            self._send({"id": request_id, "result": result})


def position(line, character):
    return {"line": line, "character": character}


def as_variables(settings):
    return {
        f"LSP_SEARCH_{name.upper()}": value if isinstance(value, str) else json.dumps(value)
        for name, value in (settings or {}).items()
    }


def run_cli(home, *arguments, settings=None, cwd=None, stdin="", environment=None):
    """Run `lsp-search`, with the settings as variables, and return the finished process."""
    return subprocess.run(
        [PROGRAM, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd or home,
        env=isolated_environment(Path(home)) | as_variables(settings) | (environment or {}),
        timeout=TIMEOUT_S,
    )

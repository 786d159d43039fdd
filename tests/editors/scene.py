"""The project and the web that every editor is tested on."""

import shutil
import sys
import sysconfig
import time
from pathlib import Path

from tests.guides.archives import manual, serve_sdist, tarball
from tests.support import engines
from tests.support.loopback import Reply

SERVER = shutil.which("lsp-search", path=sysconfig.get_path("scripts"))
OTHER_SERVER = [sys.executable, str(Path(__file__).with_name("other_server.py"))]
TIMEOUT_S = 90  # only a failing test waits this long

APP = """\
import fetchkit

GUIDE = "{guide}"


def main():
    banner = "🙂🙂🙂🙂🙂🙂🙂🙂🙂🙂🙂🙂"; fetchkit.download(banner)
    return banner
"""
CALL_LINE = 7  # from 1

LIBRARY = '''\
"""Small downloads."""


def download(url, timeout=5.0):
    """Download a file, giving up after a timeout in seconds.

    Example::

        fetchkit.download(url, timeout=30)
    """
'''

LOCK = """\
version = 1

[[package]]
name = "fetchkit"
version = "2.1.0"
source = { registry = "https://pypi.org/simple" }
"""

CODE = "for attempt in range(3):\n    fetchkit.download(url, timeout=30)"
KEY_POINT = "A read timeout means that the server accepted the connection and then sent nothing"
PAGE = f"""<!DOCTYPE html><html><head><title>Handling a read timeout</title></head><body><article>
<h1>Handling a read timeout</h1>
<p>{KEY_POINT} for too long. The default limit is 5 seconds, which is too short for large files.</p>
<p>Raise the timeout for the one slow request, and leave the default alone everywhere else. A longer limit
on every request hides servers that are really down. See <a href="/retries">the page on retries</a>.</p>
<h2>Retrying</h2>
<p>Retry an operation that timed out only when it is safe to repeat. Three attempts are usually enough.</p>
<pre><code class="language-python">{CODE}</code></pre>
<p>Wait a little longer before each attempt, so that a struggling server has the time to recover.</p>
</article></body></html>"""
RETRIES = """<!DOCTYPE html><html><head><title>All about retries</title></head><body><article>
<h1>All about retries</h1><p>Double the pause after each failure, and add a little jitter to it.</p>
</article></body></html>"""

MANUAL_TEXT = "Steep the oolong for three minutes."
FIRST_TITLE = "TimeoutError: the read operation timed out, explained"
MARKUP_TITLE = "Read timeout $(bug) [run](command:workbench.action.closeAllEditors) <img src=x>"
LATE_TITLE = "A late answer on the read timeout"
PRIVATE_ERROR = (
    'Traceback (most recent call last):\n  File "/home/ada/app.py", line 7, in main\n'
    "TimeoutError: The read operation timed out for falcon_margin_q3 at db-prod-7.corp"
)
PRIVATE_NAMES = ("falcon", "db-prod", "ada")


def eventually(probe, patience=TIMEOUT_S, pause=0.02):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + patience
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still {value!r} after {patience} s"
        time.sleep(pause)
    return value


class Scene:
    """A project whose path has a space and Chinese in it, with one installed package."""

    def __init__(self, folder, web):
        self.web = web
        self.project = folder / "my 项目"
        self.file = self.project / "app.py"
        self.guide = f"{web.url}/guide"
        self.settings = {
            "sources": ["duckduckgo"],
            "fallbacks": [],
            "endpoints": web.endpoints,
            "allowHosts": ["127.0.0.1"],
            "timeoutMs": TIMEOUT_S * 1000,
        }
        packages = ".venv/lib/python3.11/site-packages"
        files = {
            "app.py": APP.format(guide=self.guide),
            "pyproject.toml": '[project]\nname = "app"\nversion = "1"\ndependencies = ["fetchkit"]\n',
            ".venv/pyvenv.cfg": "version = 3.11.0\n",
            f"{packages}/fetchkit/__init__.py": LIBRARY,
            f"{packages}/fetchkit-2.1.0.dist-info/METADATA": "Name: fetchkit\nVersion: 2.1.0\n",
            f"{packages}/fetchkit-2.1.0.dist-info/RECORD": "fetchkit/__init__.py,,\n",
        }
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(text, encoding="utf-8")
        self.serve()

    def serve(self):
        snippet = "Why the read operation timed out with a TimeoutError in Python, and how to set a timeout."
        rows = [
            (FIRST_TITLE, self.guide, snippet),
            (
                "Retries after a timeout",
                "https://blog.example.org/retries",
                "When a download timed out, retry.",
            ),
            (MARKUP_TITLE, "https://forum.example.net/t/1?a=b%26c", "Someone's download timed out."),
        ]
        self.web.routes = {
            "/duckduckgo": engines.duckduckgo(rows),
            "/guide": Reply(PAGE),
            "/retries": Reply(RETRIES),
        }

    def lock(self):
        """Show the package to be public, so that its names are sent. Its manual fails at first."""
        (self.project / "uv.lock").write_text(LOCK)
        self.web.routes["/pypi/"] = Reply("", 500)

    def publish_manual(self):
        serve_sdist(self.web, "fetchkit", "2.1.0", tarball(manual(MANUAL_TEXT)))

    def hold_back(self, source, release):
        """Make a source answer, with one more result, once the event is set and the search has replied."""
        rows = [(LATE_TITLE, "https://late.example.com/answer", "")]

        def route(_):
            time.sleep(2)  # well past the grace that a search gives its sources
            return release.wait(TIMEOUT_S) and engines.BUILDERS[source](rows)

        self.web.routes[f"/{source}"] = route

    def queries(self):
        return [request.params["q"] for request in self.web.sent_to("/duckduckgo")]

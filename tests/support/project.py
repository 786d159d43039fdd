"""A small Python project with an environment of its own, so that there is little to index."""

APP = """import asyncio

import teapot


async def main():
    # see https://example.org/guide
    await teapot.brew("green")
    total = 1 + 2
"""
_TEAPOT = '''"""Brew tea over the network."""

raise SystemExit("a package's code was run")


async def brew(kind, minutes=3):
    """Steep tea leaves in hot water for some minutes."""


class Kettle:
    """Heats water."""

    def boil(self):
        """Bring the water to the boil."""
'''
_METADATA = """Metadata-Version: 2.1
Name: teapot
Version: 1.2.3
Project-URL: Documentation, https://teapot.example.org/docs/
"""
_LOCK = """version = 1

[[package]]
name = "teapot"
version = "1.2.3"
source = { registry = "https://pypi.org/simple" }
"""


def make_project(folder):
    """Return the path of its one module."""
    packages = ".venv/lib/python3.12/site-packages"
    files = {
        "pyproject.toml": '[project]\nname = "cafe"\ndependencies = ["teapot"]\n',
        "uv.lock": _LOCK,
        "app.py": APP,
        ".venv/pyvenv.cfg": f"home = {folder / 'python/bin'}\nversion = 3.12.4\n",
        "python/lib/python3.12/os.py": '"""Operating system routines."""\n',
        "python/lib/python3.12/asyncio/__init__.py": '"""Run coroutines."""\n',
        f"{packages}/teapot/__init__.py": _TEAPOT,
        f"{packages}/teapot-1.2.3.dist-info/METADATA": _METADATA,
        f"{packages}/teapot-1.2.3.dist-info/RECORD": "teapot/__init__.py,,\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "app.py"


def article(title, *paragraphs, code=None):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    body += (
        f'<h2 id="example">Example</h2><pre><code class="language-python">{code}</code></pre>' if code else ""
    )
    return f"<html><head><title>{title}</title></head><body><main><h1>{title}</h1>{body}</main></body></html>"

"""Projects and buffers for tests, written as text. `$0` marks the cursor."""

import json
from pathlib import Path
from textwrap import dedent

from lsp_search.common.settings import Settings
from lsp_search.context.languages import language_of
from lsp_search.context.session import Session


class Workspace:
    def __init__(self, root):
        self.root, self.session, self.settings = root, Session(), Settings()
        (root / ".git").mkdir(parents=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not isinstance(content, bytes):
                content = (dedent(content) if isinstance(content, str) else json.dumps(content)).encode()
            path.write_bytes(content)
        return self

    def open(self, name, text="", language_id=None):
        """Returns the cursor's position."""
        before, mark, after = text.partition("$0")
        self.session.open(name, self.root / name, language_id or language_of(Path(name)), before + after)
        return (before.count("\n"), len(before.rpartition("\n")[2])) if mark else None

    def stack(self, name, text=None):
        """Of a buffer with this text; without a text, of what is open or on disk."""
        position = None if text is None else self.open(name, text)
        return self.session.stack(name, self.root / name, position, self.settings)

    def subject(self, name, text):
        return self.session.subject_at(name, self.open(name, text), self.settings)

    def packages(self, name):
        return {package.name: package for package in self.stack(name).packages}

    def summary(self, name):
        """Each dependency's version, and whether it is public."""
        return {p.name: (p.version, p.public) for p in self.stack(name).packages if not p.standard}


def imported(stack):
    return {item.name for item in stack.items if item.kind == "library" and item.weight >= 0.8}


def versions(stack):
    return {item.name: item.version for item in stack.items}


def problems(stack):
    """But for the one that every Python project without an interpreter has."""
    return [text for text in map(str, stack.problems) if not text.startswith("No Python")]


def venv(prefix, version="3.12.4", home="/nowhere/bin"):
    return {
        f"{prefix}/pyvenv.cfg": f"home = {home}\nversion = {version}\n",
        f"{prefix}/lib/python3.12/site-packages/README": "",
    }


def distribution(
    prefix, name, version, *files, headers="", direct_url=None, site="lib/python3.12/site-packages"
):
    info = f"{prefix}/{site}/{name.replace('-', '_')}-{version}.dist-info"
    return {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}\nName: no\n",
        f"{info}/RECORD": "".join(f"{file},sha256=x,1\n" for file in files),
        **({f"{info}/direct_url.json": direct_url} if direct_url else {}),
    }


def node_package(folder, name, version, **fields):
    return {f"{folder}/node_modules/{name}/package.json": {"name": name, "version": version, **fields}}

"""Writes small packages and reads them."""

import importlib
import tempfile
import textwrap
from contextlib import closing
from pathlib import Path

from lsp_search.context.stack import Package
from lsp_search.installed.document import page_at
from lsp_search.installed.entry import Entry
from lsp_search.installed.names import parse_url, url_of
from tests.installed.support import shards_of


def lay_out(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        (folder / path).write_bytes(data)


def package_of(folder, ecosystem, name, files, **fields):
    lay_out(folder, files)
    if name.startswith("@types/"):
        described = name.removeprefix("@types/")
        fields.setdefault("describes", "@" + described.replace("__", "/") if "__" in described else described)
    return Package(ecosystem=ecosystem, name=name, location=str(folder), **fields)


def entries_of(package):
    return list(
        importlib.import_module(f"lsp_search.installed.readers.{package.ecosystem}.reader").read(package)
    )


def read(folder, ecosystem, name, files, **fields):
    """The API's entries by name."""
    entries = entries_of(package_of(folder, ecosystem, name, files, **fields))
    return {entry.name: entry for entry in entries if entry.kind != "error"}


def page_of(package, name, folder):
    (shard,) = shards_of({package: entries_of(package)}, Path(tempfile.mkdtemp(dir=folder)))
    with closing(shard):
        url = url_of(package, Entry(name=name, kind="function"))
        return page_at(url, parse_url(url), [shard])


def errors(folder, ecosystem, name, files):
    entries = entries_of(package_of(folder, ecosystem, name, files))
    return [(entry.name, entry.doc, entry.line) for entry in entries if entry.kind == "error"]

"""Writes small packages and reads them."""

import importlib
import textwrap

from lsp_search.context.stack import Package


def lay_out(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        (folder / path).write_bytes(data)


def package_of(folder, ecosystem, name, files, **fields):
    lay_out(folder, files)
    return Package(ecosystem=ecosystem, name=name, location=str(folder), **fields)


def entries_of(package):
    return list(
        importlib.import_module(f"lsp_search.installed.readers.{package.ecosystem}.reader").read(package)
    )


def read(folder, ecosystem, name, files, **fields):
    """The API's entries by name."""
    entries = entries_of(package_of(folder, ecosystem, name, files, **fields))
    return {entry.name: entry for entry in entries if entry.kind != "error"}


def errors(folder, ecosystem, name, files):
    entries = entries_of(package_of(folder, ecosystem, name, files))
    return [(entry.name, entry.doc, entry.line) for entry in entries if entry.kind == "error"]

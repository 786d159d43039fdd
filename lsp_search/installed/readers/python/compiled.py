"""Gives the names in stubs the docstrings that lie as plain text in compiled modules."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lsp_search.context.disk import read_bytes
from lsp_search.installed.readers.python.conventions import UnnamedDocs
from lsp_search.installed.readers.python.model import Binding, PythonModule
from lsp_search.installed.readers.python.syntax import clean

MAX_BINARY_BYTES = 32_000_000
# How Cython, PyO3, pybind11 and Argument Clinic store a docstring: a C string that opens with the signature.
_SIGNED = re.compile(r"\s*+(?:\w++\.)?(\w++)\((?s:.{0,1000}?)\)[^\n]*+\n(?:--\n)?\n")


def attach_compiled_docs(module: PythonModule, binary: Path) -> None:
    undocumented = _undocumented(module)
    docs: dict[str, list[str]] = {}
    for text in _paragraphed_strings(binary):
        if opening := _SIGNED.match(text):
            docs.setdefault(opening[1], []).append(clean("\n" + text[opening.end() :]))
    for name, found in docs.items():
        # When several classes have a method of one name, nothing says which doc is whose.
        if len(found) == 1:
            module.texts[name] = found[0]  # for a stub elsewhere, whose source imports the name from here
            if name in undocumented:
                undocumented[name].doc = found[0]


def attach_unnamed_docs(package: PythonModule, binary: Path, style: UnnamedDocs) -> None:
    objects = {
        name: d for name, d in _undocumented(package).items() if style.type_word in d.instance_of.lower()
    }
    claims = []
    for text in _paragraphed_strings(binary) if objects else ():
        about, _, examples = text.partition("\nExamples\n")
        if style.marker in about:
            others = re.findall(r"[\w.]+", about.partition("\nSee Also\n")[2].partition("\n\n")[0])
            called = re.findall(rf"{style.alias}\.(\w++)\(", examples)
            calls = Counter(name for name in called if name in objects and name not in others)
            claims += [(count / calls.total(), count, name, text) for name, count in calls.items()]
    taken = set()
    for _, _, name, text in sorted(claims, reverse=True):
        if text not in taken and not objects[name].doc:
            objects[name].doc = clean(text)
            taken.add(text)


def _undocumented(module: PythonModule) -> dict[str, Binding]:
    found: dict[str, Binding] = {}
    owners = [module.itself]
    for owner in owners:
        for name, bindings in owner.scope.bindings.items() if owner.scope else ():
            first = next((binding for binding in bindings if binding.kind != "import"), None)
            if first and first.in_stub:
                owners.append(first)
                if not first.doc:
                    found.setdefault(name, first)
    return found


def _paragraphed_strings(binary: Path) -> Iterator[str]:
    try:
        content = read_bytes(str(binary), MAX_BINARY_BYTES)
    except OSError:
        return
    end = 0
    while (found := content.find(b"\n\n", end)) >= 0:
        start = content.rfind(b"\0", end, found) + 1
        end = content.find(b"\0", found)
        if end < 0:
            return
        yield content[start:end].decode(errors="replace")

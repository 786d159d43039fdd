"""Gives the names in stubs the docstrings that lie as plain text in compiled modules."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lsp_search.installed.readers.python.model import Definition, Module
from lsp_search.installed.readers.python.syntax import clean

MAX_BINARY_BYTES = 32_000_000
# How Cython, PyO3, pybind11 and Argument Clinic store a docstring: a C string that opens with the signature.
_SIGNED = re.compile(r"\s*+(?:\w++\.)?(\w++)\((?s:.{0,1000}?)\)[^\n]*+\n(?:--\n)?\n")
_EXAMPLE_CALL = re.compile(r"np\.(\w++)\(")


def attach_compiled_docs(module: Module, binary: Path) -> None:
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


def attach_ufunc_docs(package: Module, binary: Path) -> None:
    """The docstrings of NumPy's ufuncs carry no name, so each goes to the ufunc that its examples call."""
    ufuncs = {name: d for name, d in _undocumented(package).items() if "ufunc" in d.instance_of.lower()}
    claims = []
    for text in _paragraphed_strings(binary) if ufuncs else ():
        about, _, examples = text.partition("\nExamples\n")
        others = re.findall(r"\w+", about.partition("\nSee Also\n")[2].partition("\n\n")[0])
        calls = Counter(
            name for name in _EXAMPLE_CALL.findall(examples) if name in ufuncs and name not in others
        )
        if "out : ndarray, None, or tuple" in about:
            claims += [(count / calls.total(), count, name, text) for name, count in calls.items()]
    taken = set()
    for _, _, name, text in sorted(claims, reverse=True):
        if text not in taken and not ufuncs[name].doc:
            ufuncs[name].doc = clean(text)
            taken.add(text)


def _undocumented(module: Module) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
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
        content = (
            binary.read_bytes() if binary.is_file() and binary.stat().st_size <= MAX_BINARY_BYTES else b""
        )
    except OSError:
        return
    end = 0
    while (found := content.find(b"\n\n", end)) >= 0:
        start = content.rfind(b"\0", end, found) + 1
        end = content.find(b"\0", found)
        if end < 0:
            return
        yield content[start:end].decode(errors="replace")

"""The docstrings that a Sphinx site shows as part of its pages. The code is parsed, and never run."""

import ast
import contextlib
import re
import warnings
from pathlib import Path

from lsp_search.guides.files import MAX_PAGE_BYTES, Files, text_of

_MODULE_DOCSTRING = re.compile(r'''(?:\s*#.*)*+\s*([rRuU]?("""|\'\'\')[\s\S]*?\2)''')
_Definition = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def module_source(files: Files, installed: dict[str, str], module: str) -> str:
    """From the archive, else from the package's own installed files, in the folders that `installed` has."""
    if not re.fullmatch(r"\w+(?:\.\w+)*", module):
        return ""
    for path in (module.replace(".", "/") + ending for ending in (".py", "/__init__.py")):
        if data := files.get(path) or files.get(f"src/{path}") or files.get(f"lib/{path}"):
            return text_of(data)
        if folder := installed.get(module.partition(".")[0]):
            with contextlib.suppress(OSError), Path(folder, path).open("rb") as file:
                return text_of(file.read(MAX_PAGE_BYTES))
    return ""


def split_module(source: str) -> tuple[str, str]:
    """Its docstring and the code after that. Only the start is parsed, which is much quicker."""
    found = _MODULE_DOCSTRING.match(source)
    text = ast.get_docstring(_parse(found[1])) if found else None
    return text or "", source[found.end() if found else 0 :]


def definition_in(source: str, name: str) -> _Definition | None:
    found: _Definition | None = None
    body = _parse(source).body
    for part in name.split("."):
        found = next((node for node in body if isinstance(node, _Definition) and node.name == part), None)
        body = found.body if found else []
    return found


def _parse(source: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])

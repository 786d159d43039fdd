"""The files that a page includes. They come from the manual's own files, so an include cannot leave them."""

import ast
import posixpath
import re
import textwrap
from collections.abc import Callable, Mapping

from lsp_search.common.escape import code_block, escape_inline, printable
from lsp_search.guides.files import Files, text_of
from lsp_search.guides.reading.docstrings import definition_in, module_source, split_module
from lsp_search.guides.reading.layout import DocsLayout, is_changelog_path
from lsp_search.guides.reading.marks import cross_reference

MAX_INCLUDE_DEPTH = 5
MAX_INCLUDED_CHARACTERS = 2_000_000  # in one page

_COST_OF_AN_INCLUDE = 1000  # so that many small ones end too
_LANGUAGES = {"py": "python", "pyi": "python", "rs": "rust", "yml": "yaml", "txt": "text", "cfg": "ini"}


class Includes:
    def __init__(self, files: Files, layout: DocsLayout, page: str) -> None:
        self._files = files
        self.layout = layout
        self._open = [page]
        self._room = MAX_INCLUDED_CHARACTERS
        self.used: set[str] = set()  # the files whose prose is now part of the page

    def text(self, target: str, options: Mapping[str, str]) -> str | None:
        """The part of a file that the options select. They are those of Sphinx's `literalinclude`."""
        path = self._find(target)
        if path is None or len(self._files[path]) > self._room:
            return None
        self._room -= len(self._files[path]) + _COST_OF_AN_INCLUDE
        return _select(cleaned(text_of(self._files[path])), options)

    def code(self, target: str, options: Mapping[str, str]) -> str:
        text = self.text(target, options)
        suffix = target.rpartition(".")[2]
        language = options.get("language") or options.get("code") or _LANGUAGES.get(suffix, suffix)
        return code_block(textwrap.dedent(text), language) if text and text.strip() else ""

    def prose(self, target: str, options: Mapping[str, str], convert: Callable[[str], str]) -> str:
        path = self._find(target)
        if path is None or path in self._open or len(self._open) > MAX_INCLUDE_DEPTH:
            return ""
        if path in self.layout.changelogs and is_changelog_path(path):  # it is a page of its own
            return cross_reference(escape_inline(posixpath.basename(path)), "file", path)
        self.used.add(path)
        text = self.text(target, options) or ""
        self._open.append(path)
        converted = convert(text)
        self._open.pop()
        return converted

    def docstring(self, module: str, name: str | None = None) -> str:
        """Of a module, or of a function or class in it."""
        source = module_source(self._files, self.layout.modules, module) if self._room > 0 else ""
        node = definition_in(source, name) if name else None
        text = (node and ast.get_docstring(node)) or "" if name else split_module(source)[0]
        self._room -= len(source if name else text) // 4
        return cleaned(text)

    def _find(self, target: str) -> str | None:
        """Tools start a path at the page, at the docs' folder, or at a folder above that."""
        bases = [] if target.startswith(("/", "@/", "~/")) else [posixpath.dirname(self._open[-1])]
        root = self.layout.root.split("/")
        bases += ["/".join(root[:depth]) for depth in range(len(root) - 1, -1, -1)]
        paths = (posixpath.normpath(posixpath.join(base, target.lstrip("@~/"))) for base in bases)
        if found := next((path for path in paths if path in self._files), None):
            return found
        # The site's configuration may name yet another folder to start at.
        self._room -= len(self._files)
        endings = [path for path in self._files if path.endswith("/" + target)] if self._room > 0 else []
        return endings[0] if len(endings) == 1 and "/" in target else None


def cleaned(text: str) -> str:
    """Without control characters, or what would be taken for a mark."""
    return printable(text).replace("\ufdd0", "")


def _select(text: str, options: Mapping[str, str]) -> str:
    lines = text.split("\n")
    if "pyobject" in options and (node := definition_in(text, options["pyobject"])):
        lines = lines[min(part.lineno for part in [node, *node.decorator_list]) - 1 : node.end_lineno]
    if region := options.get("region"):
        marker = re.compile(rf"(?:region +|ANCHOR(?:_END)?: *|\[(?:start|end):){re.escape(region)}(?![\w-])")
        ends = [index for index, line in enumerate(lines) if marker.search(line)]
        lines = lines[ends[0] + 1 : ends[1] if ends[1:] else None] if ends else lines
    for option, offset in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        wanted = options.get(option, "").strip("\"'")
        at = next((index for index, line in enumerate(lines) if wanted in line), None) if wanted else None
        if at is not None:
            lines = lines[at + offset :] if option.startswith("start") else lines[: at + offset]
    if ranges := re.findall(r"(?=[\d:-])(\d{0,9})([:-]?)(\d{0,9})", options.get("lines", ""))[:50]:
        parts = (
            lines[max(int(a or 1) - 1, 0) : int(b or len(lines)) if to else int(a)] for a, to, b in ranges
        )
        lines = [line for part in parts for line in part]
    if re.fullmatch(r"\d{1,9}", options.get("start-line", "")):
        lines = lines[int(options["start-line"]) :]
    return "\n".join(line for line in lines if not re.search(r"--8<-- \[|// ANCHOR(_END)?:", line))

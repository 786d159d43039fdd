"""Builds a query from an error or a selection, out of what is known to be public."""

import os
import platform
import re
from typing import NamedTuple

from lsp_search.common.escape import one_line
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query import chinese, lexicon
from lsp_search.query.excerpt import MAX_LINE, excerpt
from lsp_search.query.frames import (
    failing_libraries,
    imported_by_library,
    language_of_error,
    package_being_built,
    reporting_tools,
    tool_of_error,
)
from lsp_search.query.headline import chosen_words, code_field, sentences, telling_lines
from lsp_search.query.lines import Line, Rank, read_lines, says_failure
from lsp_search.query.locations import find_locations, is_public_site
from lsp_search.query.names import PublicNames
from lsp_search.query.origin import Library, Origins
from lsp_search.query.private_words import find_private_words
from lsp_search.query.public_evidence import raised_by_library, shown_public
from lsp_search.query.removals import Removals
from lsp_search.query.secrets import find_secrets, mask_secrets
from lsp_search.query.spans import HOLE, Span, replace
from lsp_search.query.wording import Wording

MAX_SHOWN = 200
_NEARBY_LINES = 60  # on each side of the error: private names there are doubted in it
_NAMES_OF_CODE = 8
_LIBRARY_PART = re.compile(
    r"(?:(?:site|dist)-packages|node_modules|registry|gems|pkg[\\/]mod|vendor|[Ll]ib|usr/include)[\\/].*"
)
_DATA_OR_COMMENT = re.compile(
    r'(?s:""".*?(?:"""|\Z)|/\*.*?(?:\*/|\Z)|`.*?(?:`|\Z))'
    r"""|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'|(?://|#\s|--\s).*"""
    r"|(?<=[A-Z])=.*"  # the value of an environment variable
)
_SHARED_LIBRARY = re.compile(r"(?<=/)lib[\w+-]+\.so[.\d]*$")
_ONE_NAME = re.compile(r"([\w.:]+)(?:!|<[A-Z](?:, ?[A-Z])*>)")  # select!, Vec<T>
_CODE_MARKS = re.compile(r"\w\(|[={};]|\w\.\w|::|^\s*(?:import|from|use|def|class)\b", re.MULTILINE)


class ErrorQuery(NamedTuple):
    shown: str
    words: list[str]
    libraries: list[Library]  # likeliest first
    language: str | None  # if the text itself tells
    is_error: bool


def extract(text: str, stack: Stack, settings: Settings, removals: Removals, *, is_error: bool) -> ErrorQuery:
    lines = read_lines(excerpt(text))
    if is_error or _is_error(lines):
        return _QueryBuilder(stack, settings, removals, language_of_error(lines)).error(lines)
    return _QueryBuilder(stack, settings, removals, None).selection(lines)


class _QueryBuilder:
    def __init__(self, stack: Stack, settings: Settings, removals: Removals, language: str | None) -> None:
        self._settings, self._removals, self._language = settings, removals, language
        self._origins = Origins(stack, language or stack.language)
        self._names = PublicNames(stack, self._origins)
        self._wording = Wording(self._names, removals)
        for own in (stack.root, platform.node(), *map(os.environ.get, ("USER", "USERNAME", "USERDOMAIN"))):
            self._names.suspect(own or "")

    def error(self, lines: list[Line]) -> ErrorQuery:
        telling, origins, names = telling_lines(lines), self._origins, self._names
        head = lines[telling[0]]
        failing = [library for at in telling[:2] for library in failing_libraries(lines, at, origins)]
        names.in_play[:0] = failing
        near = {at for line in telling[:2] for at in range(line - _NEARBY_LINES, line + _NEARBY_LINES)}
        for line in (line for at, line in enumerate(lines) if at in near):
            self._wording.learn(self._holed(line.raw))
        error, *details = (lines[at].text for at in telling)
        stated = [self._holed(text) for text in (error, *code_field(lines, telling[0]), *details)]
        names.shown_public.update(imported_by_library(lines, telling[0], origins))
        names.shown_public.update(raised_by_library(stated[0], names) if failing else ())
        names.shown_public.update(name for line in stated for name in shown_public(line, names))
        words = chosen_words([self._wording.clauses(part) for line in stated for part in sentences(line)])
        # The library whose exception it is comes first.
        libraries = [*names.named[:1], *failing, *reporting_tools(head, origins), *names.named]
        libraries = _distinct(libraries) or package_being_built(lines, telling[0], origins)
        if not libraries and not self._language and (tool := tool_of_error(lines, telling[0])):
            libraries = [Library(tool)]
        return ErrorQuery(self._shown(head.text), words, libraries, self._language, is_error=True)

    def selection(self, lines: list[Line]) -> ErrorQuery:
        selected = "\n".join(line.raw for line in lines[:_NEARBY_LINES])
        text = self._holed(selected)
        code = _DATA_OR_COMMENT.sub(" ", text)
        is_prose = not _is_code(text) or not code.strip()
        if is_prose or chinese.is_chinese(code):
            words = chosen_words([self._wording.clauses(one_line(text.replace(HOLE, " , "), MAX_LINE))])
        elif (one := _ONE_NAME.fullmatch(code.strip())) and self._wording.names_in(one[1]) == [one[1]]:
            words = [one[0]]
        else:
            names = self._wording.names_in(code)
            words = [name for name in names if name not in lexicon.group("keywords")][
                :_NAMES_OF_CODE
            ] or names
        return ErrorQuery(self._shown(selected), words, _distinct(self._names.named), None, is_error=False)

    def _shown(self, text: str) -> str:
        return one_line(mask_secrets(text, self._settings), MAX_SHOWN)

    def _holed(self, text: str) -> str:
        """The text with a hole for each secret and place. What they hold is doubted from then on."""
        spans = [span for span in find_locations(text) if not self._is_module(text, span)]
        spans = [self._without_library(text, span) for span in spans]
        spans += find_secrets(text, self._settings)
        for span in spans:
            found = text[span.start : span.end]
            if span.kind != "address" or "?" in found or not is_public_site(found):
                self._names.suspect(_LIBRARY_PART.sub("", found))
        spans += find_private_words(text, self._settings.private_words)
        self._removals.add_spans(text, spans)
        return replace(text, spans, lambda _: HOLE)

    def _without_library(self, text: str, span: Span) -> Span:
        """Where a public shared library lies is private, but its name is not."""
        found = _SHARED_LIBRARY.search(text, span.start, span.end)
        return span._replace(end=found.start()) if found and self._names.public_part(found[0]) else span

    def _is_module(self, text: str, span: Span) -> bool:
        """`github.com/gin-gonic/gin` and `google.cloud` look like addresses. `redis.acme.corp` is one."""
        found = text[span.start : span.end]
        if span.kind != "address" or ":" in found or self._origins.library(found) is None:
            return False
        return found.count(".") == 1 or self._origins.library(found.partition(".")[0]) is None


def _distinct(libraries: list[Library]) -> list[Library]:
    by_name: dict[str, Library] = {}
    for library in filter(lambda library: library.name, libraries):
        if library.name not in by_name or (library.tracker and not by_name[library.name].tracker):
            by_name[library.name] = library
    return list(by_name.values())


def _is_error(lines: list[Line]) -> bool:
    """A selection in a log or a terminal, as against one in code."""
    if any(
        line.rank >= Rank.ERROR and not re.search(r"^(?:except|catch|class)\b|[;{]$", line.text)
        for line in lines
    ):
        return True
    return len(lines) <= 3 and says_failure(lines[0].text) and not _is_code(lines[0].text)


def _is_code(text: str) -> bool:
    bare = re.sub(r"""'[^']*'|"[^"]*"|`[^`]*`""", "", text)
    return len(_CODE_MARKS.findall(bare)) * 8 >= len(bare.split()) or len(text.split()) < 3

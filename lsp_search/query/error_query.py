"""Builds a query from an error or a selection, out of what is known to be public."""

import re
from functools import partial
from typing import NamedTuple

from msgspec import structs

from lsp_search.common.escape import one_line
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query import cjk, lexicon
from lsp_search.query.diagnosis import diagnose
from lsp_search.query.excerpt import MAX_LINE, excerpt
from lsp_search.query.frames import (
    language_of_error,
    tool_of_error,
)
from lsp_search.query.headline import chosen_words, sentences
from lsp_search.query.lines import Line, Rank, read_lines, says_failure
from lsp_search.query.locations import find_locations, is_public_site
from lsp_search.query.names import PublicNames
from lsp_search.query.origin import Library, distinct, library_of_package
from lsp_search.query.outgoing import why_private
from lsp_search.query.package_source import InManual, defined_by, is_genuine
from lsp_search.query.private_words import find_private_words
from lsp_search.query.public_evidence import shown_public
from lsp_search.query.question import ParsedError
from lsp_search.query.removals import Removals
from lsp_search.query.secrets import find_secrets, mask_secrets
from lsp_search.query.spans import HOLE, PrivateSpan, replace
from lsp_search.query.tools import pattern
from lsp_search.query.wording import Wording

MAX_SHOWN = 200
_NEARBY_LINES = 60  # on each side of the error: private names there are doubted in it
_NAMES_OF_CODE = 8
_LIBRARY_PART = re.compile(
    r"(?:(?:site|dist)-packages|node_modules|registry|gems|pkg[\\/]mod|vendor|rustc|[Ll]ib|usr/include)[\\/].*"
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
    error: ParsedError | None  # None for code or prose


def extract(
    text: str,
    stack: Stack,
    settings: Settings,
    removals: Removals,
    in_manual: InManual | None,
    *,
    is_error: bool,
) -> ErrorQuery:
    lines = read_lines(excerpt(text))
    if is_error or _is_error(lines):
        return _QueryBuilder(stack, settings, removals, language_of_error(lines)).error(lines, in_manual)
    return _QueryBuilder(stack, settings, removals, None).selection(lines)


class _QueryBuilder:
    def __init__(self, stack: Stack, settings: Settings, removals: Removals, language: str | None) -> None:
        self._stack, self._settings, self._removals, self._language = stack, settings, removals, language
        self._names = PublicNames(stack, language)
        self._wording = Wording(self._names, removals)

    def error(self, lines: list[Line], in_manual: InManual | None) -> ErrorQuery:
        names, found = self._names, diagnose(lines, self._stack, self._names, in_manual)
        near = {at for line in found.places[:2] for at in range(line - _NEARBY_LINES, line + _NEARBY_LINES)}
        for line in (line for at, line in enumerate(lines) if at in near):
            self._wording.learn(self._holed(line.raw))
        stated = [self._holed(_without_values(text)) for text in found.statements]
        names.shown_public.update(name for line in stated for name in shown_public(line, names))
        parts = (part for line in stated for part in sentences(line))
        words = chosen_words(
            [self._wording.clauses(part, found.template) for part in parts], found.extra_words
        )
        if found.error.is_own:
            self._removals.add("own", "")
            words = words or (["unhandled", "exception"] if found.libraries else [])
        libraries = distinct(
            [*found.libraries, *([] if found.error.missing and found.libraries else names.named)]
        )
        if not libraries and not self._language and (tool := tool_of_error(lines, found.places[0])):
            libraries = [Library(tool)]
        error = self._masked(found.error)
        return ErrorQuery(self._shown(lines[found.places[0]].text), words, libraries, self._language, error)

    def selection(self, lines: list[Line]) -> ErrorQuery:
        selected = "\n".join(line.raw for line in lines[:_NEARBY_LINES])
        if resolved := self._resolved(selected):
            return resolved
        text = self._holed(selected)
        code = _DATA_OR_COMMENT.sub(" ", text)
        is_prose = not _is_code(text) or not code.strip()
        if is_prose or cjk.is_cjk(code):
            words = chosen_words([self._wording.clauses(one_line(text.replace(HOLE, " , "), MAX_LINE))])
        elif (one := _ONE_NAME.fullmatch(code.strip())) and self._wording.names_in(one[1]) == [one[1]]:
            words = [one[0]]
        else:
            names = self._wording.names_in(code)
            words = [name for name in names if name not in lexicon.group("keywords")][
                :_NAMES_OF_CODE
            ] or names
        return ErrorQuery(self._shown(selected), words, distinct(self._names.named), None, None)

    def _resolved(self, selected: str) -> ErrorQuery | None:
        """A name that was traced to the import of a public package is public, whatever else has that name."""
        subject = self._stack.subject
        package = subject.item.package if subject and subject.name == selected else None
        if not subject or not package or not package.public:
            return None
        library, last = library_of_package(package), re.split(r"\W+", subject.name)[-1]
        # What is reached through a library may still be the user's own, as in `settings.ACME_KEY`.
        is_known = lexicon.owner_of(last) is not None or last in defined_by(package)
        is_asked = is_genuine(package) and not self._names.defines(last)
        is_long = package.ecosystem in ("go", "maven", "nuget", "composer") and not package.standard
        member = subject.member
        # Java cannot add a method to a library's class, so `RestTemplate.exchange` is the library's.
        shape = r"(?:[A-Z]\w*\.)?\w*" if self._stack.language == "java" else r"\w*"
        if not re.fullmatch(shape, member):  # reached through a type or a call, as in `gin.Context.JSON`
            if not (is_known and (is_long or package.ecosystem == "go")):
                return None
            member = last
        elif not (is_known or is_asked):
            return None
        words = [library.name, member] if is_long else [subject.name]
        if package.ecosystem == "go":  # `gin` or `http` alone could be anything
            words = ["golang", *(words if is_long else [re.split(r"\W+", subject.item.name)[-1], member])]
        return ErrorQuery(self._shown(selected), list(filter(None, words)), distinct([library]), None, None)

    def _masked(self, error: ParsedError) -> ParsedError:
        """Results are shown and cached, so even the sources on this machine get no secret."""
        mask = partial(mask_secrets, settings=self._settings)
        return structs.replace(
            error,
            headline=mask(error.headline),
            statement=error.statement and mask(error.statement),
            fixed_wording=tuple(run for run in error.fixed_wording if run in mask(error.headline)),
            links=tuple(link for link in error.links if not why_private(link, self._settings)),
            files=tuple(map(mask, error.files)),
        )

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

    def _without_library(self, text: str, span: PrivateSpan) -> PrivateSpan:
        """Where a public shared library lies is private, but its name is not."""
        found = _SHARED_LIBRARY.search(text, span.start, span.end)
        return span._replace(end=found.start()) if found and self._names.public_part(found[0]) else span

    def _is_module(self, text: str, span: PrivateSpan) -> bool:
        """`github.com/gin-gonic/gin` and `google.cloud` look like addresses. `redis.acme.corp` is one."""
        found = text[span.start : span.end]
        if span.kind != "address" or ":" in found or self._names.origins.library(found) is None:
            return False
        return found.count(".") == 1 or self._names.origins.library(found.partition(".")[0]) is None


def _without_values(line: str) -> str:
    """What a tool is known to fill in."""
    places = (found.span(found.lastindex or 0) for found in pattern("value").finditer(line))
    return replace(line, [PrivateSpan(*place, "value") for place in places], lambda _: HOLE)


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

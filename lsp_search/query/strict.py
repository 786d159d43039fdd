"""Builds a query from an error or a selection, out of what is known to be public."""

import os
import platform
import re
from typing import NamedTuple

from lsp_search.common.escape import one_line
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query import lexicon
from lsp_search.query.excerpt import excerpt
from lsp_search.query.frames import (
    failing_libraries,
    language_of_error,
    library_source_names,
    reporting_tools,
)
from lsp_search.query.headline import chosen_words, sentences, telling_lines
from lsp_search.query.lines import Line, Rank, read_lines, says_failure
from lsp_search.query.locations import find_locations, is_public_site
from lsp_search.query.names import PublicNames
from lsp_search.query.origin import Library, Origins, library_of_package
from lsp_search.query.private_words import find_private_words
from lsp_search.query.removals import Removals
from lsp_search.query.secrets import find_secrets, mask_secrets
from lsp_search.query.spans import HOLE, Span, replace
from lsp_search.query.vouching import vouched_names
from lsp_search.query.wording import Wording

MAX_SHOWN = 200
_LINES_LEARNT = 60  # on each side of the error: private names there are doubted in it
_NAMES_OF_CODE = 8
_LIBRARY_PART = re.compile(
    r"(?:(?:site|dist)-packages|node_modules|registry|gems|pkg[\\/]mod|vendor|[Ll]ib)[\\/].*"
)
_STRING_OR_COMMENT = re.compile(
    r"""(?s:\"\"\".*?(?:\"\"\"|\Z)|/\*.*?(?:\*/|\Z)|`.*?(?:`|\Z))|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'|(?://|#\s|--\s).*"""
)
_CODE_MARKS = re.compile(r"\w\(|[={};]|\w\.\w|::|^\s*(?:import|from|use|def|class)\b", re.MULTILINE)


class Extract(NamedTuple):
    shown: str
    words: list[str]
    libraries: list[Library]  # likeliest first
    language: str | None  # if the text itself tells
    is_error: bool


def extract(text: str, stack: Stack, settings: Settings, removals: Removals, *, is_error: bool) -> Extract:
    text = excerpt(text)
    lines = read_lines(text)
    is_error = is_error or _is_error(lines)
    language = language_of_error(text) if is_error else None
    origins = Origins(stack, language or stack.language)
    telling = telling_lines(lines) if is_error else [0]
    failing = [found for at in telling[:2] for found in failing_libraries(lines, at, origins) if is_error]
    imported = [library_of_package(i.package) for i in stack.items if i.package and i.package.public]
    names = PublicNames(stack, origins, [*failing, *(library for library in imported if library.name)])
    for own in (stack.root, platform.node(), *map(os.environ.get, ("USER", "USERNAME", "USERDOMAIN"))):
        names.suspect(own or "")
    wording = Wording(names, removals)
    scrubber = _Scrubber(settings, origins, names, removals)

    near = {at for line in telling[:2] for at in range(line - _LINES_LEARNT, line + _LINES_LEARNT)}
    context = "\n".join(line.raw for at, line in enumerate(lines) if at in near)
    holed = scrubber.holed(context)
    if is_error:
        for line in holed.split("\n"):
            wording.learn(line)
        stated = [scrubber.holed(lines[at].text) for at in telling]
        names.vouched.update(library_source_names(lines, telling[0], origins))
        names.vouched.update(name for line in stated for name in vouched_names(line, names))
        statements = [wording.clauses(sentence) for line in stated for sentence in sentences(line)]
        failing += reporting_tools(lines[telling[0]], origins)
        words, shown = chosen_words(statements), lines[telling[0]].text
    else:
        words, shown = _selected_words(holed, wording), context
    libraries = {library.name: library for library in [*failing, *names.named] if library.name}
    in_order = dict.fromkeys(
        library.name for library in [*names.named[:1], *failing, *names.named] if library.name
    )
    shown = one_line(mask_secrets(shown, settings), MAX_SHOWN)
    return Extract(shown, words, [libraries[name] for name in in_order], language, is_error)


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


def _selected_words(text: str, wording: Wording) -> list[str]:
    if not _is_code(text) or not _STRING_OR_COMMENT.sub("", text).strip():
        prose = one_line(text.replace(HOLE, " , "), 1000)
        if len(prose.split()) > 1 or not prose.isascii():
            return chosen_words([wording.clauses(prose)])
    names = wording.names_in(_STRING_OR_COMMENT.sub(" ", text))
    telling = [name for name in names if name not in lexicon.group("keywords")]
    return (telling or names)[:_NAMES_OF_CODE]


class _Scrubber(NamedTuple):
    settings: Settings
    origins: Origins
    names: PublicNames
    removals: Removals

    def holed(self, text: str) -> str:
        """The text with a hole for each secret and place. What they hold is doubted from then on."""
        places = [span for span in find_locations(text) if not self._is_module(text, span)]
        secrets = list(find_secrets(text, self.settings))
        spans = [*secrets, *places, *find_private_words(text, self.settings.private_words)]
        for span in (*secrets, *places):
            found = text[span.start : span.end]
            if span.kind != "address" or "?" in found or not is_public_site(found):
                self.names.suspect(_LIBRARY_PART.sub("", found))
        self.removals.add_spans(text, spans)
        return replace(text, spans, lambda _: HOLE)

    def _is_module(self, text: str, span: Span) -> bool:
        """`github.com/gin-gonic/gin` and `google.cloud` look like addresses."""
        found = text[span.start : span.end]
        return span.kind == "address" and ":" not in found and self.origins.library(found) is not None

"""Understands an error before words are made of it: its cause, whose it is, and what was missing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from lsp_search.context.stack import Stack
from lsp_search.known.technologies import technology
from lsp_search.query.excerpt import MAX_LINE
from lsp_search.query.frames import (
    StackFrame,
    failing_libraries,
    frames_of,
    package_being_built,
    reporting_tools,
    running_tools,
)
from lsp_search.query.headline import code_field, telling_lines
from lsp_search.query.lines import Line, Rank
from lsp_search.query.locations import is_public_site
from lsp_search.query.names import ERROR_CODE, PublicNames
from lsp_search.query.origin import STANDARD_LIBRARY, Library, distinct
from lsp_search.query.own_errors import (
    is_raised_by_application,
    own_wording,
    reads_like_an_application,
    statement_of,
)
from lsp_search.query.package_source import InManual, Template
from lsp_search.query.public_evidence import (
    Missing,
    called_library,
    failing_call,
    find_missing,
    is_public_missing,
    written_by_library,
)
from lsp_search.query.question import ParsedError
from lsp_search.query.spans import HOLE, PrivateSpan, replace
from lsp_search.query.tools import pattern
from lsp_search.query.workspace import contents_of, defined_in

_MAX_FILES = 50
_OWN_FILES_READ = 6
_RAISING_FILES = 3  # a message is often put together a call or two away from where it is raised
_FOLLOWING_LINES = 30
_WARNINGS = 4
_AUTHORS = 3  # libraries in which a message is looked for
_CODE = re.compile(rf"(?<![\w.-])(?:[a-z_]+\.)?(?:{ERROR_CODE.pattern}|ERR_[A-Z_]+)\b")
_MARKED = re.compile(r" *> *\d+ \| +(.*)")
_HINT = re.compile(r"(?i)(?:= )?(?:hint|help):|(?:if you|if this|make sure|please|try) ")
_LINK = re.compile(r"""https?://[^\s"'`<>)\]]*[\w/]""")
_POINTS_TO_DOCS = re.compile(r"(?i)\b(?:see|more|visit|background|information|documentation|docs)\b")
_FILLED_IN = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`|<[^>]*>)|\S*(?:[/\\\d_]|\w\.\w|[a-z][A-Z])\S*"""
)


class Diagnosis(NamedTuple):
    error: ParsedError
    places: list[int]  # of the telling lines
    statements: list[str]  # their text, best first, with a hole for the application's own wording
    template: Template
    libraries: list[Library]  # likeliest first
    extra_words: list[str]  # public names that the telling lines lack


def diagnose(lines: list[Line], stack: Stack, names: PublicNames, in_manual: InManual | None) -> Diagnosis:
    """`names` learns what the error shows to be public or private."""
    places, origins = telling_lines(lines), names.origins
    at, head = places[0], lines[places[0]]
    traces = {place: frames_of(lines, place, origins) for place in places[:2]}
    frames = traces[at]
    imported = _read_own_files([frame for trace in traces.values() for frame in trace], names)
    own = [place for place, trace in traces.items() if is_raised_by_application(lines, place, trace, names)]
    failing = [each for place, trace in traces.items() for each in failing_libraries(trace, lines[place])]
    tools = [*reporting_tools(head, origins), *running_tools(lines, at, origins)]
    names.failing = distinct([origins.library(head.raised or ""), *failing, *tools])
    names.in_play[:0] = names.failing

    if at in own:  # the lines after it go on with its message. Only an error that caused it can be public.
        places = [place for place in places if lines[place].is_exception] or [at]
    texts = [lines[place].text for place in places]
    if head.text.endswith(":") and head.is_exception and places[1:] > [at]:  # it only announces the next
        texts[:2] = [" ".join(texts[:2])]
    missing = next(filter(None, (find_missing(text, names) for text in texts)), None)
    template = Template([frame.public_file for frame in frames[:_RAISING_FILES] if frame.public_file])
    if at not in own and not (missing and missing.library):
        _find_template(template, [lines[place].message for place in places[:2]], frames, names, in_manual)
    has_trace = any(frame.file or not frame.is_cited for frame in frames)
    if not (has_trace or missing or template.runs(head.message)) and reads_like_an_application(head):
        own.append(at)
    own_messages = [lines[place].message for place in own]
    statements = [_without_own_wording(text, own_messages, template, names) for text in texts]
    error = _parsed(lines, places, frames, template, names)

    if at in own or re.fullmatch(rf"\W*{HOLE}\W*", statements[0].removeprefix(head.lead)):
        error = ParsedError(
            headline=error.headline, is_own=True, statement=error.statement, files=error.files
        )
        libraries = distinct([*names.failing, _framework(frames)])
        return Diagnosis(error, places, statements if at in own else statements[:1], template, libraries, [])

    statement = error.statement or ""
    asked = filter(None, [missing, *_warned_of(lines[:at], names)])
    public = [each.name for each in asked if is_public_missing(each, statement, names, in_manual)]
    names.shown_public.update(public, written_by_library(head.raised, frames, names))
    if missing and missing.library and missing.library.name:  # other libraries only led to it
        libraries = distinct([missing.library, *failing[:1]])
    else:
        libraries = names.failing or distinct([called_library(head.message, statement, names)])
        libraries = libraries or package_being_built(lines, at, origins)
    around = [*libraries, *(frame.library for frame in frames), *tools, *imported]
    involved = tuple(dict.fromkeys(each.package.name for each in around if each and each.package))
    error = structs.replace(error, package=_package_name(missing, libraries, stack), involved=involved)
    if missing:
        error = structs.replace(error, missing=missing.name, owner=missing.owner)
    statements[1:1] = code_field(lines, at)
    extra_words = [*public, *failing_call(head.message, frames, names), *_command(lines, at, tools)]
    return Diagnosis(error, places, statements, template, libraries, extra_words)


def _read_own_files(frames: list[StackFrame], names: PublicNames) -> list[Library]:
    """The files that a trace names count as open ones. Returns the libraries that they import."""
    named = dict.fromkeys(frame.file for frame in frames[:_MAX_FILES] if frame.is_own and frame.file)
    imported: list[Library | None] = []
    for path in list(filter(None, map(names.workspace.file, named)))[:_OWN_FILES_READ]:
        imports = contents_of(path).imports
        names.add_private(defined_in(path))
        imported += (names.origins.library(each.module) for each in imports)
        names.imported = {
            each.local: each.target for each in imports if each.local and each.target
        } | names.imported
    names.in_play = distinct([*imported, *names.in_play])
    return distinct(imported)


def _find_template(
    template: Template,
    messages: list[str],
    frames: list[StackFrame],
    names: PublicNames,
    in_manual: InManual | None,
) -> None:
    """A library that has a long run of the message is its author, though another may have raised it."""
    is_open = not frames or frames[0].is_cited or frames[0].statement.startswith("raise")
    for library in distinct([*names.failing[:2], *(names.in_play if is_open else ())])[:_AUTHORS]:
        if library.package:
            template.find_in(library.package, messages, in_manual)
        if template.explains(messages[0]):
            names.failing = distinct([library, *names.failing])
            return


def _without_own_wording(text: str, messages: list[str], template: Template, names: PublicNames) -> str:
    spans = own_wording(text, names.workspace, template.runs(text))
    spans += [(at, at + len(each)) for each in messages if each and (at := text.rfind(each)) >= 0]
    return replace(text, [PrivateSpan(*span, "own") for span in spans], lambda _: f" {HOLE}")


def _warned_of(lines: list[Line], names: PublicNames) -> list[Missing]:
    """An option that a tool has warned of is often why it failed later."""
    warnings = [line for line in lines if Rank.WARNING <= line.rank <= Rank.FAILURE or line.is_warning]
    found = (find_missing(line.text, names) for line in warnings[-_FOLLOWING_LINES:])
    return [each for each in found if each and not each.owner][:_WARNINGS]


def _framework(frames: list[StackFrame]) -> Library | None:
    """What was running the application when that raised its own error."""
    callers = distinct(frame.library for frame in frames)
    kinds = {each.name: known.kind for each in callers if (known := technology(each.name))}
    return min(callers, key=lambda each: kinds.get(each.name) != "framework", default=None)


def _command(lines: list[Line], at: int, tools: list[Library]) -> list[str]:
    """`next lint`, for a message that has no class or code to be found by."""
    commands = (
        pattern("command").match(line.raw.strip()) for line in lines[:at] if lines[at].rank < Rank.ERROR
    )
    return [
        found[1] for found in commands if found and tools and tools[0].name.startswith(found[1].split()[0])
    ][:1]


def _shown_statement(lines: list[Line], at: int) -> str | None:
    """The marked line of a code frame, or else the command that a script ran."""
    marked = (_MARKED.match(line.raw) for line in lines[at : at + _FOLLOWING_LINES])
    commands = (pattern("command").match(line.raw.strip()) for line in lines[:at])
    return next((found[1] for found in (*marked, *commands) if found), None)


def _package_name(missing: Missing | None, libraries: list[Library], stack: Stack) -> str | None:
    if missing and missing.is_of_module and missing.library == STANDARD_LIBRARY:
        return next((package.name for package in stack.packages if package.standard), None)
    return next((library.package.name for library in libraries[:1] if library.package), None)


def _parsed(
    lines: list[Line], places: list[int], frames: list[StackFrame], template: Template, names: PublicNames
) -> ParsedError:
    """All that does not depend on whose error it is."""
    at, head = places[0], lines[places[0]]
    hints = [at + step for step, line in enumerate(lines[at : at + 5]) if _HINT.match(line.text)]
    message = [lines[place] for place in sorted({*places, *hints}) if at <= place <= at + _FOLLOWING_LINES]
    headline = "\n".join(line.text for line in message)
    code = _CODE.search(" ".join([headline, *code_field(lines, at)]))
    fixed = [line.message[start:end] for line in message for start, end in template.runs(line.message)]
    unquoted = [run.strip(" .,:") for run in _FILLED_IN.split(head.message) if len(run.split()) > 1]
    statement = next((statement_of(frame, names.workspace) for frame in frames if frame.is_own), "")
    return ParsedError(
        headline=headline,
        code=code[0] if code else None,
        fixed_wording=tuple(fixed or unquoted),
        statement=statement.strip("> \t\r")[:MAX_LINE] or _shown_statement(lines, at),
        links=tuple(dict.fromkeys(_links(lines[at : at + _FOLLOWING_LINES]))),
        files=tuple(dict.fromkeys(frame.file for frame in frames if frame.file))[:_MAX_FILES],
    )


def _links(lines: list[Line]) -> Iterator[str]:
    for line in lines:
        for link in _LINK.finditer(line.text):
            is_pointed_to = _POINTS_TO_DOCS.search(line.text, 0, link.start())
            if not line.is_frame and (is_pointed_to or is_public_site(link[0])):
                yield link[0]

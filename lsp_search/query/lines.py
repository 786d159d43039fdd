"""Reads the lines of a traceback or a log: what each says without its prefixes, and how much it tells."""

import re
from enum import IntEnum
from typing import NamedTuple

from lsp_search.query import chinese, lexicon
from lsp_search.query.names import ERROR_CODE


class Rank(IntEnum):
    NOISE = 0  # a frame, echoed source or advice
    TEXT = 1
    SUMMARY = 2  # says only that something failed
    WARNING = 3
    FAILURE = 4  # reads like a failure
    LOGGED = 5  # a failure at the level of an error, or at a place in a file
    ERROR = 6
    NAMED = 7  # has a code or an exception's class


class Line(NamedTuple):
    raw: str
    text: str
    indent: int
    rank: Rank
    is_exception: bool = False
    is_frame: bool = False


_LEVELS = "ERROR|ERR|FATAL|SEVERE|CRITICAL|WARN(?:ING)?|INFO|DEBUG|TRACE|NOTICE"
_PREFIX = re.compile(
    rf"""\s*(?:
      \[?(?:\d{{4}}[-/]\d\d[-/]\d\d[T ]|\d\d-\w{{2,3}}(?:-\d{{4}})?\ )?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|\ ?[+-]\d\d:?\d\d|\ UTC|\ [AP]M)?\]?:?
    | [A-Z][a-z]{{2}}\ [ \d]\d\ [\d:]{{8}}\ \S+\ [\w./-]+(?:\[\d+\])?:
    | (?:\w+\.)?(?:{_LEVELS})(?:\ +\d+\ ---(?:\ \[[^]]*\])+\ \S+\ +:|\ +\[[^]]*\]\ +\S+\ +-|:[\w.]+:|(?=\ +[\[\w])(?!\ (?:\d|in\b)))
    | \[\ ?(?i:{_LEVELS})\ ?\] | \#\#\[\w+\] | [\w.-]+\ +\|(?=\ )(?<!\d\ \|) | [\w.-]+[-_]\d+\ +\| | \w+\[\w+\.\d+\]: | \[[\w.:/ -]{{1,40}}\](?=\ [\[A-Z])(?<!\d\])
    | (?<=[\dZ]\ )[A-Za-z][\w.]*-[\w.-]*\d[\w.-]*(?=\ ) | ==\d+== | [IWEF]\d{{4,6}}(?=\ \d) | \[PANIC\]
    | \#\d+\ \d+\.\d+ | \d+>(?!\ ) | npm\ (?:ERR!|error|WARN|warn) | gyp\ ERR!(?:\ stack)? | remote: | [EWF]/\w+(?:\(\ *\d+\))?:
    | [│┃╰╭×✖✘⨯❯●─>|]+(?=\ [^\s^~-]) | E(?=\ {{3}})
    )\ ?""",
    re.VERBOSE,
)
_LOCATION = re.compile(
    r"(?:[ew]: )?(?:[A-Za-z]:|file:)?[^:\n]{0,300}?\.\w{1,6}(?::\d+(?::\d+)?|\(\d+(?:,\d+)*\) ?|:\[\d+,\d+\]|:\([^)]*\))"
    r"(?::in [`'][^']*')?(?::| -|(?= )) *|\d+:\d+ +(?=error|warning)|Line \d+:\d+: +"
)
_FRAME = re.compile(
    r"""File\ ".*",\ line\ \d+ | File\ \S+:\d+,\ in | (?:at|在)\ [^\s(]+(?:\ \S+){0,3}\ ?\(.*\) | at\ \S+:\d+ | \#\d+\ +\S
    | (?:from\ )?\S+:\d+:in\ \S+(?:\ in\ \S+)?$ | \S+\.go:\d+(?:\ \+0x\w+)?$ | [\w./*()-]+\((?:0x.*|\{.*|\.\.\.)?\)$
    | (?:-->|:::)\ | \d+:\ +\S+$ | \S+\.py:\d+:(?:\ in\ \S+|\ \w+)?$ | \d+\ +\S+\ +0x[0-9a-f]{8}""",
    re.VERBOSE,
)
_NOISE = re.compile(
    r"""Traceback\ \( | During\ handling | The\ above\ exception | goroutine\ \d | \.\.\.\ \d+\ | \d+\ +\| | [\s|^~_=-]*$
    | (?i:(?:=\ )?(?:hint|help):(?!.*not\ implemented)|if\ (?:you|this)\ |note:\ (?:run|this\ error)|for\ (?:more|further)|see\ |please\ |try\ |stack\ ?(?:back)?trace
      |a\ complete\ log|require\ stack|re-run|in\ file\ included|node\.js\ v|make\ sure) | raise\ | throw\ """,
    re.VERBOSE,
)
_EDITORS_CODE = re.compile(r"^(.*)(?<![a-z])ts\((\d{4,5})\)")  # as VS Code shows TypeScript's
_CARETS = re.compile(r"[\s|]*[~^]+[\s~^]*$")
_LABEL = re.compile(r"\|[\s|_]*[-^~]+ (?=\w)")  # rustc's remark under the source
_CLASS = r"(?:[\w$]+(?:\.|::|\\))*(?:[A-Z][\w$]*(?:Error|Exception)|Exception|(?<=\.)\w*[Ee]rror)"
_EXCEPTION = re.compile(
    rf"(?:^|[:\]>\"] |Uncaught (?:\(in promise\) )?|[Ee]xception(?: is|\.)? )\[?{_CLASS}(?::|$| ?[(\[]|\]| at )"
    rf"|\((?:{_CLASS}|\w+::\w+)\)$|^(?:[A-Z]\w+::)+[A-Z]\w+(?::| \()"
)
_SEVERITY = re.compile(
    r"(?:^|: |\] )(?:PHP )?(?:(?:fatal |parse |syntax |runtime )?error|fatal|panic|错误|致命错误)(?: ?:| response| from)"
    r"|panicked at|undefined (?:reference|symbol)|^error |segmentation fault|^\[error\]",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"""aborting\ due | could\ not\ compile | ld\ returned | linker\ command\ failed | build\ fail | make(?:\[\d+\])?:\ \*\*\*
    | compilation\ (?:error|fail|terminated) | failed\ to\ compile\W*$ | subprocess-exited | did\ not\ run\ successfully
    | (?:process\ completed|command\ failed|exited)\ with\ (?:exit\ )?(?:code|status) | ^exit\ (?:code|status) | elifecycle
    | (?:^|\W)\d+\ (?:errors?|failed|problems?)\b | failed\ to\ execute\ goal | execution\ failed\ for | what\ went\ wrong
    | error\ during\ build | ^error\ in\ \S+(?:\ [\d:-]+)?$ | ^fail(?:ed)?\b\s+\S+(?:\ -\ .*)?$ | application\ (?:run\ )?failed | LNK1120
    | (?:failed\ building|could\ not\ build)\ wheel | metadata-generation-failed | exception\ in\ asgi""",
    re.VERBOSE | re.IGNORECASE,
)
_CODED = re.compile(
    rf"""(?:^|(?i:error|错误)[ \[]|code:?\ |:\ )(?:{ERROR_CODE.pattern})(?:[:\]]|$)
    | ^code\ [A-Z_]+$ | ^ERR_[A-Z_]+ | SQLSTATE | ^ERROR\ \d+""",
    re.VERBOSE,
)
_WORD = re.compile(r"[a-z']+")


def read_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    frame_indent: int | None = None  # within a Python traceback
    for raw in text.split("\n"):
        line = _read(raw)
        if line.is_frame and line.text.startswith("File "):
            frame_indent = line.indent
        elif frame_indent is not None and line.text:
            # Under a frame stands its source, and the first line that is not is the exception, whatever its name.
            if line.indent <= frame_indent and re.match(r"[A-Za-z_][\w.]*(?::|$)", line.text):
                line, frame_indent = line._replace(rank=Rank.NAMED, is_exception=True), None
            elif line.indent > frame_indent:
                line = line._replace(rank=Rank.NOISE, is_exception=False)
        if lines and _CARETS.match(line.text) and lines[-1].rank < Rank.LOGGED:
            lines[-1] = lines[-1]._replace(rank=Rank.NOISE)
        lines.append(line)
    return lines


def says_failure(text: str) -> bool:
    return not lexicon.group("failure").isdisjoint(_WORD.findall(text.lower())) or bool(
        chinese.FAILURE.search(text)
    )


def _read(raw: str) -> Line:
    start = 0
    while prefix := _PREFIX.match(raw, start):
        start = prefix.end()
    text = raw[start:].lstrip()
    indent = len(raw) - start - len(text)
    text = _EDITORS_CODE.sub(r"TS\2: \1", text)
    if _FRAME.match(text):
        return Line(raw, text, indent, Rank.NOISE, is_frame=True)
    if label := _LABEL.match(text):
        return Line(raw, text[label.end() :], indent, Rank.FAILURE if "expected" in text else Rank.TEXT)
    location = (
        None
        if _EXCEPTION.match(text) or _SEVERITY.match(text) or "panicked" in text
        else _LOCATION.match(text)
    )
    if location and location[0].count(" ") <= 4 and not says_failure(re.sub(r"\S*[\\/]\S*", "", location[0])):
        text = text[location.end() :]
    else:
        location = None
    is_logged = bool(location or re.search(r"(?i)err|fatal|severe|critical|\bE\b", raw[:start]))
    rank = _rank(text, is_logged, is_quiet=bool(re.search(r"(?i)warn|info|debug|trace|notice", raw[:start])))
    return Line(raw, text, indent, rank, is_exception=rank is Rank.NAMED and bool(_EXCEPTION.search(text)))


def _rank(text: str, is_logged: bool, *, is_quiet: bool) -> Rank:
    if _NOISE.match(text):
        return Rank.NOISE
    if is_quiet or re.match(r"(?i)(?:PHP )?(?:warning|note|警告)\b|\w+Warning:", text):
        return Rank.WARNING if says_failure(text) or "arning" in text else Rank.TEXT
    if _SUMMARY.search(text) and not _EXCEPTION.match(text) and len(text.split()) < 16:
        return Rank.SUMMARY
    if _EXCEPTION.search(text) or _CODED.search(text):
        return Rank.NAMED
    if _SEVERITY.search(text):
        return Rank.ERROR
    if says_failure(text) or re.match(r"code: '\w+'", text):
        return Rank.LOGGED if is_logged else Rank.FAILURE
    return Rank.FAILURE if is_logged else Rank.TEXT

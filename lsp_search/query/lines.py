"""Reads the lines of a traceback or a log: what each says without its prefixes, and how much it tells."""

import re
from enum import IntEnum
from typing import NamedTuple

from lsp_search.query import cjk, lexicon
from lsp_search.query.names import ERROR_CODE
from lsp_search.query.tools import pattern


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
    is_warning: bool = False

    @property
    def lead(self) -> str:
        """All up to the message: the exception's class, or a word such as `error:`."""
        found = (self.is_exception and _RAISED.search(self.text)) or _SEVERITY.search(self.text)
        return self.text[: found.end()] if found else ""

    @property
    def raised(self) -> str | None:
        found = _RAISED.search(self.text) if self.is_exception else None
        return found[found.lastindex or 0] if found else None

    @property
    def message(self) -> str:
        return self.text[len(self.lead) :].lstrip(": ]")


_PREFIX = re.compile(rf"\s*(?:{pattern('prefix').pattern}) ?")
_EDITORS_CODE = re.compile(r"^(.*)(?<![a-z])ts\((\d{4,5})\)")  # as VS Code shows TypeScript's
_JVM_CLASS = re.compile(r"(?<=NoClassDefFoundError: )[\w/]+")  # which is no path
_GOES_ON = re.compile("(?:but|was|and|because) ")  # the sentence of the line before
_CARETS = re.compile(r"[\s|]*[~^][\s~^]*(?:-+ error here)?$")
_LABEL = re.compile(r"\|[\s|_]*[-^~]+ (?=\w)")  # rustc's remark under the source
_CLASS = r"(?:[\w$]++(?:\.|::|\\))*(?:[A-Z][\w$]*(?:Error|Exception)|Exception|(?<=\.)\w*[Ee]rror)"
_EXCEPTION = re.compile(
    rf'(?:^|[:\]>"] |Uncaught (?:\(in promise\) )?|[Ee]xception(?: is|\.)? )'
    rf"\[?{_CLASS}(?:[:\]]|$| ?[(\[]| at )"
    rf"|\((?:{_CLASS}|\w+::\w+)\)$|^(?:[A-Z]\w+::)+[A-Z]\w+(?::| \()"  # Ruby
    r"|^(?:[a-z_]\w*\.)+[A-Z][a-z]+[A-Z]\w*: "
)
_CODED = re.compile(
    rf"(?:^|(?i:error|错误)[ \[]|code:? |: )(?:{ERROR_CODE.pattern})(?:[:\]]|$)|\(\w+\.E\d{{3}}\)"
    r"|^code [A-Z_]+$|^\d{6} \(\w{5}\):|^ERR_[A-Z_]+|SQLSTATE|^ERROR \d+"
)
_SEVERITY = pattern("severity", re.IGNORECASE)
_RAISED = re.compile(
    rf"^((?:[\w<>]+(?:\.|::))*[A-Z]\w*)(?=:(?!:)|$)(?<!ERROR)(?<!FATAL)"
    rf"|(?<![\w.])({_CLASS})\b(?! in thread)"
)
_PYTHON_EXCEPTION = re.compile(r"[A-Za-z_][\w.]*(?::|$)")
_THROWN = re.compile(r"(?:[a-z][\w.]*\.)?[A-Z][a-z][\w$]*(?:: |$)")
_SENTENCE = re.compile(r"(?:\b[A-Za-z]+ ){3}[a-z]")
_WORD = re.compile(r"[a-z']+")


def read_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    frame_indent: int | None = None  # within a Python traceback
    for line in map(_read, text.split("\n")):
        if not line.text:
            continue
        if line.is_frame and line.text.startswith("File "):
            frame_indent = line.indent
        elif frame_indent is not None and line.indent > frame_indent:  # the frame's source
            line = Line(line.raw, line.text, line.indent, Rank.NOISE)
        elif frame_indent is not None and _PYTHON_EXCEPTION.match(line.text):  # whatever its name
            line, frame_indent = line._replace(rank=Rank.NAMED, is_exception=True), None
        if lines and line.is_frame and line.text.startswith("at ") and _THROWN.match(lines[-1].text):
            lines[-1] = lines[-1]._replace(rank=Rank.NAMED, is_exception=True)  # whatever its name
        if lines and lines[-1].is_warning and not line.is_frame and _continues(lines[-1], line):
            line = line._replace(rank=min(line.rank, Rank.WARNING), is_warning=True)
        if line.rank > Rank.NOISE and line.rank is not Rank.SUMMARY and _is_announced(lines, line):
            line = line._replace(rank=max(line.rank, Rank.ERROR))
        if lines and lines[-1].rank and _GOES_ON.match(line.text) and lines[-1].text[-1] not in ".:":
            line = _read(f"{lines.pop().raw} {line.text}")
        if lines and _CARETS.match(line.text) and lines[-1].rank < Rank.LOGGED:
            lines[-1] = lines[-1]._replace(rank=Rank.NOISE)
        lines.append(line)
    return lines or [_read(text)]


def says_failure(text: str) -> bool:
    return not lexicon.group("failure").isdisjoint(_WORD.findall(text.lower())) or bool(
        cjk.FAILURE.search(text)
    )


def _is_announced(above: list[Line], line: Line) -> bool:
    """A sentence under a heading such as `What went wrong:`, perhaps after one that only sums it up."""
    headings = [each for each in above[-2:] if each is above[-1] or above[-1].rank is Rank.SUMMARY]
    return any(pattern("announces").match(each.text) for each in headings) and bool(
        _SENTENCE.search(line.text) or says_failure(line.text)
    )


def _continues(warning: Line, line: Line) -> bool:
    return line.rank < Rank.LOGGED and (line.indent > warning.indent or warning.text.endswith(":"))


def _read(raw: str) -> Line:
    start = 0
    while prefix := _PREFIX.match(raw, start):
        start = prefix.end()
    text = raw[start:].lstrip()
    indent = len(raw) - start - len(text)
    text = _JVM_CLASS.sub(lambda name: name[0].replace("/", "."), text)
    text = _EDITORS_CODE.sub(r"TS\2: \1", text)
    if pattern("frame").match(text):
        return Line(raw, text, indent, Rank.NOISE, is_frame=True)
    if pattern("command").match(raw.strip()):
        return Line(raw, text, indent, Rank.NOISE)
    if label := _LABEL.match(text):
        return Line(raw, text[label.end() :], indent, Rank.FAILURE if "expected" in text else Rank.TEXT)
    location = (
        None
        if _EXCEPTION.match(text) or _SEVERITY.match(text) or "panicked" in text
        else pattern("location").match(text)
    )
    if location and location[0].count(" ") <= 4 and not says_failure(re.sub(r"\S*[\\/]\S*", "", location[0])):
        text = text[location.end() :]
    else:
        location = None
    is_logged = bool(location or re.search(r"(?i)err|fatal|severe|critical|\bE\b", raw[:start]))
    rank = _rank(text, is_logged, is_quiet=bool(re.search(r"(?i)warn|info|debug|trace|notice", raw[:start])))
    if raw[:start].endswith("E ") and _THROWN.match(text) and rank:  # pytest marks it, whatever its name
        return Line(raw, text, indent, Rank.NAMED, is_exception=True)
    is_exception = rank is Rank.NAMED and bool(_EXCEPTION.search(text))
    return Line(raw, text, indent, rank, is_exception, is_warning=rank is Rank.WARNING)


def _rank(text: str, is_logged: bool, *, is_quiet: bool) -> Rank:
    if pattern("noise").match(text):
        return Rank.NOISE
    if pattern("recap").match(text):
        return Rank.FAILURE
    if is_quiet or re.match(r"(?i)(?:PHP )?(?:warning|note|警告)\b|\w+Warning:", text):
        return Rank.WARNING if says_failure(text) or "arning" in text else Rank.TEXT
    if (
        pattern("summary", re.IGNORECASE).search(text)
        and not _EXCEPTION.match(text)
        and len(text.split()) < 16
    ):
        return Rank.SUMMARY
    if _EXCEPTION.search(text) or _CODED.search(text):
        return Rank.NAMED
    if _SEVERITY.search(text):
        return Rank.ERROR
    if says_failure(text) or re.search(r": [45]\d\d [A-Z][a-z]", text):  # or an HTTP status
        return Rank.LOGGED if is_logged else Rank.FAILURE
    return Rank.FAILURE if is_logged else Rank.WARNING if ". See https:" in text else Rank.TEXT

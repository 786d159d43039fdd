"""The best code example: in focus, well voted, using what was asked about, and of a size to read at a glance."""

import re

from lsp_search.pages.digest.sections import Passage, Section
from lsp_search.pages.digest.study import Study
from lsp_search.pages.summary import Example

_MAX_LINES = 120
_OUTPUT_LANGUAGES = frozenset({"text", "output", "log", "console", "pytb", "stacktrace"})
_LOOKS_LIKE_CODE = re.compile(r"[=({;]|^\s*(?:\$|>>>) |\s--?\w|:$", re.MULTILINE)
_FAILURE_OUTPUT = re.compile(
    r"^(?:Traceback \(|\s+at \S+.*:\d|\w*(?:Error|error|ERROR)\b[:\[ ])", re.MULTILINE
)
_INSTALLS = re.compile(r"(?:\$ )?(?:sudo )?\w+ (?:install|add|i|get) ")
_WARNS = re.compile(
    r"\b(?:wrong|bad|incorrect|don't|do not|avoid|fails?|instead of)\b[^.]*:$|错误", re.IGNORECASE
)


def best_example(study: Study) -> tuple[Example, ...]:
    candidates = [
        (_score(study, section, at), section, passage)
        for section in study.sections
        for at, passage in enumerate(section.passages)
        if passage.kind == "code" and passage.text.strip() and passage.text.count("\n") < _MAX_LINES
    ]
    if not candidates:
        return ()
    _, section, code = max(candidates, key=lambda candidate: candidate[0])
    return (Example(code.text, code.note, section.page.url, section.link),)


def _score(study: Study, section: Section, at: int) -> float:
    code = section.passages[at]
    lead = section.passages[at - 1].text[-300:] if at and section.passages[at - 1].kind != "code" else ""
    context = f"{lead} {code.text[:3000]}".lower()
    asked = set(study.asked[:40])
    match = sum(term in context for term in asked) / len(asked) if asked else 0
    standing = 0
    return (
        3 * study.focus[section]
        + match
        + standing
        + _quality(code)
        - 0.6 * bool(_WARNS.search(lead))
        + 0.2 / (1 + at)
        - 0.05 * section.rank
    )


def _quality(code: Passage) -> float:
    text = code.text[:3000]
    lines = text.count("\n") + 1
    return (
        0.5 * min(lines, 4) / 4
        - max(lines - 30, 0) / 60
        + 0.5 * bool(_LOOKS_LIKE_CODE.search(text))
        - 0.3 * (code.note in _OUTPUT_LANGUAGES)
        - 1.0 * bool(_FAILURE_OUTPUT.search(text))
        - 0.4 * bool(_INSTALLS.match(text))
    )

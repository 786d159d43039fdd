"""The best code example: in focus, well voted, using what was asked about, and short enough to take in."""

import re

from lsp_search.pages.digest.sections import Passage
from lsp_search.pages.digest.study import Study
from lsp_search.pages.summary import Example

_MAX_LINES = 120
_OUTPUT_LANGUAGES = frozenset({"text", "output", "log", "http", "console", "pytb", "stacktrace"})
_LOOKS_LIKE_CODE = re.compile(r"[=({;]|^\s*(?:\$|>>>) |\s--?\w|:$", re.MULTILINE)
_FAILURE_OUTPUT = re.compile(
    r"^(?:Traceback \(|\s+at \S+.*:\d|\w*(?:Error|error|ERROR)\b[:\[ ])", re.MULTILINE
)
_INSTALLS = re.compile(r"(?:\$ )?(?:sudo )?\w+ (?:install|add|i|get) ")
_WARNS = re.compile(
    r"\b(?:wrong|bad|incorrect|don't|do not|avoid|fails?|instead of)\b[^.]{0,80}:$|错误", re.IGNORECASE
)


def best_example(study: Study) -> tuple[Example, ...]:
    asked = set(study.asked[:40])
    candidates = []
    for section in study.sections:
        for at, code in enumerate(section.passages):
            if code.kind != "code" or not code.text.strip() or code.text.count("\n") >= _MAX_LINES:
                continue
            before = section.passages[at - 1]
            lead = before.text[-300:] if at and before.kind != "code" else ""
            context = f"{lead} {code.text[:3000]}".lower()
            match = sum(term in context for term in asked) / len(asked) if asked else 0
            # Elsewhere in a page only a full match will do, and a question's code is what does not work.
            if study.is_in_view(section) or (match == 1 and not section.post):
                weight = 3 * (study.focus[section] + study.standing[section]) + match + 0.2 / (1 + at)
                candidates.append((weight + _quality(code) - 0.6 * bool(_WARNS.search(lead)), section, code))
    if not candidates:
        return ()
    _, section, code = max(candidates, key=lambda candidate: candidate[0])
    return (Example(code.text, code.note, section.page.url, section.link),)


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

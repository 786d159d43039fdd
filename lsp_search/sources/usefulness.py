"""What a query is about. A source for one site is asked only when it can help, to spare its quota."""

import re

from lsp_search.common.words import CJK
from lsp_search.known.technologies import mentioned
from lsp_search.query.question import SafeQuery

_WEB_LANGUAGES = {"javascript", "typescript", "css", "html"}
_CODE = re.compile(
    r"[a-z][A-Z_]|\w\.[a-z]\w|\w\(|::|--\w|`|\b(?i:error|exception|function|compil|regex|api\b)"
)
_TROUBLE = re.compile(
    r"(?i)error|exception|\b(?:bug|issue|regression|crash|panic|segfault|leak|hang|broke|fail|deprecat|workaround"
    r"|upgrad|not work|n't work)"
)
_WEB = re.compile(r"(?i)\b(?:mdn|dom|cors|svg|aria|flexbox|web api|http (?:header|status))")


def is_about_code(query: SafeQuery) -> bool:
    has_subject = query.is_error or query.language or query.libraries or mentioned(query.text)
    return _is_english(query) and bool(has_subject or _CODE.search(query.words))


def is_about_a_fault(query: SafeQuery) -> bool:
    has_library = query.libraries or any(
        t.kind not in ("language", "standard") for t in mentioned(query.text)
    )
    is_fault = query.is_error or "repo:" in query.text or (has_library and _TROUBLE.search(query.words))
    return bool(query.tracker or (is_fault and _is_english(query)))


def is_about_the_web_platform(query: SafeQuery) -> bool:
    languages = {query.language, *(t.name for t in mentioned(query.text) if t.kind == "language")}
    is_web = _WEB.search(query.words) or (languages & _WEB_LANGUAGES and not query.tracker)
    return bool(is_web) and _is_english(query)


def _is_english(query: SafeQuery) -> bool:
    """These sites are in English, and match every word."""
    return query.words.isascii() or not re.search(f"[{CJK}]", query.words)

"""Whether a source that searches one site can help with a query. Asking it otherwise wastes its quota."""

import re

from lsp_search.known.technologies import mentioned
from lsp_search.query.question import SafeQuery

_SITES = {"stackexchange": "stackoverflow.com", "github": "github.com", "mdn": "developer.mozilla.org"}
_WEB_LANGUAGES = {"javascript", "typescript", "css", "html"}
_CODE = re.compile(
    r"[a-z][A-Z_]|\w\.[a-z]\w|\w\(|::|--\w|`|\b(?i:error|exception|function|compil|regex|api\b)"
)
_TROUBLE = re.compile(
    r"(?i)error|exception|\b(?:bug|issue|regression|crash|panic|segfault|leak|hang|broke|fail|deprecat|workaround"
    r"|upgrad|not work|n't work)|报错|崩溃|异常"
)
_WEB = re.compile(r"(?i)\b(?:mdn|dom|cors|svg|aria|flexbox|web api|http (?:header|status))")
_CJK = re.compile("[\u3040-\u9fff\uac00-\ud7af]")


def can_help(name: str, query: SafeQuery) -> bool:
    if sites := re.findall(r"(?<!\S)site:(\S+)", query.text):
        return any(_SITES[name] in site for site in sites)
    if name == "github" and query.tracker:
        return True
    if _CJK.search(query.words):  # all three are in English and match every word
        return False
    named = mentioned(query.text)
    libraries = [*query.libraries, *(t.name for t in named if t.kind not in ("language", "standard"))]
    if name == "github":
        return query.is_error or "repo:" in query.text or bool(libraries and _TROUBLE.search(query.words))
    if name == "mdn":
        languages = {query.language, *(t.name for t in named if t.kind == "language")}
        return bool(_WEB.search(query.words) or (languages & _WEB_LANGUAGES and not query.tracker))
    return bool(query.is_error or query.language or libraries or named or _CODE.search(query.words))

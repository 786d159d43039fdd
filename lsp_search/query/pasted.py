"""Recognises an error in a box that was meant for the user's own words."""

import re

from lsp_search.known.technologies import technology
from lsp_search.query import lexicon

_LOG = re.compile(r"(?i)error|exception|fatal|panic|failed|错误|エラー|오류")
# A traceback, a stack or a compiler's line. One-line input boxes turn its line ends into spaces.
_TRACE = re.compile(
    r'Traceback \(most recent call last\):\s+\S|File "[^"]+", line \d|\x1b\[|goroutine \d+ \[|\.rb:\d+:in '
    r"|\sat [\w$.<>/\[\] ]{1,200}\([^()]{1,300}:\d+(?::\d+)?\)|\sat [\w.`<>]{1,200}\([^()]{0,200}\) in "
    r"|\.\w{1,6}(?::\d+:\d+:?|:\d+:|\(\d+,\d+\):) (?:- )?(?:fatal )?(?:error|warning)\b"
    r"|\s--> \S+:\d|panicked at \S+:\d"
)
# A class, a level or a code before the message, as tools print them and people do not type them.
_LABELLED = re.compile(
    r"(?:\w(?:Error|Exception|Warning)|\b(?:\w+\.)+(?:[A-Z]\w*[a-z][A-Z]\w+|\w*error)|\w::[A-Z]\w+)"
    r"(?: ?[(\[][\w ]+[)\]])?: \S"
    r"|(?:^|[:\]] |^\w+ )(?i:error|fatal|panic|exception|warning|错误)"
    r"(?: ?[(\[]?[A-Z]*\d+[)\]]?| \(\w+\))*[:：]\s*\S"
    r"|^(?:remote: |npm (?:ERR!|error) |E {3}|\[?(?:ERROR|FATAL)\b\W)|^Error (?:from|response from) \w+"
    r"|^\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d|\blevel\W{1,3}(?:error|fatal)|^An error occurred \("
    r"|^(?:[A-Z]\w+::)+[A-Z]\w+ \("
)
# Errors with no punctuation to show for it. A scrubbed query can look the same.
_WORDED = re.compile(
    r"No module named \S|^\S+ is not (?:defined|a function|a constructor)(?:\.?$| at )"
    r"|(?:denied|failed) (?:for|to) user \S|denied to \S|with name \S+ already"
)
# Where a failure names the user's own thing, with no quotes around it.
_NAMED = re.compile(
    r"\b(table|column|relation|database|schema|user|role|host|bucket|topic|queue|class|symbol|variable|name"
    r"|named|module|attribute|reading|denied for|reference to):? (?=([\w-]+))"
)
_ASKS = re.compile(r"(?i)\b(?:how|why|what|when|my|should|best)\b|\?")
# A sentence of failure, with a value filled into it.
_FAILS = re.compile(
    r"(?i)\b(?:denied|refused|failed|forbidden|cannot|could not|couldn't|unable to|no such"
    r"|not (?:found|authorized|defined)|does(?: not|n't) exist|already (?:exists|been)"
    r"|has no|no module|unknown|undefined|violates|invalid)\b"
)
_VALUE = re.compile(
    r"""\w[:,]? ['"`‘“][^\s'"`]+['"`’”]|^['"`‘“]?\w+['"`’”]? ['"`‘“]?\w*['"`’”] (?:object|is|does)"""
    r"|\w: \w[^:]*: \w"
)
_LOST_LINE_END = re.compile(
    r' (?= +(?:File "|at |--> ))| (?=[\w.]+(?:Error|Exception): |Caused by: |Traceback \()'
)


def is_pasted_error(text: str) -> bool:
    return has_error_marks(text) or bool(_WORDED.search(text.strip()) or _fails_with_a_name(text))


def has_error_marks(text: str) -> bool:
    text = text.strip()
    if ("\n" in text and _LOG.search(text)) or _TRACE.search(text) or _LABELLED.search(text):
        return True
    return bool(_FAILS.search(text) and _VALUE.search(text))


def _fails_with_a_name(text: str) -> bool:
    """`relation payroll does not exist`, but not `unknown column in field list`."""
    for label, word in _NAMED.findall(text) if _FAILS.search(text) else ():
        is_usual = lexicon.count(label.split()[-1], word.lower()) and word.lower() not in lexicon.group(
            "domain"
        )
        if is_usual or technology(word) or word in lexicon.group("names"):
            continue
        if re.search(r"\w_\w|[a-z][A-Z]", word) or not (_ASKS.search(text) or lexicon.is_no_noun(word)):
            return True
    return False


def with_line_ends(text: str) -> str:
    return text if "\n" in text else _LOST_LINE_END.sub("\n", text)

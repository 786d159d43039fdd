"""What the place of a token in a line says about it: a key, a value, a message within the message, a code."""

import re
from http import HTTPStatus
from itertools import pairwise

from lsp_search.known.technologies import technology
from lsp_search.query import cjk, lexicon
from lsp_search.query.tokens import Token

_NOTHING = Token("hole", "", True)
_LINKS = frozenset(["name", "named", "called", "id", "is", "with", "为"])  # user named X
_AFTER_VALUE = frozenset(["table", "column", "database", "user", "bucket", "namespace"])
_COUNTS_NOTHING = frozenset(["line", "port", "char", "position", "row", "offset", "pid"])
_HTTP_STATUS = re.compile(r"4(?:0\d|1[0-8]|2[2-9])|50[0-5]")
_STATUS_LINES = {str(status.value): status.phrase.lower().split() for status in HTTPStatus}
_MYSQL_CODE = re.compile(r"1[0-4]\d\d|20[01]\d")


def token_at(tokens: list[Token], at: int) -> Token:
    return tokens[at] if 0 <= at < len(tokens) else _NOTHING


def word_at(tokens: list[Token], at: int) -> str:
    """In lower case. Empty if something else stands there."""
    token = token_at(tokens, at)
    return token.text.lower() if token.kind == "name" else ""


def is_key(tokens: list[Token], at: int) -> bool:
    following = token_at(tokens, at + 1)
    if following.kind != "mark":
        return False
    is_member = token_at(tokens, at - 1).text in (("{", ",") if tokens[at].kind == "quote" else ("{",))
    return (following.text == "=" and not following.spaced) or (following.text == ":" and is_member)


def is_value(tokens: list[Token], at: int) -> bool:
    """Does it stand where the user's own data stands: after `user`, `table` or `key=`?"""
    label, marks = _label(tokens, at)
    label_at = at - len(marks) - 1
    if "=" in marks or (":" in marks and label_at >= 0 and is_key(tokens, label_at)):
        return label not in lexicon.group("describing")
    if "@" in marks or token_at(tokens, at + 1).text == "@":
        return True
    if marks.strip(":[(<#'\"`"):
        return False
    if label in _LINKS and word_at(tokens, label_at - 1) in lexicon.group("data") | {"with"}:
        return True
    if tokens[at].kind == "quote" and word_at(tokens, at + 1) in _AFTER_VALUE:
        return True
    return label.rpartition(".")[2] in lexicon.group("data") or bool(cjk.BEFORE_VALUE.search(label))


def is_code(tokens: list[Token], at: int) -> bool:
    """Is it called, or said to be a method, a type or the like?"""
    (label, marks), following = _label(tokens, at), token_at(tokens, at + 1)
    if following.text in ("(", "<") and not following.spaced:
        return True
    is_subject = tokens[at].kind == "quote" and (not label or label == "named" or ":" in marks)
    around = (
        [word_at(tokens, place) for place in range(at - 2, at + 6)]
        if is_subject
        else [word_at(tokens, at + 1)]
    )
    return not lexicon.group("member").isdisjoint([label, *around]) and "for" not in (label, *around[:2])


def is_message(tokens: list[Token], at: int) -> bool:
    """A quotation that is itself the text of an error, as in `(1045, "Access denied for user …")`."""
    text = tokens[at].text
    if is_value(tokens, at) and (_label(tokens, at)[0] != "keyerror" or text.count(" ") < 3):
        return False  # Python quotes the message of a KeyError as it does a key
    words = re.findall(r"[a-z']+", text.lower())
    attested = sum(lexicon.is_pair(first, second) for first, second in pairwise(words))
    if " " not in text or (re.search(r"[<{]|=>|->", text) and attested < 3):
        return bool(cjk.FAILURE.search(text))
    is_labelled = _label(tokens, at)[0] in lexicon.group("describing")
    needed = 1 if not lexicon.group("failure").isdisjoint(words) else 2 if is_labelled else 4
    return attested >= needed or bool(cjk.FAILURE.search(text))


def is_in_status_line(tokens: list[Token], at: int) -> bool:
    """Part of `410 Gone` or `502 Bad Gateway`."""
    for start in range(max(0, at - 4), at + 1):
        phrase = _STATUS_LINES.get(tokens[start].text)
        if phrase and phrase == [word_at(tokens, start + 1 + n) for n in range(len(phrase))]:
            return at <= start + len(phrase)
    return False


def is_telling_number(tokens: list[Token], at: int) -> bool:
    """A code or a small count, and not a line, a port or an id."""
    text, (label, marks) = tokens[at].text, _label(tokens, at)
    if label in lexicon.group("numbered") or label.endswith(("error", "exception", "code")):
        return len(text) <= 5
    if is_value(tokens, at) or label in _COUNTS_NOTHING:
        return False
    after = word_at(tokens, at + 1)
    if "." in text:
        return bool(technology(label)) and len(text) <= 8
    if _HTTP_STATUS.fullmatch(text):
        return bool(after or not marks)
    if _MYSQL_CODE.fullmatch(text):
        return marks == ":" and bool(after) and tokens[at].spaced
    return len(text) <= 2 and bool(label and not marks and (after or label == "base"))


def _label(tokens: list[Token], at: int) -> tuple[str, str]:
    """The nearest word before a token, and the marks between them."""
    marks = ""
    while (before := token_at(tokens, at - len(marks) - 1)).kind == "mark" and len(marks) < 4:
        marks = before.text + marks
    is_label = before.kind != "quote" or is_key(tokens, at - len(marks) - 1)
    return before.text.lower() if is_label else "", marks

"""Reduces a line of an error to its public wording.

A word stays only if public messages use it. Many private names are such words too, so one that stands where
names stand must also keep the company that it keeps in public messages: `database connection`, but not
`database orders`.
"""

import re
from itertools import pairwise

from lsp_search.known.technologies import technology
from lsp_search.query import chinese, lexicon
from lsp_search.query.names import ERROR_CODE, EXCEPTION, PublicNames
from lsp_search.query.removals import Removals
from lsp_search.query.spans import HOLE
from lsp_search.query.tokens import NAME, Token, tokenize

Clause = list[str]

_NOTHING = Token("hole", "", True)
_CLAUSE_ENDS = frozenset(":;,.!?()[]{}|。、")
_LINKS = frozenset(["name", "named", "called", "id", "is", "with", "为"])  # user named X
_LEADS_TO_PLACE = frozenset(["at", "in", "on", "from", "port", "line", "column", "of", "for", "by", "with"])
_PREPOSITIONS = _LEADS_TO_PLACE | {"to", "into", "as", "via"}
_NOT_A_NOUN = re.compile(r"[a-z]{3,}(?:ed|ly|[ai]ble)")
_HTTP_STATUS = re.compile(r"4(?:0\d|1[0-8]|2[2-9])|50[0-5]")
_ASKED_OF_MODULE = re.compile(
    r"""import\ name\ '(?P<name>\w+)'\ from\ '(?P<module>[\w.]+)'
    | [Mm]odule\ ['"]{1,2}(?P<module2>[\w.@/:-]+)['"]{1,2}\ (?:has\ no|does\ not\ provide\ an)\ [a-z ]+'(?P<name2>\w+)'
    | export\ '(?P<name3>\w+)'\ .{0,60}found\ in\ '(?P<module3>[\w.@/-]+)'""",
    re.VERBOSE,
)
_NAMES_OF_A_QUOTE = 3
_MAX_NESTING = 3


class Wording:
    def __init__(self, names: PublicNames, removals: Removals) -> None:
        self._names = names
        self._removals = removals
        self._vouched: set[str] = set()

    def learn(self, line: str) -> None:
        """Note the values in a line, so that they are doubted wherever else they stand."""
        tokens = tokenize(line)
        for at, token in enumerate(tokens):
            if token.kind == "quote" and _is_value(tokens, at) and " " not in token.text:
                self._names.suspect(token.text)
        for match in _ASKED_OF_MODULE.finditer(line):
            found = {key.rstrip("23"): value for key, value in match.groupdict().items() if value}
            if self._names.asked_of(found["module"], found["name"]):
                self._vouched.add(found["name"])

    def clauses(self, line: str, depth: int = 0) -> list[Clause]:
        tokens = tokenize(line)
        clauses: list[Clause] = [[]]
        for at, token in enumerate(tokens):
            clause = clauses[-1]
            if token.kind == "mark":
                if token.text in _CLAUSE_ENDS:
                    clauses.append([])
            elif _is_key(tokens, at):
                clauses.append([])
            elif token.kind == "quote" and depth < _MAX_NESTING and _is_message(tokens, at):
                clauses += [*self.clauses(token.text, depth + 1), []]
            elif kept := self._kept(tokens, at):
                clause += kept
            elif clause and clause[-1].lower() in _LEADS_TO_PLACE and _is_place(token):
                clause.pop()
        return [clause for clause in clauses if not all(map(_is_filler, clause))]

    def names_in(self, code: str) -> list[str]:
        found = (self._name(name) for name in NAME.findall(code) if len(name) > 1 and not name[0].isdigit())
        return list(dict.fromkeys(filter(None, found)))

    def _kept(self, tokens: list[Token], at: int) -> list[str]:
        kind, text, _ = tokens[at]
        if kind == "hole":
            return []
        if kind == "chinese":
            is_value = _is_value(tokens, at) and not chinese.FAILURE.search(text)
            stretches = [] if is_value else chinese.public_stretches(text, self._names.is_suspect)
            if stretches != [text]:
                self._removals.add("value", text)
            return stretches
        if kind == "quote":
            return self._quoted(tokens, at)
        if text.replace(".", "").isdigit() or re.fullmatch(r"\d{2}[A-Z\d]{3}", text):
            return [text] if _is_telling_number(tokens, at) else []
        if re.fullmatch(r"[A-Za-z][a-z]*(?:'[a-z]+)?|[A-Z]+", text) and self._is_prose(tokens, at):
            return [text]
        if _is_value(tokens, at) and not _is_error_name(text):
            self._removals.add("value", text)
            return []
        return list(filter(None, [self._name(text)]))

    def _quoted(self, tokens: list[Token], at: int) -> list[str]:
        text = tokens[at].text
        is_sentence = re.fullmatch(r"[^\W_]+(?:[ ,.!]+[^\W_]+)+\W?", text) and " " in text
        is_type = lexicon.group("names").issuperset(text.split()[:-1])  # `unsigned int`, `dyn Error`
        if _is_value(tokens, at) or (is_sentence and not is_type):
            self._removals.add("value", text)
            return []
        # Of a long type, the names that say most are the longest.
        names = self.names_in(text)
        telling = sorted(names, key=lambda name: (name.islower(), -len(name)))[:_NAMES_OF_A_QUOTE]
        return [name for name in names if name in telling]

    def _name(self, name: str) -> str | None:
        kept = name if name in self._vouched else self._names.public_part(name)
        if kept is None and len(name) > 2 and not name[0].isdigit():
            self._removals.add("name", name)
        return kept

    def _is_prose(self, tokens: list[Token], at: int) -> bool:
        text = tokens[at].text
        word, before, after = text.lower(), _word_before(tokens, at), _word_after(tokens, at)
        if word in lexicon.group("function") or word in lexicon.group("failure"):
            return True
        if not lexicon.is_word(word):
            return False
        leads_phrase = lexicon.is_pair(word, after)
        if lexicon.is_pair(before, word) and (lexicon.is_common(word) or before not in _PREPOSITIONS):
            return True
        if _is_value(tokens, at) or before in lexicon.group("code"):
            is_verb = _NOT_A_NOUN.fullmatch(text) and before and not self._names.is_suspect(word)
            return bool(is_verb) or (leads_phrase and after not in lexicon.group("function"))
        if leads_phrase:
            return True
        if self._names.is_suspect(word):
            return False
        if _NOT_A_NOUN.fullmatch(word) or word in lexicon.group("words"):
            return text.islower() or not before
        if not before and not after:
            return word in lexicon.group("data") or word in lexicon.group("describing")
        if before and not text.islower():
            return word in lexicon.group("data") or word in lexicon.group("code")
        return lexicon.is_common(word) or (bool(after) and before not in _PREPOSITIONS)


def _at(tokens: list[Token], at: int) -> Token:
    return tokens[at] if 0 <= at < len(tokens) else _NOTHING


def _word_before(tokens: list[Token], at: int) -> str:
    before = _at(tokens, at - 1)
    return before.text.lower() if before.kind == "name" else ""


def _word_after(tokens: list[Token], at: int) -> str:
    return _word_before(tokens, at + 2)


def _label(tokens: list[Token], at: int) -> tuple[str, str]:
    """The nearest word before a token, and the marks between them."""
    marks = ""
    while (before := _at(tokens, at - len(marks) - 1)).kind == "mark" and len(marks) < 4:
        marks = before.text + marks
    return before.text.lower(), marks


def _is_key(tokens: list[Token], at: int) -> bool:
    following = _at(tokens, at + 1)
    if following.kind != "mark":
        return False
    is_member = tokens[at].kind == "quote" and _at(tokens, at - 1).text in ("{", ",")
    return (following.text == "=" and not following.spaced) or (following.text == ":" and is_member)


def _is_value(tokens: list[Token], at: int) -> bool:
    """Does it stand where the user's own data stands: after `user`, `table` or `key=`?"""
    label, marks = _label(tokens, at)
    if "=" in marks or (":" in marks and _is_key(tokens, at - len(marks) - 1)):
        return label not in lexicon.group("describing")
    if "@" in marks or _at(tokens, at + 1).text == "@":
        return True
    if marks.strip(":[(<#'\"`"):
        return False
    if label in _LINKS and _word_before(tokens, at - len(marks) - 1) in lexicon.group("data"):
        return True
    is_described = tokens[at].kind == "quote" and _word_after(tokens, at) in (
        "table",
        "column",
        "database",
        "user",
    )
    last = label.rpartition(".")[2]
    return is_described or last in lexicon.group("data") or bool(chinese.BEFORE_VALUE.search(label))


def _is_message(tokens: list[Token], at: int) -> bool:
    """A quotation that is itself the text of an error, as in `(1045, "Access denied for user …")`."""
    text = tokens[at].text
    words = re.findall(r"[A-Za-z']+", text)
    if _is_value(tokens, at) or (text.count(" ") < 1 and not chinese.FAILURE.search(text)):
        return False
    attested = sum(lexicon.is_pair(first, second) for first, second in pairwise(words))
    says_failure = not lexicon.group("failure").isdisjoint(word.lower() for word in words)
    is_labelled = _label(tokens, at)[0] in lexicon.group("describing")
    is_code = re.search(r"[<{]|=>|->", text) and attested < 3
    reads_as_error = (says_failure and attested >= 1) or (is_labelled and attested >= 2) or attested >= 4
    return not is_code and bool(reads_as_error or chinese.FAILURE.search(text))


def _is_telling_number(tokens: list[Token], at: int) -> bool:
    """A code or a small count, and not a line, a port or an id."""
    text, (label, marks) = tokens[at].text, _label(tokens, at)
    if label in lexicon.group("numbered") or label.endswith(("error", "exception", "code")):
        return len(text) <= 5
    if _is_value(tokens, at) or label in ("line", "port", "char", "position", "row", "offset", "pid"):
        return False
    after = _word_after(tokens, at)
    if "." in text:
        return bool(technology(label)) and len(text) <= 8
    if _HTTP_STATUS.fullmatch(text):
        return bool(after or label)
    return len(text) <= 2 and bool(label and not marks and (after or label == "base"))


def _is_error_name(name: str) -> bool:
    return bool(ERROR_CODE.fullmatch(name) or EXCEPTION.fullmatch(name.rpartition(".")[2]))


def _is_place(token: Token) -> bool:
    return token.text.strip(HOLE).isdigit() or HOLE in token.text


def _is_filler(word: str) -> bool:
    lower = word.lower()
    is_empty = lower in lexicon.group("function") or lower in _LEADS_TO_PLACE
    return is_empty and lower not in lexicon.group("failure")

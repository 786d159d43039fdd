"""Reduces a line of an error to its public words, names and codes."""

import re

from lsp_search.known.technologies import technology
from lsp_search.query import cjk, lexicon
from lsp_search.query.lexicon import group
from lsp_search.query.names import ERROR_CODE, EXCEPTION, PublicNames
from lsp_search.query.package_source import Template
from lsp_search.query.positions import (
    is_code,
    is_in_status_line,
    is_key,
    is_message,
    is_telling_number,
    is_value,
    word_at,
)
from lsp_search.query.prose import PARTICIPLE, is_in_proper_name, is_prose
from lsp_search.query.removals import Removals
from lsp_search.query.spans import HOLE
from lsp_search.query.tokens import NAME, Token, tokenize

Clause = list[str]

_CLAUSE_ENDS = frozenset(":;,.!?()[]{}|。、")
_HEADINGS = frozenset(
    ["error", "detail", "code", "desc", "warning", "message", "caused", "sql", "errno", "错误", "fail"]
)
_PLAIN_WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]*(?:'[a-z]+)?|[A-Z]+")
_NUMBER = re.compile(r"[\d.]+|\d{2}[A-Z\d]{3}")
_SETTING = re.compile(r"\w+: (?:true|false|null)")  # people quote it with its colon
_UNIT = re.compile("[KMGT]i?B|ms")
_NAMES_OF_A_QUOTE = 3
_MAX_NESTING = 3
_FILLERS = 4  # more small words than this in a row are a phrase


class Wording:
    def __init__(self, names: PublicNames, removals: Removals) -> None:
        self._names = names
        self._removals = removals

    def learn(self, line: str) -> None:
        """Note the values in a line, so that they are doubted wherever else they stand."""
        tokens = tokenize(line)
        for at, token in enumerate(tokens):
            if token.kind == "quote" and is_value(tokens, at) and " " not in token.text:
                self._names.suspect(token.text)

    def clauses(self, line: str, template: Template | None = None, depth: int = 0) -> list[Clause]:
        tokens = tokenize(line)
        fixed = template.runs(line) if template else []
        clauses: list[Clause] = [[]]
        for at, token in enumerate(tokens):
            if token.kind == "mark" or (is_key(tokens, at) and not self._fixed(token, fixed)):
                if token.kind != "mark" or token.text in _CLAUSE_ENDS:
                    clauses.append([])
            elif token.kind == "quote" and depth < _MAX_NESTING and is_message(tokens, at):
                clauses += [*self.clauses(token.text, template, depth + 1), []]
            elif kept := self._fixed(token, fixed) or self._kept(tokens, at):
                is_new = token.text.istitle() and token.text.lower() in group("failure")
                if is_new and not is_in_status_line(tokens, at):
                    clauses.append([])
                clauses[-1] += kept
            elif _is_place(token):
                _drop_lead_to_place(clauses[-1])
        return [clause for clause in clauses if len(clause) > _FILLERS or not all(map(_is_filler, clause))]

    def names_in(self, code: str) -> list[str]:
        found = (self._name(name) for name in NAME.findall(code) if len(name) > 1 and not name[0].isdigit())
        return list(dict.fromkeys(filter(None, found)))

    def _fixed(self, token: Token, runs: list[tuple[int, int]]) -> list[str]:
        """The words that the public source has too. At the edge of a run, a value may match by chance."""
        start, end = token.start, token.start + len(token.text)
        for low, high in runs:
            if (low < start and end < high) or (low <= start and end <= high and not self._is_doubted(token)):
                return token.text.split() if _SETTING.fullmatch(token.text) else NAME.findall(token.text)
        # Python quotes the whole message of a KeyError.
        inside = (
            token.text[low - start : high - start] for low, high in runs if start <= low and high <= end
        )
        return NAME.findall(" ".join(inside)) if " " in token.text else []

    def _is_doubted(self, token: Token) -> bool:
        is_own = self._names.is_own(token.text) and "_" not in token.text
        return is_own or token.text.lower() in group("domain")

    def _kept(self, tokens: list[Token], at: int) -> list[str]:
        kind, text, *_ = tokens[at]
        if kind == "hole":
            return []
        if text in self._names.shown_public:
            return [text]
        if kind == "quote":
            return self._quoted(tokens, at)
        if kind == "cjk":
            line = "".join(token.text for token in tokens if token.kind == "cjk")
            is_private = is_value(tokens, at) and not cjk.FAILURE.search(text) and len(text) > 1
            stretches = [] if is_private else cjk.public_stretches(text, line, self._names.is_suspect)
            if stretches != [text]:
                self._removals.add("value", text)
            return stretches
        if is_in_status_line(tokens, at):
            return [text]
        if _UNIT.fullmatch(text) and word_at(tokens, at - 1)[:1].isdigit():
            return []
        if _NUMBER.fullmatch(text) and not ERROR_CODE.fullmatch(text):
            return [text] if is_telling_number(tokens, at) else []
        if re.fullmatch("0x[0-9a-f]{2}", text):
            return [text] if word_at(tokens, at - 1) == "byte" else []
        if _PLAIN_WORD.fullmatch(text) and is_prose(tokens, at, is_seen=self._names.is_seen(text)):
            return [text]
        if (
            (is_value(tokens, at) and not _is_error_name(text))
            or is_in_proper_name(tokens, at)
            or self._is_bare_word(tokens, at)
        ):
            self._removals.add("value", text)
            return []
        return [text] if self._is_hyphenated_prose(text) else list(filter(None, [self._name(text)]))

    def _quoted(self, tokens: list[Token], at: int) -> list[str]:
        text = tokens[at].text
        words = text.split()
        if is_value(tokens, at) or self._is_bare_word(tokens, at):
            self._removals.add("value", text)
            return []
        if _SETTING.fullmatch(text) and self._name(text.partition(":")[0]):
            return words
        if len(words) > 1 and re.fullmatch(r"[^\W_]+(?:[ ,.!]+[^\W_]+)+\W?", text):
            # Words in quotes are data, unless they spell a type: `unsigned int`, `vtable for X`.
            if words[0] not in group("names") and not technology(words[0]):
                self._removals.add("value", text)
                return []
            return [word for word in words if word == "for" or self._name(word)]
        # Of a long type, the names that say most are the longest.
        names = self.names_in(text)
        telling = sorted(names, key=lambda name: (name.islower(), -len(name)))[:_NAMES_OF_A_QUOTE]
        return [name for name in names if name in telling]

    def _name(self, name: str) -> str | None:
        kept = self._names.public_part(name)
        if kept is None and len(name) > 2 and not name[0].isdigit():
            # With digits in it, it may be a password that nothing marks as one.
            self._removals.add("value" if re.search(r"\d", name) else "name", name)
        return kept

    def _is_bare_word(self, tokens: list[Token], at: int) -> bool:
        """Some library defines `anchor`. That makes it public only where the error speaks of code."""
        kind, text, *_ = tokens[at]
        is_type = kind == "quote" and text.istitle()
        if is_type or not re.fullmatch("[A-Za-z][a-z]+", text) or not lexicon.is_english(text):
            return False
        return not self._names.is_proper(text) and not is_code(tokens, at)

    def _is_hyphenated_prose(self, text: str) -> bool:
        """`heap-use-after-free` or `offset-naive`, as against a row of nouns like `order-service`."""
        parts = text.lower().split("-")
        if len(parts) < 2 or not all(part.isalpha() for part in parts) or not self._names.is_plain(text):
            return False
        return lexicon.is_no_noun(parts[-1]) or any(
            part in group("function") | group("failure") or PARTICIPLE.fullmatch(part) for part in parts
        )


def _drop_lead_to_place(clause: Clause) -> None:
    """`at line` goes with its number, but `identified by` is part of the sentence."""
    while clause and clause[-1].lower() in group("before a place"):
        if clause[-1] != "at" and PARTICIPLE.fullmatch("".join(clause[-2:-1])):
            return
        clause.pop()


def _is_error_name(name: str) -> bool:
    is_constant = name.isupper() and "_" in name and not group("failure").isdisjoint(name.lower().split("_"))
    return bool(ERROR_CODE.fullmatch(name) or EXCEPTION.fullmatch(name.rpartition(".")[2]) or is_constant)


def _is_place(token: Token) -> bool:
    return token.text[:1].isdigit() or HOLE in token.text


def _is_filler(word: str) -> bool:
    lower = word.lower()
    is_empty = lower in group("function") or lower in group("before a place")
    return lower in _HEADINGS or (is_empty and lower not in group("failure"))

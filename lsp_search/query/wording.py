"""Reduces a line of an error to its public wording.

A word stays only if public messages use it. Many private names are such words too, so one that stands where
names stand must also keep the company that it keeps in public messages: `database connection`, but not
`database orders`.
"""

import re

from lsp_search.known.technologies import technology
from lsp_search.query import chinese, lexicon
from lsp_search.query.lexicon import group
from lsp_search.query.names import ERROR_CODE, EXCEPTION, PublicNames
from lsp_search.query.positions import (
    is_in_status_line,
    is_key,
    is_message,
    is_telling_number,
    is_value,
    token_at,
    word_at,
)
from lsp_search.query.removals import Removals
from lsp_search.query.spans import HOLE
from lsp_search.query.tokens import NAME, Token, tokenize

Clause = list[str]

_CLAUSE_ENDS = frozenset(":;,.!?()[]{}|。、")
_LEADS_TO_PLACE = frozenset(
    ["at", "in", "on", "from", "port", "line", "column", "char", "character", "of", "by", "with"]
)
_PREPOSITIONS = _LEADS_TO_PLACE | {"for", "to", "into", "as", "via"}
_HEADINGS = frozenset(
    ["error", "detail", "code", "desc", "warning", "message", "caused", "sql", "errno", "错误", "fail"]
)
_PLAIN_WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]*(?:'[a-z]+)?|[A-Z]+")
_PARTICIPLE = re.compile(r"[a-z]{3,}(?:ed|ly|[ai]ble)")
_NUMBER = re.compile(r"[\d.]+|\d{2}[A-Z\d]{3}")
_UNIT = re.compile("[KMGT]i?B|ms")
_ALSO_NAMES = frozenset(["will", "may", "an", "so", "do"])
_NAMES_OF_A_QUOTE = 3
_MAX_NESTING = 3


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

    def clauses(self, line: str, depth: int = 0) -> list[Clause]:
        tokens = tokenize(line)
        clauses: list[Clause] = [[]]
        for at, token in enumerate(tokens):
            if token.kind == "mark" or is_key(tokens, at):
                if token.kind != "mark" or token.text in _CLAUSE_ENDS:
                    clauses.append([])
            elif token.kind == "quote" and depth < _MAX_NESTING and is_message(tokens, at):
                clauses += [*self.clauses(token.text, depth + 1), []]
            elif kept := self._kept(tokens, at):
                is_new = token.text.istitle() and token.text.lower() in group("failure")
                if is_new and not is_in_status_line(tokens, at):
                    clauses.append([])
                clauses[-1] += kept
            elif _is_place(token):
                while clauses[-1] and clauses[-1][-1].lower() in _LEADS_TO_PLACE:
                    clauses[-1].pop()
        return [clause for clause in clauses if not all(map(_is_filler, clause))]

    def names_in(self, code: str) -> list[str]:
        found = (self._name(name) for name in NAME.findall(code) if len(name) > 1 and not name[0].isdigit())
        return list(dict.fromkeys(filter(None, found)))

    def _kept(self, tokens: list[Token], at: int) -> list[str]:
        kind, text, _ = tokens[at]
        if kind == "hole":
            return []
        if kind == "quote":
            return self._quoted(tokens, at)
        if kind == "chinese":
            is_private = is_value(tokens, at) and not chinese.FAILURE.search(text)
            stretches = [] if is_private else chinese.public_stretches(text, self._names.is_suspect)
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
        if _PLAIN_WORD.fullmatch(text) and self._is_prose(tokens, at):
            return [text]
        if (is_value(tokens, at) and not _is_error_name(text)) or _is_in_proper_name(tokens, at):
            self._removals.add("value", text)
            return []
        return [text] if self._is_hyphenated_prose(text) else list(filter(None, [self._name(text)]))

    def _quoted(self, tokens: list[Token], at: int) -> list[str]:
        text = tokens[at].text
        words = text.split()
        if is_value(tokens, at):
            self._removals.add("value", text)
            return []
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

    def _is_prose(self, tokens: list[Token], at: int) -> bool:
        text = tokens[at].text
        word, before, after = text.lower(), word_at(tokens, at - 1), word_at(tokens, at + 1)
        if word in group("function") or word in group("failure"):
            return word not in _ALSO_NAMES or not _is_in_proper_name(tokens, at)
        is_suspect = self._names.is_suspect(word)
        if not lexicon.is_word(word):
            return not is_suspect and not is_value(tokens, at) and _is_jargon(tokens, at)
        is_domain = word in group("domain")
        is_label = word in group("data") or word in group("code") or word in group("describing")
        if lexicon.is_pair(before, word) and (is_label or not is_domain):
            return True
        leads_phrase = lexicon.is_pair(word, after)
        is_named_already = token_at(tokens, at - 2).kind == "quote" and bool(after)  # the `x` argument is
        if is_value(tokens, at) or (before in group("code") and not is_named_already):
            is_no_name = (is_label and not is_domain) or (_PARTICIPLE.fullmatch(text) and not is_suspect)
            if before and text.islower() and is_no_name:
                return True
            return (
                leads_phrase
                and after not in group("function")
                and not (is_suspect and after in group("failure"))
            )
        if is_label and (not is_domain or word == "user" or token_at(tokens, at + 1).kind == "quote"):
            return True
        if _is_lone_object(tokens, at):
            return (
                word in group("words")
                or bool(_PARTICIPLE.fullmatch(text))
                or (text.isupper() and not is_suspect)
            )
        if leads_phrase and not (is_domain and after in group("function")):
            return True
        if is_suspect:
            qualifies_next = after and after not in group("function") and after not in group("failure")
            return bool(qualifies_next) and lexicon.is_common(word) and not is_domain
        by_quote = "quote" in (token_at(tokens, at - 1).kind, token_at(tokens, at + 1).kind)  # passing `x`
        return _is_ordinary_here(text, before, after) or (
            by_quote and text.islower() and lexicon.is_common(word)
        )

    def _is_hyphenated_prose(self, text: str) -> bool:
        """`heap-use-after-free` or `offset-naive`, as against a row of nouns like `order-service`."""
        parts = text.lower().split("-")
        if len(parts) < 2 or not all(part.isalpha() for part in parts) or not self._names.is_plain(text):
            return False
        return lexicon.is_no_noun(parts[-1]) or any(
            part in group("function") | group("failure") or _PARTICIPLE.fullmatch(part) for part in parts
        )


def _is_lone_object(tokens: list[Token], at: int) -> bool:
    """A single word after a preposition, as a host or a database is."""
    before, after = word_at(tokens, at - 1), word_at(tokens, at + 1)
    ends = not after or after in group("function")
    if before == "to":  # which mostly leads a verb
        return word_at(tokens, at - 2).startswith("connect") and (ends or after in group("failure"))
    return ends and before in _PREPOSITIONS


def _is_ordinary_here(text: str, before: str, after: str) -> bool:
    """For a word that nothing else speaks for or against."""
    if text.isupper():
        return (len(text) <= 5 or after in group("failure")) and lexicon.is_common(text)
    if before and not text.islower():
        return lexicon.is_european_word(before)  # German nouns
    if (lexicon.is_no_noun(text) and (after or not text.endswith("ing"))) or text.lower() in group("words"):
        return True
    if not before and not after:
        return False
    return lexicon.is_common(text) or (bool(after) and before not in _PREPOSITIONS)


def _is_jargon(tokens: list[Token], at: int) -> bool:
    """For a word that is not in the vocabulary: a language's own term, a tool's name or a translation."""
    word, before, after = tokens[at].text, word_at(tokens, at - 1), word_at(tokens, at + 1)
    if word.islower() and (lexicon.is_pair(before, word) or lexicon.is_pair(word, after)):
        return True
    stem = re.fullmatch("([a-z]{4,})(?:able|ed|ing|s)", word)  # ignorable, rvalues
    if stem and before in group("function") and any(lexicon.is_common(stem[1] + end) for end in ("", "e")):
        return True
    if not before and after and (tool := technology(word)) and tool.kind == "tool":
        return True
    translated = sum(lexicon.is_european_word(token.text) for token in tokens[:40] if token.kind == "name")
    return lexicon.is_european_word(word) and translated >= 3


def _is_in_proper_name(tokens: list[Token], at: int) -> bool:
    """One of several capitalised words that no public message puts together."""
    text = tokens[at].text
    if not re.fullmatch("[A-Z][a-z]+", text) or technology(text):
        return False
    beside = (token_at(tokens, at - 1), token_at(tokens, at + 1))
    return any(
        token.kind == "name" and re.fullmatch("[A-Z][a-z]+", token.text) and not lexicon.is_common(token.text)
        for token in beside
    )


def _is_error_name(name: str) -> bool:
    return bool(ERROR_CODE.fullmatch(name) or EXCEPTION.fullmatch(name.rpartition(".")[2]))


def _is_place(token: Token) -> bool:
    return token.text[:1].isdigit() or HOLE in token.text


def _is_filler(word: str) -> bool:
    lower = word.lower()
    is_empty = lower in group("function") or lower in _LEADS_TO_PLACE
    return lower in _HEADINGS or (is_empty and lower not in group("failure"))

"""Decides whether a plain word of an error is part of its wording, or one of the user's names.

Many private names are ordinary words, so a word that stands where names stand must keep the company that it
keeps in public messages: `database connection`, but not `database orders`.
"""

import re
from typing import NamedTuple

from lsp_search.known.technologies import technology
from lsp_search.query.lexicon import group, is_common, is_european_word, is_no_noun, is_pair, is_word
from lsp_search.query.positions import is_value, token_at, word_at
from lsp_search.query.tokens import Token

LEADS_TO_PLACE = group("before a place")
PARTICIPLE = re.compile(r"[a-z]{3,}(?:ed|ly|[ai]ble)")
_PREPOSITIONS = LEADS_TO_PLACE | {"for", "to", "into", "as", "via"}
_LABELS = group("data") | group("code") | group("describing")
_FUNCTION, _FAILURE, _DOMAIN = group("function"), group("failure"), group("domain")
_GENERIC = _LABELS | group("generic") | group("words")
_AUXILIARY = group("auxiliary")
_CAPITALISED = re.compile("[A-Z][a-z]+")


class _Word(NamedTuple):
    tokens: list[Token]
    at: int
    text: str
    lower: str
    before: str  # the neighbouring words in lower case, empty where something else stands
    after: str
    is_seen: bool  # it also stands in a path or a value, or the workspace defines it

    @property
    def is_suspect(self) -> bool:
        return self.is_seen or self.lower in _DOMAIN


def is_prose(tokens: list[Token], at: int, *, is_seen: bool) -> bool:
    text = tokens[at].text
    word = _Word(tokens, at, text, text.lower(), word_at(tokens, at - 1), word_at(tokens, at + 1), is_seen)
    return next(verdict for rule in _RULES if (verdict := rule(word)) is not None)


def is_in_proper_name(tokens: list[Token], at: int) -> bool:
    """One of several capitalised words that no public message puts together."""
    if not _CAPITALISED.fullmatch(tokens[at].text) or technology(tokens[at].text):
        return False
    beside = (token_at(tokens, at - 1), token_at(tokens, at + 1))
    return any(t.kind == "name" and _CAPITALISED.fullmatch(t.text) and not is_common(t.text) for t in beside)


def _grammar(word: _Word) -> bool | None:
    """`the`, `cannot` and `failed` are nobody's name, though `Will` and `May` can be."""
    is_letter = len(word.text) == 1 and word.text.islower() and not word.text.isascii()  # к, à
    if word.lower not in _FUNCTION and word.lower not in _FAILURE and not is_letter:
        return None
    return word.lower not in ("will", "may", "an", "so", "do") or not is_in_proper_name(word.tokens, word.at)


def _jargon(word: _Word) -> bool | None:
    """A word outside the vocabulary stays as a language's own term, a tool's name or a translation."""
    if is_word(word.text):
        return None
    if word.is_suspect or is_value(word.tokens, word.at):
        return False
    if word.text.islower() and (is_pair(word.before, word.text) or is_pair(word.text, word.after)):
        return True
    stem = re.fullmatch("([a-z]{4,})(?:able|ed|ing|s)", word.text)  # ignorable, rvalues
    if stem and word.before in _FUNCTION and (is_common(stem[1]) or is_common(f"{stem[1]}e")):
        return True
    if not word.before and word.after and (tool := technology(word.text)) and tool.kind == "tool":
        return True
    return is_european_word(word.text) and _is_translated(word)


def _indefinite(word: _Word) -> bool | None:
    """`a subscription` and `no such customer` name a kind of thing, and not one of the user's."""
    far = word_at(word.tokens, word.at - 2) if word.before not in _FUNCTION | _LABELS and word.before else ""
    is_kind = word.before in group("indefinite") or far in ("a", "an")
    return (is_kind and word.text.islower() and not word.is_seen) or None


def _name_place(word: _Word) -> bool | None:
    """A bare noun that is a subject or an object is a name, unless a public phrase has it: `denied to X`."""
    before, after = word.before, word.after
    is_noun = not (is_no_noun(word.text) or word.text.isupper() or PARTICIPLE.fullmatch(word.lower))
    if (
        not is_noun
        or (not after and not before and word.lower.endswith("ing"))
        or word.lower in _GENERIC
        or _is_verb(word)
        or (not before and technology(word.text))
    ):
        return None
    if before:
        is_last = not after or after in _FUNCTION | _FAILURE or PARTICIPLE.fullmatch(after)
        is_bare = is_last and (before in _PREPOSITIONS or before in group("takes a name"))
    else:
        is_bare = not after or after in _AUXILIARY | _FAILURE
        is_bare = is_bare and not (after and re.fullmatch("..|.*(?:[^su]s|ing)", word.lower))  # plurals, `ld`
    # `to`, `for` and `on` lead to any name, so their company shows nothing.
    is_phrase = is_pair(before, word.text) and before not in ("to", "for", "on")
    is_phrase = is_phrase or (is_pair(word.text, after) and not (before and after in _FUNCTION))
    return False if is_bare and not is_phrase and not _is_translated(word) else None


def _is_verb(word: _Word) -> bool:
    has_object = word.after and word.after not in _FUNCTION and not PARTICIPLE.fullmatch(word.after)
    if word.before == "to" and (has_object or word_at(word.tokens, word.at - 2) in group("before a verb")):
        return True
    return word.before in group("before a bare verb") or word.after in group("determiner")


def _is_translated(word: _Word) -> bool:
    return sum(is_european_word(token.text) for token in word.tokens[:40]) >= 3


def _ends_public_phrase(word: _Word) -> bool | None:
    """`database connection`."""
    return (is_pair(word.before, word.text) and (word.lower in _LABELS or word.lower not in _DOMAIN)) or None


def _after_label(word: _Word) -> bool | None:
    """What follows `table` or `function` is its name, unless the sentence plainly goes on."""
    is_named_already = (
        token_at(word.tokens, word.at - 2).kind == "quote" and word.after
    )  # the `x` argument is
    if not is_value(word.tokens, word.at) and (word.before not in group("code") or is_named_already):
        return None
    is_no_name = word.lower in _LABELS - _DOMAIN or (PARTICIPLE.fullmatch(word.text) and not word.is_suspect)
    if word.before and word.text.islower() and is_no_name:
        return True
    is_subject = word.after in _FUNCTION or (word.is_suspect and word.after in _FAILURE)
    return is_pair(word.text, word.after) and not is_subject


def _label(word: _Word) -> bool | None:
    """`table`, `function`, `user`."""
    is_sure = word.lower not in _DOMAIN or word.lower == "user"
    return (word.lower in _LABELS and (is_sure or token_at(word.tokens, word.at + 1).kind == "quote")) or None


def _lone_object(word: _Word) -> bool | None:
    """A single word after a preposition is a host or a database. `to` mostly leads a verb."""
    ends = not word.after or word.after in _FUNCTION
    if word.before == "to":
        ends = word_at(word.tokens, word.at - 2).startswith("connect") and (ends or word.after in _FAILURE)
    if not ends or word.before not in _PREPOSITIONS:
        return None
    is_acronym = word.text.isupper() and not word.is_suspect
    return (
        (word.lower in _GENERIC and not word.is_suspect)
        or bool(PARTICIPLE.fullmatch(word.text))
        or is_acronym
    )


def _leads_public_phrase(word: _Word) -> bool | None:
    """`connection refused`."""
    return (
        is_pair(word.text, word.after) and not (word.lower in _DOMAIN and word.after in _FUNCTION)
    ) or None


def _suspect(word: _Word) -> bool | None:
    """A doubted word stays only as a common one that qualifies the next."""
    if not word.is_suspect or word.lower in group("generic"):
        return None
    qualifies = word.after and word.after not in _FUNCTION and word.after not in _FAILURE
    return bool(qualifies) and is_common(word.text) and word.lower not in _DOMAIN


def _beside_quotation(word: _Word) -> bool | None:
    """passing `x`"""
    kinds = (token_at(word.tokens, word.at - 1).kind, token_at(word.tokens, word.at + 1).kind)
    return ("quote" in kinds and word.text.islower() and is_common(word.text)) or None


def _ordinary(word: _Word) -> bool:
    """For a word that nothing else speaks for or against."""
    text, before, after = word.text, word.before, word.after
    if word.lower in group("generic"):
        return True
    if text.isupper():
        return (len(text) <= 5 or after in _FAILURE) and is_common(text)
    if before and not text.islower():
        return is_european_word(before)  # German nouns
    if (is_no_noun(text) and (after or not text.endswith("ing"))) or word.lower in group("words"):
        return True
    return bool(before or after) and (is_common(text) or (bool(after) and before not in _PREPOSITIONS))


# The first rule with an opinion decides.
_RULES = (
    _grammar, _jargon, _indefinite, _name_place, _ends_public_phrase, _after_label, _label, _lone_object,
    _leads_public_phrase, _suspect, _beside_quotation, _ordinary,
)  # fmt: skip

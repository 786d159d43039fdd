"""Decides whether a plain word of an error is part of its wording, or one of the user's names.

Many private names are ordinary words. So a word stays only if public messages make it likelier in its place
than a filled-in value is: `database connection`, but not `database orders`.
"""

import re
from collections.abc import Callable, Sequence
from math import log

from lsp_search.known.technologies import technology
from lsp_search.query import lexicon
from lsp_search.query.lexicon import ANY, group, is_common, is_european_word, is_pair, is_word
from lsp_search.query.positions import is_value, token_at, word_at
from lsp_search.query.tokens import Token

PARTICIPLE = re.compile(r"[a-z]{3,}(?:ed|ly|[ai]ble)")
START, END, VALUE = ":", ".", "%"
GRAMMAR = group("function") | group("failure")
# Log odds that a word is wording. `python -m scripts.wordlists.fit` prints them.
WEIGHTS = {
    "constant": 0.5,
    "follows a word": 1.03,
    "leads": 0.56,
    "leads a word": 1.04,
    "value between": -0.36,
    "value follows": -0.45,
    "value follows both": -0.27,
    "could have ended": -0.47,
    "no noun": 1.8,
    "first": -0.45,
    "last": -1.26,
    "after a determiner": 0.62,
    "after a word": -1.79,
    "between words": 1.32,
    "before a value": 0.75,
    "follows, not": 0.32,
    "in a noun phrase": 1.44,
}
LEAST_ODDS = 1.0
# Changes to the odds, for what the counts cannot show.
_TERM, _SUSPECT, _LABELLED, _BARE, _CAPITAL = 4.0, 2.5, 2.5, 1.5, 1.5
_LABELS = group("data") | group("code")
_TERMS = group("generic") | group("words") | group("describing")
_PREPOSITIONS = group("before a place") | {"for", "to", "into", "as", "between", "and"}
_CAPITALISED = re.compile("[A-Z][a-z]+")


def is_prose(tokens: list[Token], at: int, *, is_seen: bool) -> bool:
    """`is_seen` if the word also stands in a path or a value, or the workspace defines it."""
    text, before = tokens[at].text, word_at(tokens, at - 1)
    word = text.lower()
    if word in GRAMMAR or (len(text) == 1 and text.islower() and not text.isascii()):  # к, à
        return word not in ("will", "may", "an", "so", "do") or not is_in_proper_name(tokens, at)
    is_suspect, is_labelled = is_seen or word in group("domain"), is_value(tokens, at)
    is_labelled = is_labelled and not (before and PARTICIPLE.fullmatch(text))  # the token included in
    if not is_word(word):
        return not (is_suspect or is_labelled) and _is_jargon(tokens, at)
    if _is_translated(tokens) and not (is_suspect or is_labelled):
        return True
    if is_in_proper_name(tokens, at) and not is_common(word):
        return False
    if before in group("indefinite") and text.islower() and not is_seen:
        return True  # `a subscription` and `no such customer` name a kind of thing
    return _odds(tokens, at) - _SUSPECT * is_suspect - _LABELLED * is_labelled >= LEAST_ODDS


def _odds(tokens: list[Token], at: int) -> float:
    text, symbols = tokens[at].text, window(tokens, at)
    _, before, word, after = symbols
    odds = sum(WEIGHTS[name] * value for name, value in signals(symbols, lexicon.count).items())
    if _is_term(before, word, after):
        odds += _TERM
    elif not text.isupper() and _is_bare(before, word, after):
        odds -= 2 * _BARE if after in group("auxiliary") else _BARE
    # A sentence starts with a capital, and so does a name within one.
    if word_at(tokens, at - 1):
        return odds - _CAPITAL * (text.istitle() and not tokens[at - 1].text.istitle())
    return odds + _CAPITAL * bool(not text.islower() and word_at(tokens, at + 1))


def is_in_proper_name(tokens: list[Token], at: int) -> bool:
    """One of several capitalised words that no public message puts together."""
    if not _CAPITALISED.fullmatch(tokens[at].text) or technology(tokens[at].text):
        return False
    beside = (token_at(tokens, at - 1), token_at(tokens, at + 1))
    return any(t.kind == "name" and _CAPITALISED.fullmatch(t.text) and not is_common(t.text) for t in beside)


def symbol(token: Token) -> str:
    """What a token is counted as: a word of messages, or a sign for its kind."""
    if token.kind == "mark":
        return START if token.text in ":([" else END if token.text in ".,;!?)]" else "~"
    if token.kind == "name" and token.text[0].isdigit():
        return "0"
    return token.text.lower() if token.kind == "name" and is_word(token.text) else VALUE


def window(tokens: Sequence[Token], at: int) -> list[str]:
    """The symbols from two places before a token to the one after it."""
    places = range(at - 2, at + 2)
    return [START if n < 0 else END if n >= len(tokens) else symbol(tokens[n]) for n in places]


def signals(symbols: Sequence[str], count: Callable[..., float]) -> dict[str, float]:
    """`count` tells how often public messages have some symbols in a row."""
    far, before, word, after = symbols
    endings = count(before, END) + count(before, START)
    return {
        "constant": 1,
        "follows a word": log(1 + count(before, word)) * _is_content(before),
        "leads": log(1 + count(word, after)),
        "leads a word": log(1 + count(word, after)) * _is_content(after),
        "value between": log(1 + count(before, VALUE, after)),
        "value follows": log((count(before, VALUE) + 1) / (count(before, ANY) + 10)),
        "value follows both": log((count(far, before, VALUE) + 0.3) / (count(far, before) + 2)),
        "could have ended": log((endings + 0.5) / (count(before, ANY) + 10)),
        "no noun": lexicon.is_no_noun(word),
        "first": before == START,
        "last": after == END,
        "after a determiner": before in group("determiner"),
        "after a word": _is_content(before),
        "between words": _is_content(before) and _is_content(after),
        "before a value": after == VALUE,
        "follows, not": log((count(before, word) + 0.3) / (count(before, VALUE) + 1)),
        "in a noun phrase": far in group("determiner"),
    }


def _is_term(before: str, word: str, after: str) -> bool:
    """A word that errors use of any program, in a place where it does not name something."""
    if before in group("data") and not is_pair(before, word) and after == END:
        return False
    if word in _TERMS:
        return True
    if word in group("domain") or word not in _LABELS | group("technical"):
        return word in _LABELS and after == VALUE
    # `device` and `channel` are good names too, so they need company.
    is_led = _is_content(before) and (before not in _LABELS or word in _LABELS)
    is_subject = before not in _PREPOSITIONS and (after == "not" or (word in _LABELS and after in GRAMMAR))
    return is_led or is_subject or after == VALUE or _is_content(after)


def _is_bare(before: str, word: str, after: str) -> bool:
    """English gives a noun an article, unless it is a name: `anchor is not defined`, `denied to anchor`."""
    is_noun = not lexicon.is_no_noun(word) or word.endswith("ing")
    opens, closes = before in _PREPOSITIONS | {START, END, "~"}, not after.isalpha() or after in GRAMMAR
    return is_noun and opens and closes and after not in ("are", "aren't", "can", "must", "of", "for", VALUE)


def _is_content(symbol: str) -> bool:
    return symbol.isalpha() and symbol not in group("function")


def _is_jargon(tokens: list[Token], at: int) -> bool:
    """A word outside the vocabulary stays as a language's own term, a tool's name or a translation."""
    text, before, after = tokens[at].text, word_at(tokens, at - 1), word_at(tokens, at + 1)
    if text.islower() and (is_pair(before, text) or is_pair(text, after)):
        return True
    stem = re.fullmatch("([a-z]{4,})(?:able|ed|ing)", text)  # ignorable
    if stem and before in group("function") and (is_common(stem[1]) or is_common(f"{stem[1]}e")):
        return True
    if re.fullmatch("(?:un|in|non|mis)[a-z]{3,}(?:ed|ble|ent)", text):  # untolerated, inequivalent
        return True
    if not before and after and (tool := technology(text)) and tool.kind == "tool":
        return True
    return is_european_word(text) and _is_translated(tokens)


def _is_translated(tokens: list[Token]) -> bool:
    return sum(is_european_word(token.text) for token in tokens[:40]) >= 3

"""Reads from a note on an old name what to use in its place."""

import re
from difflib import SequenceMatcher

_NEAR = 200  # characters from the old name to the words that introduce the new one
# A name in code quotes, in a Sphinx role or a JSDoc link, or one that cannot be an ordinary word.
_NAME = (
    r"(?:(?::[\w:]+:)?\[?`+~?\.?([^`<\n]{1,80}?)(?: ?<[^`>]*>)?`+\]?"
    r"|\{@link\w* ([\w.#$]+)[^}]*\}"
    r"|['\"]([\w.]+(?:\(\))?)['\"]"
    r"|(?<![\w.])([A-Za-z]\w*+(?:(?:\.\w+)+|(?<=_)|(?=\(\))|(?=,? instead))|[a-z]+[A-Z_]\w*)(?:\(\))?)"
)
_FILLER = r"(?:(?:the|an?|new|using|just|method|function|class|attribute|option|setting|keyword|argument) )*"
_LEAD = (
    r"(?:\b(?:(?<!to )(?<!not )(?<!n't )(?<!you )(?<!the )[Uu]se|[Pp]refer|in favou?r of|becomes|renamed"
    r"|(?:replaced|superseded) (?:by|with)|(?:renamed|moved|switch|migrate) (?:to|as)"
    r"|is now(?: called| named)?"
    r"|alias(?:es)?(?: \([^()]*\))? (?:for|of)):?|→|->) "
)
_REPLACEMENTS = re.compile(rf"{_LEAD}{_FILLER}(?P<names>{_NAME}(?:(?:/|(?:,|,? and|,? or) ){_NAME})*)")
_COMMAND = re.compile(r"\b(?:Replace|Rename)d? (?!to |with |by )(.{1,200}?) (?:with|by|to) ")
_SENTENCE_START = re.compile(r".*[.:;] (?=[A-Z`\[])")
_NOT_NAMES = {"it", "this", "that", "them", "these", "e.g", "i.e", "None", "True", "False"}


def replacement_in(note: str, old: str) -> str | None:
    """The first that follows the old name. A note that does not have that name must be about it alone."""
    note = _COMMAND.sub(r"\1 → ", " ".join(note.split()))
    has_old = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    if found := re.search(rf"{_NAME} (?:replaces|supersedes) (?:the )?`[\w.]*{has_old.pattern}", note):
        return _names(found[0])[0]
    mention = has_old.search(note)
    at = mention.start() if mention else 0
    for found in _REPLACEMENTS.finditer(note, at, at + 2 * _NEAR if mention else len(note)):
        if mention and found.start() > at + _NEAR:
            break
        # A new name that has the old one in it is the same name in another module, or only another use of it.
        new = [
            name
            for name in _names(found["names"])
            if name not in (old, *_NOT_NAMES) and f"{old}=" not in name
        ]
        if new:
            start = sentence.end() if (sentence := _SENTENCE_START.match(note, 0, at + 1)) else 0
            return _counterpart(old, _names(note[start : found.start()]) if mention else [], new, has_old)
    return None


def _names(text: str) -> list[str]:
    return ["".join(groups).removesuffix("()") for groups in re.findall(_NAME, text)]


def _counterpart(old: str, olds: list[str], new: list[str], has_old: re.Pattern[str]) -> str | None:
    """Where several old names stand together, their order or a likeness tells which new name is whose."""
    if all(map(has_old.search, olds)):
        return new[0]
    places = [place for place, name in enumerate(olds) if has_old.search(name)]
    if places and len(olds) == len(new):
        return new[places[0]]
    likeness = {name: SequenceMatcher(None, old, name.rpartition(".")[2]).ratio() for name in new}
    best = max(new, key=likeness.__getitem__)
    return best if likeness[best] > 0.6 else None

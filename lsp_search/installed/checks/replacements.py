"""Reads from a note on an old name what to use in its place."""

import re
from difflib import SequenceMatcher

_NEAR = 160  # characters from the old name to the words that introduce the new one
# A name in code quotes, in a Sphinx role or a JSDoc link, or one that cannot be an ordinary word.
_NAME = (
    r"(?:(?::[\w:]+:)?\[?`+~?\.?([^`<\n]{1,80}?)(?: ?<[^`>]*>)?`+\]?"
    r"|\{@link\w* ([\w.#$]+)[^}]*\}"
    r"|['\"]([\w.]+(?:\(\))?)['\"]"
    r"|([A-Za-z]\w*(?:(?:[._]\w+)+(?:\(\))?|\(\)|(?<=[a-z])[A-Z]\w*)|\w+(?=,? instead)))"
)
_FILLER = r"(?:(?:the|an?|new|using|just|method|function|class|attribute|option|setting|keyword|argument) )*"
_LEAD = (
    r"(?:\b(?:(?<!to )(?<!not )(?<!n't )(?<!you )(?<!the )[Uu]se|[Pp]refer|in favou?r of|becomes"
    r"|(?:replaced|superseded) (?:by|with)|[Rr]enamed?(?: \S+)? (?:to|as)|renamed|(?:moved|switch|migrate) to"
    r"|is now(?: called| named)?|alias(?:es)?(?: \([^()]*\))? (?:for|of)):?|→|->) "
)
_REPLACEMENTS = re.compile(rf"{_LEAD}{_FILLER}(?P<names>{_NAME}(?:(?:,|,? and|,? or) {_NAME})*)")
_NOT_NAMES = {"it", "this", "that", "them", "these", "e.g", "i.e", "None", "True", "False"}


def replacement_in(note: str, old: str) -> str | None:
    """The first that follows the old name. A note that does not have that name must be about it alone."""
    note = " ".join(note.split())
    name = re.escape(old)
    if found := re.search(rf"{_NAME} (?:replaces|supersedes) (?:the )?`(?:[\w.]*\.)?{name}\b", note):
        return "".join(filter(None, found.groups()))
    at = mention.start() if (mention := re.search(rf"(?<!\w){name}(?!\w)", note)) else 0
    for found in _REPLACEMENTS.finditer(note):
        names = ["".join(groups).removesuffix("()") for groups in re.findall(_NAME, found["names"])]
        names = [each for each in names if each not in _NOT_NAMES and each != old]
        if not names or found.start("names") < at or (at and found.start() > at + _NEAR):
            continue
        between = note[at + len(old) : found.start()] if mention else ""
        if not re.search(rf"(?<![\w.]){_NAME}", between.lstrip("()`]")) and not note[:at].endswith(
            ("and `", ", `")
        ):
            return names[0]
        # Other old names stand beside this one, so only a likeness tells which new name is whose.
        likeness = {each: SequenceMatcher(None, old, each.rpartition(".")[2]).ratio() for each in names}
        best = max(names, key=likeness.__getitem__)
        return best if likeness[best] > 0.6 else None
    return None

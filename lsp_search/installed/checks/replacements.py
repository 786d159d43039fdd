"""Reads from a note on an old name what to use in its place."""

import re

# A name in code quotes, in a Sphinx role or a JSDoc link, or one that cannot be an ordinary word.
_CODE = (
    r"(?:(?::[\w:]+:)?\[?`+~?\.?(?P<quoted>[^`<\n]{1,80}?)(?: ?<[^`>]*>)?`+"
    r"|\{@link\w* (?P<linked>[\w.#$]+)[^}]*\}"
    r"|['\"](?P<string>[\w.]+(?:\(\))?)['\"]"
    r"|(?P<bare>[A-Za-z]\w*(?:(?:[._]\w+)+(?:\(\))?|\(\)|(?<=[a-z])[A-Z]\w*)|\w+(?=,? instead)))"
)
_FILLER = (
    r"(?:(?:the|a|an|new|using|method|function|class|attribute|option|setting|parameter|keyword|argument) )*"
)
_LEADS = (
    r"\b(?:(?<!to )(?<!not )(?<!n't )(?<!you )[Uu]se|[Pp]refer"
    r"|in favou?r of|(?:replaced|superseded|superceded) (?:by|with)"
    r"|renamed(?: to| as)?|(?:moved|switch|migrate) to|is now(?: called| named)?|alias (?:for|of)"
    r"|(?:should|can|[Pp]lease) use):? "
)
_REPLACEMENT = re.compile(_LEADS + _FILLER + _CODE)
_NOT_NAMES = {"it", "this", "that", "them", "these", "e.g", "i.e", "None", "True", "False"}


def replacement_in(note: str, old: str) -> str | None:
    """`note` must be about `old` alone."""
    for found in _REPLACEMENT.finditer(" ".join(note.split())):
        name = found[found.lastgroup or 0].removesuffix("()")
        if name not in _NOT_NAMES and name != old:
            return name
    return None

"""Reads what one sentence of a release note says became of a name."""

import re
from typing import Literal

Change = Literal["removed", "deprecated", "renamed"]

_REMOVED = (
    r"remov(?:ed?|es|al|ing)|drop(?:ped|s|ping)?|deleted?|expired?|gone|unsupported"
    r"|(?:no longer|not) (?:\w+ )?(?:supported|available|exists?|exported|accepted|works?|provided|included)"
)
_DEPRECATED = r"deprecat(?:ed?|es|ions?|ing)|legacy|obsolete"
_RENAMED = r"renam(?:ed?|es|ing)|moved?|replac(?:ed?|es)|superseded|becomes|is now|→|->"
_VERB = rf"(?<!\w)(?:(?P<removed>{_REMOVED})|(?P<deprecated>{_DEPRECATED})|(?P<renamed>{_RENAMED}))(?!\w)"
ANY_CHANGE = re.compile(rf"{_VERB}|no longer|instead|in favou?r", re.IGNORECASE)

# In these patterns ¤ is the name, and § any other piece of code.
_KINDS = (
    r"(?:method|function|class|classes|attribute|property|properties|option|setting|parameter|keyword|kwarg"
    r"|argument|param|arg|flag|module|package|alias|aliases|constant|decorator|hook|command|component|prop"
    r"|export|helper|api|field|config|configuration|template|tag|library|libraries|signature|type|entry|point"
    r"|form|style)s?"
)
_BESIDE = rf"(?:[§,/]|(?:and|or|the|an?|all|old|its|their|global|{_KINDS})\b|\([^()]*\)|\s)"
_PLACE = rf"(?:(?:of|in|on|to|for|from)\b{_BESIDE}+)"
_AUXILIARY = r"(?:(?:is|are|was|were|has|have|been|being|will|be|now|also|both|considered|\w+ly|[:-])\s*)*"
_SUBJECT = re.compile(rf"¤{_BESIDE}*+{_PLACE}{{0,2}}(?P<auxiliary>{_AUXILIARY}){_VERB}", re.IGNORECASE)
_OBJECT = re.compile(
    rf"{_VERB}(?:{_BESIDE}|:|(?:previously|long|deprecated|legacy|unused|of|support for)\b|-)*+¤"
    rf"{_BESIDE}*+(?![a-z]{{4,}}s\b)",  # not "Remove ¤ references"
    re.IGNORECASE,
)
_GOVERNED = re.compile(
    rf"(?<!support )(?<!use )\b(?:in|to|of|for|from|with|on|by|via|than|as|use"
    rf"|(?!using|importing|calling|passing|setting|following)\w+ing){_BESIDE}*+¤",
    re.IGNORECASE,
)
_LISTED = re.compile(rf"[\W\d]*?{_BESIDE}*+¤")
_WITH_VALUE = re.compile(r"=[^.…`]|\((?:None|True|False|\[|\w+=)")
_NOT_YET = re.compile(r"\b(?:will|would|may|scheduled|planned|slated|pending|future)\b", re.IGNORECASE)
_CODE = re.compile(r"\[?`+[^`]*`+\]?|(?<![\w¤])\w+(?:[._]\w+)+(?:\(\))?")


def claim_in(before: str, after: str, heading: str) -> Change | None:
    """What happened to the name itself. `before` and `after` are its sentence, and `heading` leads its list.

    "Passing a list to `url()` is deprecated" says nothing of `url`.
    """
    if _WITH_VALUE.match(after):
        return None
    text = _CODE.sub(lambda code: "¤" if "¤" in code[0] else "§", f"{before}¤{after}")
    text = re.sub(r"[\w.]*¤(?:\(\))?", "¤", text).replace("*", "")
    if (
        (found := _SUBJECT.search(text))
        and not (found["renamed"] == "→" and ANY_CHANGE.search(heading))
        and not _GOVERNED.search(text)
    ):
        return _change(found, found["auxiliary"])
    if found := _OBJECT.search(text):
        return _change(found, text[: found.start()])
    if _LISTED.match(text) and (found := re.search(_VERB, heading, re.IGNORECASE)):
        return _change(found, heading)
    return None


def _change(verb: re.Match[str], tense: str) -> Change:
    if verb["removed"]:
        return "deprecated" if _NOT_YET.search(tense) else "removed"
    return "deprecated" if verb["deprecated"] else "renamed"

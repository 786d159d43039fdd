"""Fills in the simpler `macro_rules!` macros as text, since crates declare public items with them.

A rule is understood if it takes single fragments, and repeats nothing but leading attributes.
"""

import re

from tree_sitter import Node

from lsp_search.installed.readers.syntax import field_text

MAX_RULES = 30  # of one macro
MAX_FRAGMENTS = 40  # of one rule

_ATTRIBUTES = r"\$\(\s*#\[\s*\$(?P<attributes>\w+)(?::\s*meta)?\s*\]\s*\)(?P<least>[*+])"
_PART = re.compile(rf"{_ATTRIBUTES}|\$(?P<name>\w+)\s*:\s*(?P<kind>\w+)|\$\(,\)[?*]|(?P<token>\w+|\S)")
_USE = re.compile(rf"{_ATTRIBUTES}|\$(?P<name>\w+)")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_ATTRIBUTE = rf'///[^\n]*+\s*+|#\[(?:{_STRING}|[^\]"])*+\]\s*+'
# Every pattern is possessive, so a rule that does not match fails at once.
_FRAGMENTS = {"ident": r"\w++", "item": r".++", "vis": r"(?:pub(?:\(\w++\))?+)?+"}
_UP_TO_SEPARATOR = rf'(?:{_STRING}|\([^()]*+\)|\[[^\[\]]*+\]|<[^<>]*+>|[^,;="])++'


class MacroTemplate:
    def __init__(self, definition: Node) -> None:
        rules = [rule for rule in definition.named_children if rule.type == "macro_rule"][:MAX_RULES]
        self._rules = [(_pattern(field_text(r, "left")[1:-1]), field_text(r, "right")[1:-1]) for r in rules]

    def expand(self, arguments: str, room: int) -> str | None:
        """None if no rule that is understood matches, or if the result could be longer than `room`."""
        for pattern, right in self._rules:
            if pattern and (found := re.fullmatch(pattern, arguments, re.DOTALL)):
                longest = len(right) + right.count("$") * len(arguments)
                return _filled(right, found.groupdict()) if longest <= room else None
        return None


def _pattern(left: str) -> str | None:
    parts, names = [], set()
    for part in _PART.finditer(left):
        name = part["attributes"] or part["name"]
        if part["token"] == "$" or (name and (name in names or not name.isidentifier())):
            return None
        if part["attributes"]:
            parts.append(f"(?P<{name}>(?:{_ATTRIBUTE}){part['least']}+)")
        elif name:
            parts.append(f"(?P<{name}>{_FRAGMENTS.get(part['kind'], _UP_TO_SEPARATOR)})")
        else:
            parts.append(re.escape(part["token"]) if part["token"] else ",?+")
        names.add(name)
    return r"\s*+".join(["", *parts, ""]) if len(names) <= MAX_FRAGMENTS else None


def _filled(right: str, values: dict[str, str]) -> str:
    values = values | {"crate": "crate"}
    return _USE.sub(lambda use: values.get(use["attributes"] or use["name"], use[0]), right)

"""The properties and items of MSBuild files, as far as their conditions can be told without MSBuild."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

_PROPERTY = re.compile(r"\$\((\w+)\)")
_COMPARISON = re.compile(r"""\s*+'?([^'=!\s]*+)'?\s*+([=!])=\s*+'?([^'\s]*+)'?\s*""")
_MAX_VALUE = 200  # so that properties that name each other cannot grow without end
_MAX_DEPTH = 10
UNKNOWN = "?"  # a value that depends on how the project is built
_Elements = Iterator[tuple[Element, str, bool | None]]


class Evaluation:
    """Of files in the order in which MSBuild reads them."""

    def __init__(self, roots: list[Element]) -> None:
        self._roots = roots
        self._properties: dict[str, str] = {}
        for element, group, holds in self._elements():
            if group == "PropertyGroup":
                value, key = self._expand((element.text or "").strip()), element.tag.lower()
                is_sure = holds or self._properties.get(key, value) == value
                self._properties[key] = value if is_sure else UNKNOWN

    def property(self, name: str) -> str:
        value = self._properties.get(name.lower(), "")
        return "" if UNKNOWN in value else value

    def items(self, *tags: str) -> dict[str, dict[str, str]]:
        """Each item's metadata, with lower-case keys, by its name."""
        found: dict[str, dict[str, str]] = {}
        for element, _, holds in self._elements():
            if element.tag not in tags:
                continue
            fields = {child.tag: child.text or "" for child in element} | element.attrib
            fields = {key.lower(): self._expand(value.strip()) for key, value in fields.items()}
            name = fields.get("include") or fields.get("id") or fields.get("update", "")
            if name and (name in found or "update" not in fields):
                before = found.get(name, {})
                differing = [key for key in fields if before.get(key, fields[key]) != fields[key]]
                found[name] = before | fields | dict.fromkeys(() if holds else differing, UNKNOWN)
        return found

    def _elements(self) -> _Elements:
        """Each property or item that may apply, its group's tag, and None if that is not certain."""

        def walk(parent: Element, holds: bool | None, depth: int) -> _Elements:
            is_settled: bool | None = False  # by an earlier `When`
            for child in parent:
                is_reached = None if is_settled is None else not is_settled
                own = _all([holds, self._holds(child.get("Condition")), is_reached])
                if child.tag == "When" and own is not False:
                    is_settled = own
                if own is False or child.tag == "Target":
                    continue
                if parent.tag in ("PropertyGroup", "ItemGroup", "packages"):
                    yield child, parent.tag, own
                elif depth < _MAX_DEPTH:
                    yield from walk(child, own, depth + 1)

        for root in self._roots:
            yield from walk(root, True, 0)

    def _holds(self, condition: str | None) -> bool | None:
        if not condition:
            return True
        parts = (part.split(" and ") for part in " ".join(condition.lower().split()).split(" or "))
        either = [_all(map(self._compare, part)) for part in parts]
        return True if True in either else None if None in either else False

    def _compare(self, comparison: str) -> bool | None:
        found = _COMPARISON.fullmatch(comparison)
        if not found:
            return None
        left, right = self._expand(found[1]).lower(), self._expand(found[3]).lower()
        return None if set(left + right) & {UNKNOWN, "(", ")"} else (left == right) == (found[2] == "=")

    def _expand(self, text: str) -> str:
        return _PROPERTY.sub(lambda found: self._properties.get(found[1].lower(), UNKNOWN), text[:_MAX_VALUE])


def _all(parts: Iterable[bool | None]) -> bool | None:
    seen = set(parts)
    return False if False in seen else None if None in seen else True

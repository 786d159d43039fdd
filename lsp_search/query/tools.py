"""The patterns of `lists/tools.toml`: how each family of tools prints its errors."""

import re
from functools import cache

import rtoml

from lsp_search.query.lexicon import LISTS

_LEVEL = "(?:ERROR|ERR|FATAL|SEVERE|CRITICAL|PANIC|WARN(?:ING)?|INFO|DEBUG|TRACE|NOTICE)"
_FAMILIES: dict[str, dict[str, list[str]]] = rtoml.load(LISTS / "tools.toml")


def rules(kind: str) -> list[str]:
    return [rule.replace("<LEVEL>", _LEVEL) for family in _FAMILIES.values() for rule in family.get(kind, ())]


@cache
def pattern(kind: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile("|".join(rules(kind)), flags)


def families_in(text: str, kind: str = "sign") -> list[str]:
    """The languages and tools whose signs the text shows."""
    signs = {name: "|".join(family[kind]) for name, family in _FAMILIES.items() if kind in family}
    return [name for name, sign in signs.items() if re.search(sign, text, re.MULTILINE)]

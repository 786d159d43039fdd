"""Leaves a package's name out of a question, since it says nothing in that package's own docs."""

import re
from functools import lru_cache

from lsp_search.common.words import terms


@lru_cache(maxsize=256)
def without_names(question: str, names: tuple[str, ...]) -> str:
    """The question as it is, if no other word would be left."""
    if not (said := "|".join(re.escape(name) for name in names if name.lower() in question.lower())):
        return question
    named = rf"(?:\b(?:in|with|using|for) )?(?<![\w.@/-])(?:{said})(?:[. ]?js)?(?:'s|:)?(?![\w/(-]|\.\w)"
    rest = " ".join(re.sub(named, " ", question, flags=re.IGNORECASE).split())
    return rest if terms(rest) else question

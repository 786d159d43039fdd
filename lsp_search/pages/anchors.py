"""Which line of a document a URL's fragment means."""

import re
from urllib.parse import unquote


def line_of(fragment: str, anchors: dict[str, int]) -> int | None:
    """Generators differ in case, punctuation and prefix, so a near match will do when none is exact."""
    name = unquote(fragment)
    if not name or name in anchors:
        return anchors.get(name)
    wanted = _loose(name)
    return next((line for anchor, line in anchors.items() if _loose(anchor) == wanted), None)


def _loose(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower().removeprefix("user-content-"))

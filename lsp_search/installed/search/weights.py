"""How much each signal counts."""

import math

from lsp_search.installed.store.layout import IN_NAME, IN_OWNER, LEVELS, SUMMARY_SHIFT, Card

# The first stage works in points that fit a byte.
IMPACT = [
    2.0 * bool(code & IN_NAME)
    + 1.0 * bool(code & IN_OWNER)
    + 2.0 * (code >> SUMMARY_SHIFT & LEVELS) / LEVELS
    + 2.0 * (code & LEVELS) / LEVELS
    for code in range(256)
]


def prior(card: Card) -> int:
    points = 20 + 2 * math.log1p(card.uses) + 2 * math.log1p(card.mentions) + math.log1p(card.length)
    return round(points - 6 * card.internal - 3 * min(4, card.name.count(".")))


def context_bonus(nearness: float, is_named: bool) -> float:
    return 12 * nearness + 10 * is_named


WORDS = dict(
    name=1.0,
    owner=0.5,
    summary=1.0,
    body=1.0,
    covered=0.5,
    spelled=1.5,
    uses=0.3,
    mentions=0.3,
    length=0.2,
    internal=-1.5,
    depth=-0.5,
    near=2.5,
    named=2.0,
    container=-1.0,
    section=-1.0,
    deprecated=-1.0,
)
WITH_MODEL = dict(WORDS, similarity=10.0)

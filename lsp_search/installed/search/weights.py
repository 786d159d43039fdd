"""How much each signal counts. `python -m scripts.bench.installed_fit` fits the four tables."""

import math
from collections.abc import Mapping

from lsp_search.installed.store.layout import IN_NAME, IN_OWNER, LEVELS, SUMMARY_SHIFT, Card

# Set by hand, since the question sets hardly exercise them.
BY_HAND = {"is_asked": 30.0, "is_spelled": 2.0, "subject": 12.0}
NAMESAKE = 0.3
TWIN = 1.5
BESIDE_AN_ERROR = 0.4

WORDS_ALONE = BY_HAND | {
    "best": 2.15,
    "summary": 0.58,
    "body": 0.9,
    "joined": 0.25,
    "spelled": 1.44,
    "unsaid": -0.81,
    "owner": 1.09,
    "focus": 1.71,
    "users": 0.49,
    "owner_users": 0.41,
    "uses": 0.2,
    "share": 0.61,
    "mentions": 0.11,
    "length": 0.17,
    "internal": -2.62,
    "deprecated": -1.58,
    "module": -3.56,
    "class": -0.47,
    "attribute": -5.77,
    "section": -2.21,
    "near": 3.27,
    "submodule": 2.05,
    "named": 4.03,
    "standard": 1.6,
    "built_in": 0.6,
}
WITH_MODEL = BY_HAND | {
    "best": 0.87,
    "body": 1.05,
    "spelled": 0.59,
    "unsaid": -0.8,
    "owner": 0.46,
    "users": 0.55,
    "owner_users": 0.41,
    "uses": 0.2,
    "share": 0.42,
    "mentions": 0.12,
    "length": 0.42,
    "internal": -1.92,
    "deprecated": -2.49,
    "module": -3.75,
    "class": -0.14,
    "attribute": -4.65,
    "section": -0.6,
    "near": 3.42,
    "submodule": 1.98,
    "named": 3.0,
    "standard": 1.43,
    "built_in": 0.23,
    "similarity": 13.51,
}
STRENGTH = {"one": -3.0, "coverage": 5.0}
STRENGTH_WITH_MODEL = {"one": -3.0, "coverage": 5.0}

# The first stage only has to keep the right answer among its candidates, and works in rough points.
IMPACT = [
    2.0 * bool(code & IN_NAME)
    + 1.0 * bool(code & IN_OWNER)
    + 2.0 * (code >> SUMMARY_SHIFT & LEVELS) / LEVELS
    + 2.0 * (code & LEVELS) / LEVELS
    for code in range(256)
]
NEAR_POINTS, NAMED_POINTS, STANDARD_POINTS, BUILT_IN_POINTS, SIMILARITY_POINTS = 8, 14, 6, 4, 60


def prior(card: Card) -> int:
    """The points that an entry has whatever the question."""
    points = 40 + 2 * math.log1p(card.uses) + math.log1p(card.mentions) + math.log1p(card.length / 50)
    points += 1.5 * math.log(card.share) - 10 * card.internal
    return max(0, round(points - 5 * (card.kind in ("attribute", "section", "module"))))


def score(weighting: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return sum([weight * signals[name] for name, weight in weighting.items()])

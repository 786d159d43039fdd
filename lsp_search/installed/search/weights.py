"""How much each signal counts. `python -m scripts.bench.installed_fit` fits the four tables."""

from collections.abc import Mapping

from lsp_search.installed.store.layout import IN_NAME, IN_OWNER, LEVELS, SUMMARY_SHIFT

# Set by hand, since the question sets hardly exercise them.
BY_HAND = {"is_asked": 30.0, "is_spelled": 2.0, "subject": 12.0, "heading": 3.5}
NAMESAKE = 0.3
TWIN = 1.5
BESIDE_AN_ERROR = 0.4

WORDS_ALONE = BY_HAND | {
    "best": 1.84,
    "summary": 0.51,
    "body": 0.99,
    "joined": 0.24,
    "spelled": 1.46,
    "unsaid": -0.63,
    "owner": 1.16,
    "focus": 2.75,
    "users": 0.53,
    "owner_users": 0.46,
    "uses": 0.22,
    "share": 0.66,
    "mentions": 0.14,
    "length": 0.25,
    "internal": -1.97,
    "deprecated": -4.05,
    "module": -4.09,
    "class": -0.9,
    "attribute": -3.75,
    "section": -3.68,
    "near": 3.42,
    "submodule": 2.88,
    "named": 4.14,
    "standard": 1.87,
    "built_in": 0.53,
}
WITH_MODEL = BY_HAND | {
    "best": 0.84,
    "body": 1.08,
    "spelled": 0.58,
    "unsaid": -0.66,
    "owner": 0.47,
    "users": 0.56,
    "owner_users": 0.41,
    "uses": 0.25,
    "share": 0.53,
    "mentions": 0.09,
    "length": 0.45,
    "internal": -1.54,
    "deprecated": -5.53,
    "module": -4.43,
    "class": -0.64,
    "attribute": -2.83,
    "section": -3.24,
    "near": 3.35,
    "submodule": 3.75,
    "named": 2.17,
    "standard": 1.71,
    "built_in": 0.13,
    "similarity": 12.06,
}
STRENGTH = {
    "one": -4.38,
    "coverage": 5.0,
    "best": 0.04,
    "spelled": 0.55,
    "focus": 2.42,
    "near": 1.27,
    "named": 0.64,
    "users": 0.36,
    "internal": -1.33,
}
STRENGTH_WITH_MODEL = {
    "one": -4.95,
    "coverage": 2.96,
    "similarity": 5.94,
    "near": 1.15,
    "named": -0.36,
    "users": 0.32,
    "internal": -1.41,
}

# The first stage only has to keep the right answer among its candidates, and works in rough points.
IMPACT = [
    2.0 * bool(code & IN_NAME)
    + 1.0 * bool(code & IN_OWNER)
    + 2.0 * (code >> SUMMARY_SHIFT & LEVELS) / LEVELS
    + 2.0 * (code & LEVELS) / LEVELS
    for code in range(256)
]
NEAR_POINTS, NAMED_POINTS, STANDARD_POINTS, BUILT_IN_POINTS, SIMILARITY_POINTS = 8, 14, 6, 4, 60


def score(weighting: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return sum([weight * signals[name] for name, weight in weighting.items()])

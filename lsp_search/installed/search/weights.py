"""How much each signal counts. `python -m scripts.bench.installed_fit` fits the four tables."""

from collections.abc import Mapping
from operator import mul

from lsp_search.installed.store.layout import IN_NAME, IN_OWNER, LEVELS, SUMMARY_SHIFT

# Set by hand, since the question sets hardly exercise them.
BY_HAND = {
    "is_asked": 30.0,
    "is_spelled": 2.0,
    "subject": 12.0,
    "heading": 3.5,
    "is_imported": 8.0,
    "is_listed": 3.0,
    "receiver": 8.0,
    "elsewhere": -2.0,
    "release": -3.0,
}
NAMESAKE = 0.3
TWIN = 1.5
BESIDE_AN_ERROR = 0.3

WORDS_ALONE = BY_HAND | {
    "best": 1.43,
    "summary": 0.59,
    "body": 1.07,
    "spelled": 1.32,
    "unsaid": -0.46,
    "owner": 1.2,
    "focus": 2.44,
    "users": 0.52,
    "owner_users": 0.59,
    "uses": 0.23,
    "share": 0.59,
    "length": 0.17,
    "internal": -2.81,
    "deprecated": -3.95,
    "module": -3.77,
    "class": -0.92,
    "attribute": -2.55,
    "section": -3.68,
    "near": 2.38,
    "submodule": 1.99,
    "named": 4.37,
    "standard": 1.81,
    "perhaps_named": 3.26,
    "depth": -0.66,
    "exception": -1.9,
    "tooling": -2.63,
    "verb_alone": -1.4,
    "library_near": 0.72,
    "near_coverage": 1.06,
    "undocumented": 0.87,
    "all_found": 0.37,
}
WITH_MODEL = BY_HAND | {
    "best": 0.68,
    "body": 0.75,
    "spelled": 0.36,
    "unsaid": -0.65,
    "owner": 0.16,
    "users": 0.54,
    "owner_users": 0.59,
    "uses": 0.25,
    "share": 0.47,
    "length": 0.26,
    "internal": -2.95,
    "deprecated": -2.86,
    "module": -4.4,
    "class": -0.62,
    "attribute": -1.74,
    "section": -4.78,
    "near": 2.18,
    "submodule": 1.83,
    "named": 2.33,
    "standard": 1.79,
    "built_in": -0.44,
    "similarity": 12.47,
    "perhaps_named": 0.87,
    "depth": -0.49,
    "exception": -1.74,
    "tooling": -1.41,
    "verb_alone": -0.41,
    "library_near": 0.6,
    "near_coverage": 1.44,
    "undocumented": -0.69,
    "all_found": 0.42,
}
STRENGTH = {
    "one": -1.37,
    "lead": 0.7,
    "coverage": 1.45,
    "summary": 0.53,
    "depth": -0.41,
    "elsewhere": -1.69,
    "all_found": 0.27,
}
STRENGTH_WITH_MODEL = {
    "one": -1.21,
    "lead": 0.66,
    "coverage": 0.84,
    "summary": 0.67,
    "depth": -0.39,
    "elsewhere": -0.69,
    "all_found": 0.05,
    "similarity": 0.52,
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
    return float(sum(map(mul, weighting.values(), map(signals.__getitem__, weighting))))

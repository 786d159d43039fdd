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
BESIDE_AN_OWN_ERROR = 0.1

WORDS_ALONE = BY_HAND | {
    "best": 1.35,
    "summary": 0.63,
    "body": 1.12,
    "spelled": 1.51,
    "unsaid": -0.49,
    "owner": 1.17,
    "focus": 2.73,
    "users": 0.49,
    "owner_users": 0.59,
    "uses": 0.3,
    "share": 0.52,
    "length": 0.23,
    "internal": -2.5,
    "deprecated": -4.06,
    "module": -3.96,
    "class": -0.93,
    "attribute": -2.54,
    "section": -3.88,
    "near": 2.2,
    "submodule": 2.13,
    "named": 4.3,
    "standard": 1.85,
    "perhaps_named": 3.43,
    "depth": -0.69,
    "exception": -1.78,
    "tooling": -2.57,
    "verb_alone": -1.27,
    "library_near": 0.63,
    "near_coverage": 1.27,
    "undocumented": 1.08,
    "all_found": 0.35,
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
POINTS = {"near": 8, "named": 14, "perhaps_named": 7, "standard": 6, "built_in": 4}
SIMILARITY_POINTS = 60


def score(weighting: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return float(sum(map(mul, weighting.values(), map(signals.__getitem__, weighting))))

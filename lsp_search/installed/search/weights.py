"""How much each signal counts. `python -m scripts.bench.installed_fit` fits the four tables."""

from collections.abc import Mapping

from lsp_search.installed.store.layout import IN_NAME, IN_OWNER, LEVELS, SUMMARY_SHIFT

# Set by hand, since the question sets hardly exercise them.
BY_HAND = {
    "is_asked": 30.0,
    "is_spelled": 2.0,
    "subject": 12.0,
    "heading": 3.5,
    "is_imported": 8.0,
    "release": -3.0,
}
NAMESAKE = 0.3
TWIN = 1.5
BESIDE_AN_ERROR = 0.3

WORDS_ALONE = BY_HAND | {
    "best": 1.4,
    "summary": 0.58,
    "body": 1.12,
    "joined": 0.38,
    "spelled": 1.3,
    "unsaid": -0.44,
    "owner": 1.28,
    "focus": 2.59,
    "users": 0.49,
    "owner_users": 0.57,
    "uses": 0.24,
    "share": 0.63,
    "mentions": 0.17,
    "length": 0.18,
    "internal": -2.91,
    "deprecated": -4.15,
    "module": -3.71,
    "class": -0.91,
    "attribute": -2.41,
    "section": -3.82,
    "near": 2.35,
    "submodule": 1.86,
    "named": 4.33,
    "standard": 1.81,
    "perhaps_named": 2.89,
    "depth": -0.7,
    "exception": -1.95,
    "tooling": -2.84,
    "verb_alone": -1.32,
    "library_near": 0.9,
    "near_coverage": 1.19,
    "undocumented": 1.03,
    "all_found": 0.41,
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
    "one": -1.45,
    "lead": 0.67,
    "coverage": 1.41,
    "summary": 0.58,
    "depth": -0.42,
    "elsewhere": -1.69,
    "all_found": 0.25,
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

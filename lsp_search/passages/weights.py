"""How much each signal counts. `python -m scripts.bench.guides_fit --write` writes this."""

GUIDES = {
    "view": 6.69,
    "best_in_view": 5.35,
    "page": 2.46,
    "covered": 0.66,
    "heading": 1.84,
    "phrase": 3.25,
    "length": 0.48,
    "opens_section": 0.96,
    "linked": 1.05,
    "history_unasked": -2.91,
    "migration_asked": 1.26,
    "change_asked": 1.52,
    "aside": -1.6,
    "tutorial": 1.13,
}
GUIDES_WITH_MODEL = {
    "view": 4.19,
    "best_in_view": 0.79,
    "page": 1.1,
    "covered": 1.96,
    "heading": 0.48,
    "phrase": 3.92,
    "length": 2.4,
    "opens_section": 0.72,
    "meaning": 4.77,
    "title_meaning": 1.99,
    "view_meaning": 6.98,
    "page_meaning": 1.94,
    "linked": 0.75,
    "history_unasked": -4.04,
    "migration_asked": 2.34,
    "change_asked": 2.01,
    "aside": -0.34,
    "tutorial": 1.23,
}
PAGE = {
    "view": 5.92,
    "best_in_view": 5.28,
    "page": 0.0,
    "covered": 1.6,
    "heading": 2.57,
    "phrase": 2.95,
    "length": 0.46,
    "opens_section": 1.14,
}
PAGE_WITH_MODEL = {"view": 10.0, "meaning": 10.0}
STRENGTH = {"one": 0.53, "score": 0.74, "rivals": -0.75, "unknown": -4.29, "covered": 1.12}
STRENGTH_WITH_MODEL = {
    "one": -0.86,
    "score": 0.48,
    "rivals": -0.49,
    "unknown": -4.26,
    "covered": 0.98,
    "meaning": 2.02,
}
FLOOR_WITH_MODEL = 16.17
FLOOR = 10.9

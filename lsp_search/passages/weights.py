"""How much each signal counts. `python -m scripts.bench.guides_fit --write` writes this."""

GUIDES = {
    "view": 6.63,
    "best_in_view": 5.87,
    "page": 2.04,
    "covered": 0.68,
    "heading": 1.75,
    "phrase": 3.29,
    "length": -1.28,
    "code": 1.12,
    "opens_section": 1.04,
    "linked": 1.06,
    "history_unasked": -2.56,
    "migration_asked": 1.17,
    "change_asked": 1.81,
    "aside": -1.71,
    "tutorial": 1.12,
}
GUIDES_WITH_MODEL = {
    "view": 4.18,
    "best_in_view": 2.01,
    "page": 0.47,
    "covered": 1.5,
    "heading": 0.31,
    "phrase": 3.85,
    "length": 0.72,
    "code": 1.25,
    "opens_section": 1.05,
    "meaning": 4.62,
    "title_meaning": 1.88,
    "view_meaning": 7.08,
    "page_meaning": 1.69,
    "linked": 0.83,
    "history_unasked": -3.08,
    "migration_asked": 2.29,
    "change_asked": 2.37,
    "aside": -0.37,
    "tutorial": 1.16,
}
PAGE = {
    "view": 6.11,
    "best_in_view": 5.17,
    "covered": 1.62,
    "heading": 2.61,
    "phrase": 2.97,
    "length": -0.37,
    "code": 1.1,
    "opens_section": 1.02,
}
PAGE_WITH_MODEL = {
    "view": 4.05,
    "best_in_view": 3.07,
    "covered": 0.02,
    "heading": 1.22,
    "phrase": 2.82,
    "length": -0.34,
    "code": 1.01,
    "opens_section": 1.13,
    "meaning": 3.68,
    "title_meaning": 1.98,
    "view_meaning": 5.57,
}
STRENGTH = {"one": 0.65, "score": 0.78, "rivals": -0.79, "unknown": -4.31, "covered": 0.83}
STRENGTH_WITH_MODEL = {
    "one": -0.9,
    "score": 0.48,
    "rivals": -0.45,
    "unknown": -4.69,
    "covered": 0.94,
    "meaning": 0.56,
}
FLOOR_WITH_MODEL = 15.39
FLOOR = 9.95

"""How much each signal counts. `python -m scripts.bench.guides_fit --write` writes this."""

GUIDES = {
    "view": 6.52,
    "best_in_view": 6.08,
    "page": 2.08,
    "covered": 0.48,
    "heading": 1.74,
    "phrase": 3.32,
    "code": 1.02,
    "opens_section": 1.03,
    "linked": 0.97,
    "history_unasked": -2.43,
    "migration_asked": 1.11,
    "change_asked": 1.83,
    "aside": -1.67,
    "tutorial": 1.09,
}
GUIDES_WITH_MODEL = {
    "view": 4.28,
    "best_in_view": 2.07,
    "page": 0.45,
    "covered": 1.53,
    "heading": 0.3,
    "phrase": 3.85,
    "code": 1.33,
    "opens_section": 1.06,
    "meaning": 4.49,
    "title_meaning": 1.84,
    "view_meaning": 7.08,
    "page_meaning": 1.71,
    "linked": 0.85,
    "history_unasked": -3.08,
    "migration_asked": 2.23,
    "change_asked": 2.39,
    "aside": -0.42,
    "tutorial": 1.17,
}
PAGE = {
    "view": 6.11,
    "best_in_view": 5.2,
    "covered": 1.58,
    "heading": 2.62,
    "phrase": 2.97,
    "code": 1.07,
    "opens_section": 1.03,
}
PAGE_WITH_MODEL = {
    "view": 4.05,
    "best_in_view": 3.23,
    "covered": -0.02,
    "heading": 1.23,
    "phrase": 2.83,
    "code": 0.9,
    "opens_section": 1.15,
    "meaning": 3.47,
    "title_meaning": 2.17,
    "view_meaning": 4.92,
}
STRENGTH = {"one": 0.8, "score": 0.76, "rivals": -0.78, "unknown": -4.45, "covered": 0.74}
STRENGTH_WITH_MODEL = {
    "one": -0.7,
    "score": 0.51,
    "rivals": -0.49,
    "unknown": -4.71,
    "covered": 1.03,
    "meaning": 0.94,
}
FLOOR_WITH_MODEL = 14.74
FLOOR = 11.08

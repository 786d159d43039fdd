"""How much each signal counts. `python -m scripts.bench.guides_fit --write` writes this."""

ORDER = {
    "view": 8.351,
    "best_in_view": 7.087,
    "page": 2.095,
    "before": -1.365,
    "heading": 1.006,
    "phrase": 3.113,
    "code": 1.031,
    "opens_section": 0.956,
    "linked": 1.04,
    "history_unasked": -2.844,
    "migration_asked": 1.326,
    "change_asked": 1.535,
    "aside": -1.945,
    "tutorial": 1.027,
}
STRENGTH = {"one": 0.042, "score": 0.72, "rivals": -0.654, "unknown": -7.144}
FLOOR = 11.32
ORDER_WITH_MODEL = {
    "view": 4.608,
    "best_in_view": 4.209,
    "page": 1.343,
    "before": -2.425,
    "heading": 0.325,
    "phrase": 3.687,
    "code": 1.594,
    "opens_section": 0.913,
    "meaning": 6.86,
    "view_meaning": 8.232,
    "linked": 0.835,
    "history_unasked": -3.37,
    "migration_asked": 1.847,
    "change_asked": 2.855,
    "aside": -1.015,
    "tutorial": 1.115,
}
STRENGTH_WITH_MODEL = {"one": -1.591, "score": 0.507, "rivals": -0.376, "unknown": -7.121}
FLOOR_WITH_MODEL = 15.09

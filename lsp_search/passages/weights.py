"""How much each signal counts. `python -m scripts.bench.guides_fit --write` writes this."""

ORDER = {
    "view": 8.325,
    "best_in_view": 7.09,
    "page": 2.108,
    "before": -1.382,
    "heading": 1.014,
    "phrase": 3.116,
    "code": 1.032,
    "opens_section": 0.965,
    "linked": 1.042,
    "history_unasked": -2.844,
    "migration_asked": 1.326,
    "change_asked": 1.534,
    "aside": -1.946,
    "tutorial": 1.028,
}
STRENGTH = {"one": 0.034, "score": 0.718, "rivals": -0.651, "unknown": -7.146}
FLOOR = 11.33
ORDER_WITH_MODEL = {
    "view": 4.607,
    "best_in_view": 4.209,
    "page": 1.346,
    "before": -2.428,
    "heading": 0.325,
    "phrase": 3.688,
    "code": 1.594,
    "opens_section": 0.915,
    "meaning": 6.859,
    "view_meaning": 8.236,
    "linked": 0.835,
    "history_unasked": -3.37,
    "migration_asked": 1.846,
    "change_asked": 2.856,
    "aside": -1.015,
    "tutorial": 1.115,
}
STRENGTH_WITH_MODEL = {"one": -1.592, "score": 0.506, "rivals": -0.375, "unknown": -7.122}
FLOOR_WITH_MODEL = 15.1

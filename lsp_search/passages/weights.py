"""How much each signal counts. `python -m scripts.bench.guides_fit --write` writes this."""

GUIDES = {
    "view": 6.517,
    "best_in_view": 6.085,
    "page": 2.085,
    "covered": 0.483,
    "heading": 1.744,
    "phrase": 3.321,
    "code": 1.02,
    "opens_section": 1.033,
    "linked": 0.974,
    "history_unasked": -2.427,
    "migration_asked": 1.107,
    "change_asked": 1.827,
    "aside": -1.674,
    "tutorial": 1.09,
}
GUIDES_WITH_MODEL = {
    "view": 4.276,
    "best_in_view": 2.074,
    "page": 0.454,
    "covered": 1.529,
    "heading": 0.296,
    "phrase": 3.849,
    "code": 1.328,
    "opens_section": 1.057,
    "meaning": 4.492,
    "title_meaning": 1.84,
    "view_meaning": 7.081,
    "page_meaning": 1.706,
    "linked": 0.852,
    "history_unasked": -3.079,
    "migration_asked": 2.23,
    "change_asked": 2.395,
    "aside": -0.418,
    "tutorial": 1.169,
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
STRENGTH = {"one": 0.794, "score": 0.762, "rivals": -0.777, "unknown": -4.453, "covered": 0.74}
STRENGTH_WITH_MODEL = {
    "one": -0.683,
    "score": 0.493,
    "rivals": -0.481,
    "unknown": -4.732,
    "covered": 1.11,
    "meaning": 0.918,
}
FLOOR_WITH_MODEL = 14.74
FLOOR = 11.09

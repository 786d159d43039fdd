"""Written by `python -m scripts.bench.guides_fit`."""

GUIDES = {"text": 10.0}
GUIDES_WITH_MODEL = {"text": 10.0, "meaning": 10.0}
PAGE = {"text": 10.0}
PAGE_WITH_MODEL = {"text": 10.0, "meaning": 10.0}

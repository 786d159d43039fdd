"""How much each section counts: by the fragment that points at it, or else by how well it matches the query."""

import math

from lsp_search.pages.digest.sections import Section

_ASIDE = 0.05  # what a section counts that is plainly not the one meant
_HEADING_WEIGHT = 3
_TYPICAL_LENGTH = 1200


def focus_on(sections: list[Section], asked: list[str]) -> tuple[dict[Section, float], bool]:
    """From 0 to 1 for each section, and whether anything narrowed the view."""
    matches = _matches(sections, set(asked))
    pages: dict[int, list[Section]] = {}
    for section in sections:
        pages.setdefault(section.rank, []).append(section)
    best = max(matches.values(), default=0)
    focus = {}
    for own in pages.values():
        is_targeted = any(section.targeted for section in own)
        has_replies = any(section.post and not section.post.opens_thread for section in own)
        # Every reply is about the thread's subject, whether or not it repeats the words.
        own_best = max(matches[section] for section in own)
        page_share = 0.5 + 0.5 * own_best / best if best else 1
        for section in own:
            if is_targeted:
                share = 1 if section.targeted else _ASIDE
            elif section.post:
                share = _ASIDE if section.post.opens_thread and has_replies else 1
            elif best:
                share = max(_ASIDE, (matches[section] / (own_best or 1)) ** 2)
            else:
                share = 1
            focus[section] = share * page_share
    return focus, best > 0 or any(section.targeted for section in sections)


def _matches(sections: list[Section], asked: set[str]) -> dict[Section, float]:
    """BM25, with stems counted as substrings: tokenising a whole reference page would cost far more."""
    scores = dict.fromkeys(sections, 0.0)
    if not asked:
        return scores
    texts = [" ".join([passage.text for passage in section.passages]).lower() for section in sections]
    headings = [[heading.lower() for heading in section.headings[-2:]] for section in sections]
    for term in sorted(asked)[:40]:
        stem = term[:-1] if len(term) > 4 and term.endswith("i") else term  # "retri" is in "retry" too
        needle = stem if len(stem) > 2 or not stem.isascii() else f" {stem} "
        counts = [
            text.count(needle) / (0.5 + 0.5 * len(text) / _TYPICAL_LENGTH)
            + sum(
                weight
                for weight, heading in zip((_HEADING_WEIGHT, 1), trail[::-1], strict=False)
                if needle in f" {heading} "
            )
            for text, trail in zip(texts, headings, strict=True)
        ]
        holders = sum(count > 0 for count in counts)
        rarity = math.log(1 + (len(sections) - holders + 0.5) / (holders + 0.5))
        for section, count in zip(sections, counts, strict=True):
            scores[section] += rarity * count / (count + 1.5)
    return scores

"""How much each section counts: whether it is the part that was meant, and how far it is trusted."""

import math
import re
from itertools import groupby

from lsp_search.pages.digest.sections import Section

_ASIDE = 0.05  # what a section counts that is plainly not the one meant
_HEADING_WEIGHT = 3
_TYPICAL_LENGTH = 1200


def focus_on(sections: list[Section], asked: list[str]) -> dict[Section, float]:
    """From 0 to 1: by the fragment that points at it, or else by how well it matches the query."""
    matches = _matches(sections, set(asked))
    best = max(matches.values(), default=0)
    focus: dict[Section, float] = {}
    for own in _by_page(sections):
        own_best = max(matches[section] for section in own)
        if any(section.targeted for section in own):
            shares = [1 if section.targeted else _ASIDE for section in own]
        elif own[0].post:
            # Every reply is about the thread's subject, whether or not it repeats the words.
            shares = [_opening_share(own), *[1] * (len(own) - 1)]
        else:
            shares = [max(_ASIDE, (matches[section] / own_best) ** 2) if own_best else 1 for section in own]
        page_share = 0.5 + 0.5 * own_best / best if best else 1
        focus |= {section: share * page_share for section, share in zip(own, shares, strict=True)}
    return focus


def standing_of(sections: list[Section]) -> dict[Section, float]:
    """From the votes of a post, and from the order of pages, posts and sections."""
    standing = {}
    for own in _by_page(sections):
        replies = [section.post for section in own if section.post and not section.post.opens_thread]
        most = max([3, *(post.votes or 0 for post in replies)])
        has_votes = any(post.votes or post.accepted for post in replies)
        first = next((section.place for section in own if section.targeted), 0)
        for section in own:
            earliness = 1 / (1 + abs(section.place - first))
            if section.post and has_votes:
                votes = 0 if section.post.opens_thread else section.post.votes or 0
                approval = math.copysign(min(1, math.log1p(abs(votes)) / math.log1p(most)), votes)
                merit = 0.22 * approval + 0.1 * section.post.accepted + 0.1 * earliness
            else:
                merit = 0.1 + (0.2 * earliness if section.post else 0.35 * math.sqrt(earliness))
            standing[section] = merit - 0.03 * section.rank
    return standing


def _by_page(sections: list[Section]) -> list[list[Section]]:
    return [list(own) for _, own in groupby(sections, lambda section: section.rank)]


def _opening_share(thread: list[Section]) -> float:
    """A question or a bug report is not its own answer, but an announcement or a guide is the point."""
    opening, *replies = thread
    if not opening.post or not opening.post.opens_thread or not replies:
        return 1
    text = " ".join([opening.page.title, *(p.text for p in opening.passages if p.kind != "code")])
    is_answered = any(
        reply.post and (reply.post.votes is not None or reply.post.accepted) for reply in replies
    )
    return _ASIDE if is_answered or re.search(r"\?(?!\w)|？", text) else 1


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

"""The second stage of a search: what speaks for and against each candidate."""

import math
from itertools import pairwise

from lsp_search.installed.names import short_name
from lsp_search.installed.search.asked import Asked
from lsp_search.installed.search.candidates import Candidate, Matches
from lsp_search.installed.store.layout import IN_NAME, IN_OWNER, LEVELS, SUMMARY_SHIFT
from lsp_search.installed.terms import terms, whole, word_terms


class Signals:
    def __init__(self, asked: Asked, matches: Matches) -> None:
        self._asked = asked
        self._shares = [(matches.shares(concept), concept.is_joined) for concept in matches.concepts]
        self._mass = sum(max(shares.values()) for shares, is_joined in self._shares if not is_joined) or 1
        self._said = {
            t: share for concept in reversed(matches.concepts) for t, share in concept.terms.items()
        }
        self._said |= dict.fromkeys(asked.terms, 1)
        self._pairs = set(pairwise(asked.terms))

    def of(self, candidate: Candidate) -> dict[str, float]:
        card, asked, module = candidate.card, self._asked, candidate.module
        summary = terms(card.summary)
        return self._fields(candidate.codes) | {
            "spelled": self._spelled(candidate),
            "phrase": min(2, len(self._pairs.intersection(pairwise(summary)))),
            "focus": sum(self._said.get(term, 0) for term in summary) / (len(summary) + 2),
            "uses": math.log1p(card.uses),
            "mentions": math.log1p(card.mentions),
            "owner_uses": math.log1p(card.owner_uses),
            "length": math.log1p(card.length / 50),
            "internal": card.internal,
            "deprecated": card.deprecated,
            "depth": 0
            if card.kind == "section"
            else card.name.count(".") - (card.kind in ("method", "attribute")),
            "container": card.kind in ("module", "class", "type"),
            "attribute": card.kind == "attribute",
            "section": card.kind == "section",
            "near": asked.nearness_of(candidate.shard, module),
            "named": asked.names_library(candidate.shard, module),
            "standard": candidate.shard.package.standard,
        }

    def _fields(self, codes: dict[str, int]) -> dict[str, float]:
        name = owner = summary = body = covered = 0.0
        for shares, is_joined in self._shares:
            found = [(share, codes[term]) for term, share in shares.items() if term in codes]
            if not found:
                continue
            name += max(share if code & IN_NAME else 0 for share, code in found)
            if not is_joined:
                owner += max(share if code & IN_OWNER else 0 for share, code in found)
                summary += max(share * (code >> SUMMARY_SHIFT & LEVELS) for share, code in found) / LEVELS
                body += max(share * (code & LEVELS) for share, code in found) / LEVELS
                covered += max(share if code > LEVELS else 0 for share, code in found)
        scale = math.sqrt(self._mass)
        return {
            "name": name / scale,
            "owner": owner / scale,
            "summary": summary / scale,
            "body": body / scale,
            "covered": covered / scale,
        }

    def _spelled(self, candidate: Candidate) -> float:
        """How much of its name the question says."""
        short = short_name(candidate.card.name)
        if candidate.card.kind == "section":
            pieces = terms(candidate.card.name.rpartition("›")[2])
        else:
            pieces = [term for term in word_terms(short) if term != whole(short)]
        by_pieces = sum(self._said.get(piece, 0) for piece in pieces) / len(pieces) if pieces else 0
        return max(by_pieces, self._said.get(whole(short), 0))

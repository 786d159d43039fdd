"""The second stage of a search: what speaks for and against each candidate."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache, partial
from pathlib import Path

from lsp_search.common.words import shared_length, terms, whole_term, word_terms
from lsp_search.installed.names import short_name
from lsp_search.installed.search.candidates import EntryCandidate, TermMatches
from lsp_search.installed.search.parsed_query import ParsedQuery
from lsp_search.installed.search.popularity import users
from lsp_search.installed.search.vectors import Similarities
from lsp_search.installed.store.layout import IN_NAME, IN_OWNER, LEVELS, SUMMARY_SHIFT, EntryFeatures

_SUMMARY = [(code >> SUMMARY_SHIFT & LEVELS) / LEVELS for code in range(256)]
_BODY = [0 if code & IN_OWNER else (code & LEVELS) / LEVELS for code in range(256)]
_BEST = [1 if code & (IN_NAME | IN_OWNER) else max(_SUMMARY[code], _BODY[code]) for code in range(256)]
_RELEASE = re.compile(r"› (?:\W?v?\d+\.\d|Changelog|Changes|History|Release)", re.IGNORECASE)
_TOOLING = re.compile(r"[./](?:test|testing|mypy|compat|legacy|deprecated|experimental|v\d)\b")
# What a variable most likely holds, when nothing else is known of it.
_EVERYDAY_TYPE = re.compile(r"builtins\.(?:str|list|dict)|globalThis\.(?:Array|String|Promise|Map|Element)")
_summary_terms = lru_cache(maxsize=2048)(terms)  # popular entries are candidates again and again


class EntrySignals:
    def __init__(
        self,
        query: ParsedQuery,
        matches: TermMatches,
        votes: Counter[str],
        similar: Mapping[Path, Similarities],
    ) -> None:
        self._similar = similar
        self._query = query
        self._votes = votes
        self._places: dict[str, list[tuple[int, float]]] = {}  # each term's concepts, with its worth there
        self._said: dict[str, float] = dict.fromkeys(query.terms, 1)
        self._mass = 0.0
        for place, concept in enumerate(matches.concepts):
            if not concept.is_joined:
                worth = matches.shares(concept)
                self._mass += max(worth.values())
                for term, share in worth.items():
                    self._places.setdefault(term, []).append((place, share))
            self._said |= {t: max(share, self._said.get(t, 0)) for t, share in concept.terms.items()}
        self._mass = self._mass or 1
        self._spelled = cache(self._spell)  # many candidates share an owner or a short name
        self._library = cache(query.library_signals)
        self._concepts = sum(not concept.is_joined for concept in matches.concepts)
        self._submodules = tuple(f"{name}." for name in query.imports if "." in name)
        self._imported = set(query.imported_names.values())
        self._verbs = {place for place, concept in enumerate(matches.concepts) if concept.is_verb}
        self._openings = [(term[:3], term) for term in self._said if len(term) > 2]

    def of(self, candidate: EntryCandidate) -> dict[str, float]:
        features, query, module, shard = candidate.features, self._query, candidate.module, candidate.shard
        summary = _summary_terms(features.summary)
        is_section = features.kind == "section"
        owner, _, short = features.name.rpartition(" › " if is_section else ".")
        spelled = self._spelled(short)
        dots = features.name.count(".") - (features.kind in ("method", "attribute"))
        signals = self._fields(candidate.codes) | {
            "one": 1,
            "spelled": spelled if is_section else max(spelled, self._letters(short)),
            "unsaid": min(3, sum(term not in self._said for term in word_terms(short)[1:])),
            "owner": self._spelled(short_name(owner)),
            "focus": sum(self._said.get(term, 0) for term in summary) / (len(summary) + 2),
            "users": math.log1p(users(features, self._votes)),
            "owner_users": math.log1p(self._votes.get(owner, 0)),
            "uses": math.log1p(features.uses),
            "share": math.log(features.share),
            "length": math.log1p(features.length / 50),
            "internal": features.internal,
            "deprecated": features.deprecated,
            "module": features.kind == "module",
            "class": features.kind in ("class", "type"),
            "attribute": features.kind == "attribute" and not (owner == module and features.summary),
            "section": is_section,
            "submodule": features.name.startswith(self._submodules),
            "depth": 0 if is_section else max(0, dots - 1),
            "exception": short.endswith(("Error", "Exception", "Warning")),
            "undocumented": not features.length,
            "release": is_section and bool(_RELEASE.search(features.name)),
            "tooling": bool(_TOOLING.search(owner)) and "test" not in self._said,
        }
        signals |= self._library(shard, module)
        signals["near_coverage"] = signals["near"] * signals["coverage"]
        signals["heading"] = signals["spelled"] ** 2 if is_section else 0
        spelling = max(map(partial(_spells, features), query.names)) if query.names and not is_section else 0
        spelling *= not signals["elsewhere"]
        signals["is_asked"], signals["is_spelled"] = (spelling, 0) if query.is_name else (0, spelling)
        # In "sort a DataFrame", the class is what the answer works on.
        signals["is_spelled"] *= not signals["class"]
        signals["is_spelled"] += 1.5 * (
            not query.is_name and features.name in query.names and "." in features.name
        )
        is_imported = spelling and not self._imported.isdisjoint((features.name, *features.aliases))
        signals["is_imported"] = spelling if is_imported else 0
        signals["is_listed"] = signals["is_asked"] * (shard.package.direct or signals["standard"])
        is_guess = 0 < signals["is_asked"] < 1 and "." in query.names[0]
        signals["receiver"] = self._receiver(features, signals["near"]) if is_guess else 0
        is_subject = query.subject and short == short_name(query.subject) and signals["near"] > 0.2
        signals["subject"] = (
            signals["mentioned"] * _spells(features, query.subject) if query.subject and is_subject else 0
        )
        if self._similar:
            known = self._similar.get(shard.path)
            # Until a package is embedded, its words stand in for its meaning.
            signals["similarity"] = known.to(candidate.id) if known else 0.15 + 0.4 * signals["coverage"]
        return signals

    def _receiver(self, features: EntryFeatures, near: float) -> float:
        """For `rows.map`, where `rows` may be any variable: how well the entry's owner would do for it."""
        *_, variable, member = self._query.names[0].split(".")
        owner, _, short = features.name.rpartition(".")
        if short != member:
            return 0
        letters = iter(short_name(owner).lower())
        is_abbreviated = variable[:1].lower() == next(letters, None) and all(
            letter in letters for letter in variable[1:].lower()
        )
        is_everyday = _EVERYDAY_TYPE.fullmatch(owner) is not None
        return is_abbreviated + 0.8 * is_everyday + (0.7 + 0.4 * near) * (features.kind == "method")

    def _fields(self, codes: dict[str, int]) -> dict[str, float]:
        """Each concept counts once in a field, by the best of its terms."""
        found: dict[int, tuple[float, float, float]] = {}
        for term, code in codes.items():
            for place, share in self._places.get(term, ()):
                new = share * _BEST[code], share * _SUMMARY[code], share * _BODY[code]
                old = found.get(place)
                found[place] = (max(old[0], new[0]), max(old[1], new[1]), max(old[2], new[2])) if old else new
        best, summary, body = map(sum, zip((0, 0, 0), *found.values(), strict=True))
        scale = math.sqrt(self._mass)  # a long question has more to match, but matches less of it
        return {
            "best": best / scale,
            "summary": summary / scale,
            "body": body / scale,
            "verb_alone": all(
                place in self._verbs or not (row[1] or row[0] > row[2]) for place, row in found.items()
            ),
            "all_found": len(found.keys() | self._verbs) == self._concepts,
            "coverage": best / self._mass,
            "mentioned": min(1, len(found) / 2 + (len(found) == self._concepts) / 2),
        }

    def _spell(self, name: str) -> float:
        """The share of a name's words that the question says."""
        entire = whole_term(name)
        pieces = [self._said.get(term, 0) for term in terms(name) if term != entire]
        return max(sum(pieces) / (len(pieces) or 1), self._said.get(entire, 0))

    def _letters(self, name: str) -> float:
        """The share of its letters that begin words of the question, as in `randint` for a random integer."""
        letters = name.replace("_", "").lower()
        covered: set[int] = set()
        for opening, term in self._openings:
            if opening in letters:
                start = letters.index(opening)
                covered.update(range(start, start + shared_length(letters[start:], term)))
        return len(covered) / (len(letters) or 1)


def _spells(features: EntryFeatures, written: str) -> float:
    """1 if this is the end of one of the entry's names, and less if only the last parts agree."""
    best = 0.0
    for name in (features.name, *features.aliases):
        if f".{name}".replace("/", ".").endswith(f".{written}".replace("/", ".")):
            return 1
        if short_name(name).lower() == short_name(written).lower():
            best = 0.7
    return best

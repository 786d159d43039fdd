"""Joins what several sources said about one page."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.words import HAN, words
from lsp_search.known.sites import SiteAddress, address, site_kind
from lsp_search.ranking.canonical import is_translation, page_key

_TITLE_SEPARATOR = re.compile(r" [-–—|·] ")
_MAX_TITLE = 300


class Sighting(Struct, frozen=True):
    hit: Hit
    outcome: Outcome
    place: int  # in that source's list, from 0


class Candidate(Struct, kw_only=True):
    """One web page."""

    key: str
    hit: Hit
    page: SiteAddress
    sightings: list[Sighting]  # in the order of the sources
    copies: tuple[str, ...] = ()

    @property
    def off_topic(self) -> bool:
        return all(seen.outcome.status == "off-topic" for seen in self.sightings)

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(seen.outcome.source for seen in self.sightings))

    def places(self) -> list[int]:
        """Its best place in each search index that lists it, best first."""
        best: dict[str, int] = {}
        for seen in _trusted(self.sightings):
            index = seen.outcome.index or seen.outcome.source
            best[index] = min(seen.place, best.get(index, seen.place))
        return sorted(best.values())


def merge(outcomes: Sequence[Outcome], query: str) -> list[Candidate]:
    """In the order of the sources and then of their lists, which is how ties are broken."""
    seen = [Sighting(hit, outcome, place) for outcome in outcomes for place, hit in enumerate(outcome.hits)]
    groups: dict[str, list[Sighting]] = {}
    for key, sighting in zip(_keys([sighting.hit for sighting in seen]), seen, strict=True):
        groups.setdefault(key, []).append(sighting)
    candidates = []
    for key, sightings in groups.items():
        hit = _best_of([sighting.hit for sighting in _trusted(sightings)], query)
        candidates.append(Candidate(key=key, hit=hit, page=address(hit.url), sightings=sightings))
    return candidates


def headline(title: str) -> str:
    """The words of a title, without the site's name, tag, issue number or state that engines show with it."""
    bare = re.sub(r"\[[\w ]{1,12}\]|\(\w+ed\)| #\d+| by \S+(?= ·)", " ", title[:_MAX_TITLE])
    parts = _TITLE_SEPARATOR.split(bare)
    longest = max(parts, key=lambda part: len(part.split()))
    return " ".join(words(" ".join(part for part in parts if part is longest or len(part.split()) > 4)))


def _keys(hits: Sequence[Hit]) -> list[str]:
    """An answer's short link does not name its question, but titles are unique on a Stack Exchange site."""
    keys = [page_key(hit.url) for hit in hits]
    if not any("/a/" in key for key in keys):
        return keys
    posts = [
        (at, page.host, headline(hit.title))
        for at, hit in enumerate(hits)
        if site_kind(page := address(hit.url)) == "stackexchange"
    ]
    questions = {(host, title): keys[at] for at, host, title in posts if keys[at].startswith(f"{host}/q/")}
    for at, host, title in posts:
        if title and keys[at].startswith(f"{host}/a/"):
            keys[at] = questions.get((host, title), keys[at])
    return keys


def _is_chinese(text: str) -> bool:
    return re.search(f"[{HAN}]", text) is not None


def _trusted(sightings: list[Sighting]) -> list[Sighting]:
    return [seen for seen in sightings if seen.outcome.status != "off-topic"] or sightings


def _best_of(hits: list[Hit], query: str) -> Hit:
    """The first source's version in the language of the query, filled in with what the others know."""
    if len(hits) == 1:
        return hits[0]
    if _is_chinese(query):
        readable = [hit for hit in hits if _is_chinese(hit.title)] or hits
    else:
        readable = [hit for hit in hits if not is_translation(hit.url)] or hits
    # A site's own API has the clean title, and the best answer as its snippet.
    best = next((hit for hit in readable if hit.votes is not None or hit.state), readable[0])
    secure = (hit.url for hit in (best, *readable) if hit.url.startswith("https:"))
    return replace(
        best,
        url=next(secure, best.url),
        snippet=best.snippet or max((hit.snippet for hit in readable), key=len),
        published_at=next(filter(None, (hit.published_at for hit in (best, *hits))), None),
        content=next(filter(None, (hit.content for hit in (best, *readable))), None),
    )

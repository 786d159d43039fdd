"""Finds what a manual says of a name that was removed, renamed or deprecated."""

from itertools import islice

import numpy as np

from lsp_search.common.words import terms
from lsp_search.guides.fixes.advice import numbers_of
from lsp_search.guides.fixes.mentions import Note, mentions_in, short_owner
from lsp_search.guides.fixes.place import sections_at
from lsp_search.guides.store import KINDS, Manual

MAX_SECTIONS = 20  # that are read for one name
_MENTIONS_READ = 8  # in one section
_LEAST_STRENGTH = 0.5
_CHANGE_TERMS = terms(
    "removed removal dropped deleted expired longer unsupported renamed moved replaced superseded becomes "
    "instead deprecated breaking migration upgrade"
)


def notes_on(manual: Manual, name: str, owner: str | None) -> list[Note]:
    """Best first, one for a section. `owner` is the module, class or function that had the name."""
    if owner and owner.isidentifier() and owner[0].islower() and not manual.sections_with(owner):
        owner = None  # JavaScript names the user's variable
    notes = []
    for page, section in sections_at(manual, _candidates(manual, name, owner)):
        found = list(islice(mentions_in(page, section, name, owner), _MENTIONS_READ))
        best = max(found, key=lambda note: note.place.strength, default=None)
        if best and best.place.strength >= _LEAST_STRENGTH:
            replacement = next(filter(None, (note.replacement for note in (best, *found))), None)
            notes.append(best._replace(replacement=replacement))
    return sorted(
        notes, key=lambda note: (round(note.place.strength, 2), numbers_of(note.release)), reverse=True
    )


def _candidates(manual: Manual, name: str, owner: str | None) -> list[int]:
    """The sections that have the name, first those with the owner and a word of change near it."""
    index = manual.index
    sections = np.array(manual.sections_with(name), int)
    if len(sections) <= MAX_SECTIONS:
        return list(sections)
    own = index.body.positions_of(terms(name)[0])
    score = np.zeros(manual.size)
    for wanted, distance in ((_CHANGE_TERMS, 12), (terms(short_owner(owner or ""))[:1], 3)):
        others = np.sort(np.concatenate([own[:0], *map(index.body.positions_of, wanted)]))
        is_near = others.searchsorted(own + distance, "right") > others.searchsorted(own - distance)
        score[index.section[index.body.texts_at(own[is_near])]] += 1
    score += 0.7 * (index.heading.counts(_CHANGE_TERMS) + index.trail.counts(_CHANGE_TERMS)).any(axis=0)
    score[manual.sections_with(f"{short_owner(owner)}.{name}") if owner else []] += 1.5
    score += 0.3 * manual.arrays["is_changelog"][index.page]
    score += 0.3 * (manual.arrays["kind"] == KINDS.index("change"))
    score += 0.5 * index.heading.counts(terms(name)[:1])[0].clip(max=1)
    return list(sections[np.argsort(-score[sections], kind="stable")][:MAX_SECTIONS])

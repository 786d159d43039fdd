"""Why a manual is missing. That is remembered, so that no search repeats what has just failed."""

from collections.abc import Sequence

from msgspec import Struct

from lsp_search.common.cache import Cache
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.guides.selection import Wanted

MAX_INTERRUPTIONS = 2


class Problem(Struct, frozen=True):
    reason: Message
    seconds: float  # until a search tries again
    is_absent: bool = False  # there is none to be had
    attempts: int = 0  # that were begun and never ended

    @property
    def stops_a_search(self) -> bool:
        """One command that ended before its download did is no reason to give up."""
        return not 0 < self.attempts < MAX_INTERRUPTIONS


class MissingManual(Struct, frozen=True):
    name: str
    sentence: Message
    is_absent: bool
    is_failure: bool  # something went wrong, rather than being ruled out by a setting


class ProblemLog:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    async def last(self, wanted: Wanted, settings: Settings) -> Problem | None:
        """What still holds of the last attempt."""
        found = await self._cache.get("guide-problem", _key(wanted, settings), Problem)
        return found.value if found and found.age < found.value.seconds else None

    async def remember(self, wanted: Wanted, settings: Settings, problem: Problem | None) -> None:
        await self._cache.put("guide-problem", _key(wanted, settings), problem)

    async def explain(self, missing: Sequence[Wanted], settings: Settings) -> list[MissingManual]:
        """Failures first. That a private package on the disk has no manual is no news."""
        explained = []
        for wanted in missing:
            is_barred = wanted.is_published and not wanted.is_downloadable
            problem = _barred(settings) if is_barred else await self.last(wanted, settings)
            if problem and (wanted.is_published or wanted.edition.kind == "setting" or not problem.is_absent):
                edition = wanted.edition
                sentence = message(
                    "No manual of {release}: {reason}", release=edition.title, reason=problem.reason
                )
                is_failure = not (problem.is_absent or is_barred)
                explained.append(MissingManual(edition.name, sentence, problem.is_absent, is_failure))
        return sorted(explained, key=lambda one: (not one.is_failure, one.is_absent))


def _barred(settings: Settings) -> Problem:
    if settings.offline:
        return Problem(message("It has not been downloaded, and offline mode is on."), 0)
    return Problem(message("It has not been downloaded, and downloadGuides is off."), 0)


def _key(wanted: Wanted, settings: Settings) -> object:
    """A change of the settings that could mend a failure forgets it."""
    network = settings.endpoints, settings.github_token, settings.proxy, settings.ca_file
    return str(wanted.path), wanted.on_disk, network if wanted.is_downloadable else None

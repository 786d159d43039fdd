"""How many of a project's packages use each name. Nothing but their own sources says what is popular."""

from collections import Counter
from functools import lru_cache

from lsp_search.installed.names import short_name
from lsp_search.installed.store.layout import EntryFeatures
from lsp_search.installed.store.shard import Shard

MAX_VOTERS = 60


@lru_cache(maxsize=2)
def tally(shards: frozenset[Shard]) -> Counter[str]:
    votes: Counter[str] = Counter()
    for shard in sorted(shards, key=lambda shard: (-shard.header.size, shard.path))[:MAX_VOTERS]:
        votes.update(shard.borrowed())
    return votes


def users(features: EntryFeatures, votes: Counter[str]) -> float:
    by_import = max(votes.get(name, 0) for name in (features.name, *features.aliases))
    if features.kind == "method":
        return by_import + features.share * votes.get(f".{short_name(features.name)}", 0)
    return by_import + bool(features.uses)

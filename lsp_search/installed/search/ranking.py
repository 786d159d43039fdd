"""Puts the entries of the indexed packages in order for a question."""

from collections.abc import Sequence

from lsp_search.common.hits import Hit
from lsp_search.context.stack import Stack
from lsp_search.installed.search import weights
from lsp_search.installed.search.asked import read_question
from lsp_search.installed.search.candidates import Matches
from lsp_search.installed.search.errors import raised
from lsp_search.installed.search.found import Ranked, to_hit
from lsp_search.installed.search.signals import Signals
from lsp_search.installed.store.shard import Shard
from lsp_search.query.question import Rewrite


def find(
    rewrite: Rewrite, stack: Stack, shards: Sequence[Shard], limit: int, similar: object = None
) -> list[Hit]:
    text = rewrite.local
    asked = read_question(text, stack, shards)
    matches = Matches(asked, shards)
    signals = Signals(asked, matches)
    scored = [
        (sum(weights.WORDS.get(k, 0) * v for k, v in signals.of(c).items()), c) for c in matches.best({})
    ]
    scored.sort(key=lambda pair: -pair[0])
    ranked = raised(text, shards) + [
        Ranked(c.shard.package, c.shard.entry(c.id), 0.5) for _, c in scored[:limit]
    ]
    return [to_hit(r, asked.terms) for r in ranked[:limit]]

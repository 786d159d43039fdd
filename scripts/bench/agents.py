"""How often one MCP `search` of 2,000 tokens holds the answer, with no web source, and how fast it is."""

import asyncio
import time

from scripts.bench import guides_corpus as corpus
from scripts.bench.report import figure, p95
from tests.support.agent import agent

MAX_TOKENS = 2000


async def measure(model):
    rows = corpus.rows()
    held, admitted, times, longest = [], [], [], 0
    with corpus.archives() as (_, settings):
        async with agent(corpus.HOME, corpus.PROJECT, settings | {"model": model}) as client:
            for row in [*rows[:: len(rows) // 10], *rows]:  # the first few warm it up
                path = corpus.PROJECT / "asked" / f"{row['library']}{corpus.path_of(row).suffix}"
                path.parent.mkdir(exist_ok=True)
                path.write_text(row["buffer"], encoding="utf-8")
                started = time.perf_counter()
                result = await client.call_tool("search", {"query": row["question"], "path": str(path)})
                times.append((time.perf_counter() - started) * 1000)
                text = result.content[0].text
                longest = max(longest, len(text))
                held.append(_anywhere(text, row))
                admitted.append(text.startswith("No good match"))
    scored = list(zip(rows, held[-len(rows) :], admitted[-len(rows) :], strict=True))
    answerable, unanswerable = (
        [s for s in scored if bool(s[0]["answer"]) == wanted] for wanted in (True, False)
    )
    name = "with the model" if model != "off" else "no model"
    figure(
        f"{name}: the answer is in one call", sum(s[1] for s in answerable) / len(answerable), at_least=0.78
    )
    figure(
        f"{name}: no good match, when there is no answer", sum(s[2] for s in unanswerable) / len(unanswerable)
    )
    figure(f"{name}: no good match, when there is one", sum(s[2] for s in answerable) / len(answerable))
    figure(f"{name}: the longest reply, in tokens of 4 characters", longest / 4, at_most=MAX_TOKENS)
    figure(f"{name}: a warm call, p95", p95(times[-len(rows) :]), "ms", at_most=100)


def _anywhere(text, row):
    """The scorer reads only the start of a text, and an agent reads all of it."""
    return any(corpus.answers(text[start:], row) for start in range(0, len(text), 500))


def main():
    if not corpus.GUIDES.exists():
        print("skipped: set LSP_SEARCH_DATA")
        return
    for model in dict.fromkeys(("off", corpus.MODEL)):
        with corpus.indexed(model):
            pass
        asyncio.run(measure(model))


if __name__ == "__main__":
    main()

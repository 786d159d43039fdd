"""Errors through `lspSearch.search`: what leaks, what is kept, and how long a 5 MB log takes."""

import statistics
from functools import partial

from lsp_search.common.settings import LOCAL_SOURCES, SOURCE_NAMES
from scripts.bench import guides_corpus
from scripts.bench.harness import median_ms, ms, scratch
from scripts.bench.report import figure, p95
from tests.query.asking import ask, every_byte, occurring, own_cases, project_case, shared_cases
from tests.support import engines
from tests.support.client import Client
from tests.support.loopback import LoopbackServer
from tests.support.needs import DATA

TARGETS = {"errors/errors.jsonl": 0.95, "errors/tools.jsonl": 0.9, "guides/fixes.jsonl": 0.95}
LOG_BYTES = 5 * 2**20
ERROR = "\nsrc/app.ts(4,9): error TS2322: Type 'string' is not assignable to type 'number'.\n"
LOGS = {
    "a quiet log": "2027-01-02T10:00:00.000Z \x1b[32mINFO\x1b[0m GET /api/orders/{n} 200 from 10.0.0.7\n",
    "an error on every line": "src/m{n}.c:3:1: error: 'x{n}' undeclared (first use in this function)\n",
    "tracebacks": 'Traceback (most recent call last):\n  File "/a/{n}.py", line 1\n    f()\nKeyError: {n}\n',
    "Chinese": "[信息] 正在编译 D:\\项目\\模块{n}.cpp，请稍候\n",
    "one line": '{{"id":{n},"token":"a{n}","path":"/a/b"}},',
}


def main():
    sets = {"own cases (tuned on)": (own_cases(), 0.95)}
    for name, target in TARGETS.items():
        if (DATA / name).exists():
            sets[f"{name} (tuned on)"] = (shared_cases(DATA / name), target)
    with scratch() as home, LoopbackServer() as web:
        engines.serve(web, engines.rows_about("error"))
        sources = [name for name in SOURCE_NAMES if name not in LOCAL_SOURCES]
        with Client(home, {"endpoints": web.endpoints, "sources": sources}) as client:
            for name, (cases, target) in sets.items():
                quality(name, cases, target, client, web)
            for name, line in LOGS.items():
                speed(name, log_of(line, LOG_BYTES), client)
    line = LOGS["an error on every line"]
    small, large = (log_of(line, size) for size in (LOG_BYTES // 10, LOG_BYTES))
    growth = ms(lambda: ask(large, kind="error")) / median_ms(lambda: ask(small, kind="error"), 3)
    figure("ten times the log costs", growth, "x", at_most=10)


def quality(name, cases, target, client, web):
    leaks, kept, lengths, times = 0, 0, [], []
    seen = len(web.requests)
    client.command("search", error="TypeError", fresh=True)
    constant = " ".join(map(every_byte, web.requests[seen:]))  # `gate` is in the header `navigate`
    with scratch() as folder:
        for number, case in enumerate(cases):
            seen, asked = len(web.requests), arguments_for(case, folder / str(number))
            query = client.command("search", fresh=True, **asked)["sentQuery"] or ""
            outgoing = " ".join(map(every_byte, web.requests[seen:]))
            telling = set(case["must_drop"]) - set(occurring(case["must_drop"], constant))
            leaks += bool(occurring(case["must_drop"], query) or occurring(telling, outgoing))
            kept += len(occurring(case["must_keep"], query))
            lengths.append(len(query.split()))
            times.append(ms(partial(client.command, "rewrite", **asked)))
    figure(f"{name}: cases with a leak, of {len(cases)}", leaks, at_most=0)
    figure(f"{name}: must_keep kept", kept / sum(len(case["must_keep"]) for case in cases), at_least=target)
    figure(f"{name}: words in a query, median", statistics.median(lengths))
    figure(f"{name}: rewrite, warm, p95", p95(times), "ms")


def arguments_for(case, root):
    """A case with files gets a project that has them, and none is opened."""
    if "files" not in case:
        return {"error": case["text"]}
    guides_corpus.install()
    return {"error": project_case(case, root, guides_corpus.PROJECT)[0], "uri": root.as_uri()}


def speed(name, log, client):
    elapsed = median_ms(lambda: client.command("rewrite", error=log), 5)
    figure(f"5 MB log, {name}: rewrite over LSP", elapsed, "ms", at_most=200)


def log_of(line, size):
    half = "".join(line.format(n=n) for n in range(size // 2 // len(line.format(n=10_000).encode())))
    return half + ERROR + half


if __name__ == "__main__":
    main()

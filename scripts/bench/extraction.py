"""Main-content extraction: word F1, code blocks, decoding, CPU and hard pages, beside trafilatura.

Our quality figures come from `lspSearch.fetch` on a real server, which reads each page from a loopback site.
It needs the `bench` extra.
"""

import contextlib
import gzip
import json
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import trafilatura
from selectolax.lexbor import LexborHTMLParser

from lsp_search.pages.html.extract import extract
from scripts.bench.report import figure
from tests.pages.hard_pages import HARD_PAGES
from tests.support.client import Client, RequestError
from tests.support.loopback import LoopbackServer, Reply
from tests.support.needs import DATA

TARGETS = {"forum": 0.88, "cjk": 0.86}
_LINK_TARGET = r"\((?:[^()\n]|\([^()\n]*\))*\)"
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_GUTTER = re.compile(r" *1(?:\n|\D.*\n *2)")
_CONTROL = re.compile("[\x80-\x9f]")


def load(name):
    pages = [json.loads(line) for line in (DATA / "pages" / name).read_bytes().splitlines()]
    return [page | {"body": gzip.decompress((DATA / "pages" / page["file"]).read_bytes())} for page in pages]


def words(text):
    text = re.sub(rf"!\[[^\]\n]*\]{_LINK_TARGET}", " ", text)
    text = re.sub(rf"\]{_LINK_TARGET}", "]", text)
    text = re.sub(r"(?m)^[ \t>]*(?:`{3,}|~{3,})[\w+#.-]*[ \t]*$", "", text)
    return Counter(re.findall(rf"[{_CJK}]|[^\W_{_CJK}]+", text.lower()))


def word_f1(output, truth):
    found, wanted = words(output), words(truth)
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def code_lines(text):
    lines = text.replace("\xa0", " ").replace("\u200b", "").split("\n")
    return [line.rstrip() for line in lines if line.replace(">", "").strip()]


def is_intact(block, output_lines):
    wanted = code_lines(block)
    for at, line in enumerate(output_lines):
        prefix = line.removesuffix(wanted[0])
        is_start = line.endswith(wanted[0]) and not prefix.strip(" \t>")
        if is_start and output_lines[at : at + len(wanted)] == [prefix + own for own in wanted]:
            return True
    return False


def report_quality(name, pages, outputs, *, ours):
    scores = [word_f1(output, page["text"]) for page, output in zip(pages, outputs, strict=True)]
    figure(f"word F1, {name}", statistics.mean(scores), at_least=0.92 if ours else None)
    for kind in sorted({page["type"] for page in pages}):
        own = [score for page, score in zip(pages, scores, strict=True) if page["type"] == kind]
        figure(f"  {kind}", statistics.mean(own), at_least=TARGETS.get(kind) if ours else None)
    blocks = [
        (block, is_intact(block, lines))
        for page, lines in zip(pages, map(code_lines, outputs), strict=True)
        for block in page["code"]
    ]
    share = 100 * statistics.mean(intact for _, intact in blocks)
    figure("  code blocks intact", share, "%", at_least=99 if ours else None)
    # Some reference blocks hold line numbers or control characters, both of which we drop on purpose.
    clean = [intact for block, intact in blocks if not _GUTTER.match(block) and not _CONTROL.search(block)]
    figure(
        f"  of the {len(clean)} with no line numbers or control characters", 100 * statistics.mean(clean), "%"
    )
    return statistics.mean(scores)


def fetch(client, web, body, content_type):
    path = f"/{len(web.routes)}/"
    web.routes[path] = Reply(body, headers={"Content-Type": content_type})
    return client.command("fetch", url=web.url + path)


def fetched_content(client, web, page):
    try:
        return fetch(client, web, page["body"], f"text/html; charset={page['charset']}")["content"]
    except RequestError:
        return ""


def report_decoding(client, web):
    """With no charset in the header. A phrase that is outside the main content cannot be looked for."""
    pages = load("encodings.jsonl")
    right = 0
    for page in pages:
        undeclared = fetch(client, web, page["body"], "text/html")
        known = fetch(
            client, web, page["body"].decode(page["charset"], "replace").encode(), "text/html; charset=utf-8"
        )
        right += (
            words(undeclared["content"]) == words(known["content"]) and undeclared["title"] == known["title"]
        )
    figure("legacy pages decoded as with the right codec", right, at_least=len(pages))


def report_hard_pages(client, web):
    for name, (content_type, build) in HARD_PAGES.items():
        body, began = build().encode(), time.perf_counter()
        outcome = "refused"
        with contextlib.suppress(RequestError):
            fetch(client, web, body, content_type)
            outcome = "read"
        figure(f"{name} ({outcome})", time.perf_counter() - began, "s", at_most=1)


def bare_parse(text, _url):
    tree = LexborHTMLParser(text)
    tree.strip_tags(["script", "style"])
    return tree.text()


def with_trafilatura(text, url):
    return trafilatura.extract(text, url=url, output_format="markdown") or ""


def report_cpu(pages):
    extractors = {"a bare parse": bare_parse, "lsp-search": extract, "trafilatura": with_trafilatura}
    totals = Counter()
    for page in pages:
        text = page["body"].decode(page["charset"], "replace")
        runs = {name: [] for name in extractors}
        for _ in range(3):
            for name, extractor in extractors.items():
                began = time.process_time()
                extractor(text, page["url"])
                runs[name].append(time.process_time() - began)
        totals.update({name: min(times) for name, times in runs.items()})
    for name, total in totals.items():
        figure(f"CPU per page, {name}", 1000 * total / len(pages), "ms")
    figure("CPU over a bare parse, lsp-search", totals["lsp-search"] / totals["a bare parse"], "x", at_most=5)
    figure("CPU over a bare parse, trafilatura", totals["trafilatura"] / totals["a bare parse"], "x")


def main():
    pages = load("truth.jsonl")
    with tempfile.TemporaryDirectory() as home, LoopbackServer() as web:
        settings = {"endpoints": web.endpoints, "allowHosts": ["127.0.0.1"]}
        with Client(Path(home), settings) as client:
            outputs = [fetched_content(client, web, page) for page in pages]
            ours = report_quality("lsp-search", pages, outputs, ours=True)
            report_decoding(client, web)
            report_hard_pages(client, web)
    outputs = [with_trafilatura(page["body"].decode(page["charset"], "replace"), None) for page in pages]
    figure(
        "word F1 above trafilatura",
        ours - report_quality("trafilatura", pages, outputs, ours=False),
        at_least=0.05,
    )
    report_cpu(pages)


if __name__ == "__main__":
    main()

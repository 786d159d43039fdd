"""Summaries: ROUGE on TechSumBench, F1 on SOSum and CPU, beside sumy's TextRank and LexRank.

Our figures come from `lspSearch.summarize` on a real server, which reads each thread from a loopback site.
It needs the `bench` extra.
"""

import gzip
import html
import json
import re
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from nltk.stem import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from lsp_search.pages.convert import from_reply
from lsp_search.pages.summary import summarize_here
from scripts.bench.report import figure
from tests.support.client import Client
from tests.support.loopback import LoopbackServer, Reply
from tests.support.needs import DATA

ROUGE = RougeScorer(["rouge2"], use_stemmer=True)


def load(name):
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def as_html(sentences, per_paragraph):
    """The sets keep no paragraphs. Joining sentences also runs list items and captions into the next."""
    marked = [re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(sentence)) for sentence in sentences]
    starts = range(0, len(marked), per_paragraph)
    return "".join(f"<p>{' '.join(marked[start : start + per_paragraph])}</p>" for start in starts)


def qa_page(query, answers):
    posts = "".join(
        '<div itemprop="suggestedAnswer" itemscope itemtype="https://schema.org/Answer">'
        f'<meta itemprop="upvoteCount" content="{answer.get("votes") or 0}">'
        f'<div itemprop="text">{as_html(answer["sentences"], 1)}</div></div>'
        for answer in answers
    )
    return f"<title>{html.escape(query)}</title><h1>{html.escape(query)}</h1>{posts}"


def through_page(client, web, query, answers):
    path = f"/thread/{len(web.routes)}/"
    web.routes[path] = Reply(qa_page(query, answers))
    return client.command("summarize", url=web.url + path, query=query)


def through_api(client, web, query, answers, per_paragraph=1):
    number = len(web.routes)
    items = [
        {
            "answer_id": at,
            "score": answer.get("votes") or 0,
            "body": as_html(answer["sentences"], per_paragraph),
        }
        for at, answer in enumerate(answers, 1)
    ]
    path = f"/stackexchange/questions/{number}"
    web.routes[path] = Reply({"items": [{"title": html.escape(query)}]})
    web.routes[f"{path}/answers"] = Reply({"items": items})
    return client.command("summarize", url=f"https://stackoverflow.com/q/{number}", query=query)


def our_method(route, client, web):
    def choose(query, answers, count):
        if not any(answer["sentences"] for answer in answers):
            return []
        return [point["text"] for point in route(client, web, query, answers)["keyPoints"][:count]]

    return choose


class Words:
    def to_words(self, text):
        return re.findall("[a-z0-9]+", text.lower())


def sumy_method(kind):
    summarizer = kind(PorterStemmer().stem)
    summarizer.stop_words = get_stop_words("english")

    def choose(_query, answers, count):
        paragraphs = [Paragraph([Sentence(s, Words()) for s in answer["sentences"]]) for answer in answers]
        return [str(sentence) for sentence in summarizer(ObjectDocumentModel(paragraphs), count)]

    return choose


def lead(_query, answers, count):
    return [sentence for answer in answers for sentence in answer["sentences"]][:count]


def letters(text):
    return re.sub(r"[\W_]", "", text.lower())


def rouge_2(choose, cases):
    scores = []
    for case in cases:
        source = letters("".join(sentence for answer in case["answers"] for sentence in answer["sentences"]))
        chosen = sorted(
            choose(case["query"], case["answers"], 5), key=lambda text: source.find(letters(text))
        )
        each = [ROUGE.score("\n".join(wanted), "\n".join(chosen))["rouge2"] for wanted in case["references"]]
        scores.append(statistics.mean(score.fmeasure for score in each))
    return statistics.mean(scores)


def index_of(point, sentences):
    """The sentence that a point is, is part of, or else begins with."""
    own, known = letters(point), [letters(sentence) for sentence in sentences]
    for matches in (str.__eq__, str.__contains__, lambda sentence, text: text.startswith(sentence)):
        for at, sentence in enumerate(known):
            if sentence and matches(sentence, own):
                return at
    return -1


def sentence_f1(choose, cases):
    right = chosen = wanted = 0
    for case in cases:
        for answer in case["answers"]:
            found = {index_of(point, answer["sentences"]) for point in choose(case["query"], [answer], 3)}
            right += len(found.intersection(answer["summary"]))
            chosen += len(found)
            wanted += len(answer["summary"])
    return 2 * right / (chosen + wanted)


def cpu_of_three_pages():
    """Decoding, extraction and the summary, for each three of the real pages."""
    pages = load("pages/truth.jsonl")
    times = []
    for start in range(0, len(pages) - 2, 3):
        three = [
            (gzip.decompress((DATA / "pages" / p["file"]).read_bytes()), p) for p in pages[start : start + 3]
        ]
        runs = []
        for _ in range(3):
            began = time.process_time()
            read = [
                from_reply(body, f"text/html; charset={page['charset']}", page["url"]) for body, page in three
            ]
            summarize_here(read, read[0].title)
            runs.append(time.process_time() - began)
        times.append(min(runs) * 1000)
    figure("summary of three pages, with extraction: CPU, mean", statistics.mean(times), "ms", at_most=60)
    figure("summary of three pages, with extraction: CPU, worst", max(times), "ms")


def main():
    threads, answers = load("summaries/techsumbench.jsonl"), load("summaries/sosum.jsonl")
    with tempfile.TemporaryDirectory() as home, LoopbackServer() as web:
        settings = {"endpoints": web.endpoints, "allowHosts": ["127.0.0.1"]}
        with Client(Path(home), settings) as client:
            for name, route in (("as a Q&A page", through_page), ("as API replies", through_api)):
                choose = our_method(route, client, web)
                figure(f"TechSumBench ROUGE-2, {name}", rouge_2(choose, threads), at_least=0.41)
                figure(f"SOSum F1, {name}", sentence_f1(choose, answers), at_least=0.54)
            choose = our_method(partial(through_api, per_paragraph=3), client, web)
            figure("TechSumBench ROUGE-2, API, three sentences run together", rouge_2(choose, threads))
            figure("SOSum F1, API, three sentences run together", sentence_f1(choose, answers))
    peers = {
        "sumy TextRank": sumy_method(TextRankSummarizer),
        "sumy LexRank": sumy_method(LexRankSummarizer),
        "the first sentences": lead,
    }
    for name, choose in peers.items():
        figure(f"TechSumBench ROUGE-2, {name}", rouge_2(choose, threads))
        figure(f"SOSum F1, {name}", sentence_f1(choose, answers))
    cpu_of_three_pages()


if __name__ == "__main__":
    main()

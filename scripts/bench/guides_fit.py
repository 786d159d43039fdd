"""Fits lsp_search/passages/weights.py to the questions of the guides data.

    python -m scripts.bench.guides_fit [--write]

The figures are cross-validated: each library's questions are ranked with weights fitted on the others.
"""

import pprint
import subprocess
import sys
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.guides.search import ranking, vectors
from lsp_search.guides.search.candidates import measure
from lsp_search.guides.search.model import Target
from lsp_search.guides.store import Manual
from lsp_search.passages import weights
from lsp_search.passages.chunks import with_subsections
from lsp_search.passages.cutting import PASSAGE_CHARACTERS, excerpt
from lsp_search.passages.names import without_names
from lsp_search.passages.page import page_signals, page_spans
from lsp_search.passages.signals import weigh
from lsp_search.ranking.local import WEAK
from lsp_search.ranking.scoring import LEADING_STRENGTH
from lsp_search.semantic.model import DEFAULT_MODEL, Model, fingerprint
from scripts.bench.guides_corpus import HOME, MODEL, answers, indexed, rows
from scripts.bench.report import figure

CACHE = HOME / "cache" / "lsp-search"
NOT_FOR_ORDER = {"unknown"}  # the same for every chunk
SHRINKAGE = 0.05
UNANSWERABLE_WEIGHT = 2  # users ask more of these than the data has


class Case(NamedTuple):
    row: dict
    signals: dict
    right: np.ndarray  # whether the page, opened at each candidate, answers
    chunks: list = ()  # as ranking.ScoredChunk


@cache
def manual_of(library):
    paths = CACHE.glob(f"guides/*-{library}/*.manual")
    manual = Manual(max(paths, key=lambda path: path.stat().st_mtime))
    manual.page_at = cache(manual.page_at)
    return manual


def opens_at_answer(row, lines, line):
    return answers("\n".join(lines[line : line + 200])[:8000], row)


@cache
def opening(manual, chunk):
    """The lines of its page, and where that opens."""
    page, number = manual.place_of(manual.index.section[chunk])
    lines = lines_of(manual, manual.paths[page])
    return lines, opening_line(lines, manual.page_at(page).sections, number, manual.index, chunk)


def opening_line(lines, spans, number, index, chunk):
    within, focus = with_subsections(spans, number), index.lines_of(chunk, spans[number])
    if sum(map(len, lines[within.start : focus.stop])) < PASSAGE_CHARACTERS - 200:  # spares the parsing
        return within.start
    return excerpt(lines, within, focus, ()).line


@cache
def lines_of(manual, path):
    return manual.page(path).markdown.split("\n")


def manual_case(row, model):
    manual = manual_of(row["library"])
    target = Target(manual.path, row["library"], None)
    text = target.without_name(row["question"])
    cosines = model and vectors.cosines(manual, model, text)
    found = measure(manual, text, cosines)
    right = [bool(row["answer"]) and opens_at_answer(row, *opening(manual, chunk)) for chunk in found.chunks]
    chunks = [ranking.ScoredChunk(0, target, manual, chunk, found.terms) for chunk in found.chunks]
    return Case(row, found.signals, np.array(right, bool), chunks)


def page_cases(row, model):
    """The first page that the row names."""
    for path in [where.partition("#")[0] for where in row["where"]][:1]:
        if page := manual_of(row["library"]).page(path):
            document = ParsedMarkdown(page.markdown)
            spans = page_spans(document, set(page.anchors.values()))
            question = without_names(row["question"], (row["library"],))
            index, chunks, signals = page_signals(document, spans, question, model)
            lines = (opening_line(document.lines, spans, index.section[one], index, one) for one in chunks)
            right = np.array([opens_at_answer(row, document.lines, line) for line in lines], bool)
            yield Case(row, signals, right)


def fit_order(cases):
    """The weights under which the right candidates of each case get most of its softmax."""
    names = [name for name in cases[0].signals if name not in NOT_FOR_ORDER]
    cases = [case for case in cases if case.right.any()]
    table = np.concatenate([np.stack([case.signals[name] for name in names], axis=1) for case in cases])
    right, sizes = np.concatenate([case.right for case in cases]), [len(case.right) for case in cases]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(vector):
        scores = table @ vector
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts) + 1e-30
        slope = table.T @ (odds / np.repeat(total, sizes) - odds * right / np.repeat(good, sizes))
        return np.log(total / good).sum() + SHRINKAGE * vector @ vector, slope + 2 * SHRINKAGE * vector

    return rounded(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x)


def fit_strength(cases, order):
    """A logistic regression over each case's first candidates, those of unanswerable questions too."""
    tables, right, counts, cases = [], [], [], [case for case in cases if case.chunks]
    floor = round(float(np.percentile([np.logaddexp.reduce(weigh(order, c.signals)) for c in cases], 20)), 2)
    for case in cases:
        scores = weigh(order, case.signals)
        signals, best = ranking.confidence(scores, case.signals, floor), np.argsort(-scores)[:3]
        tables.append(np.stack([np.broadcast_to(one, len(scores))[best] for one in signals.values()], axis=1))
        right += [*case.right[best]]
        counts += [1 if case.row["answer"] else UNANSWERABLE_WEIGHT] * len(best)
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    fitted.fit(np.concatenate(tables), right, counts)
    return rounded(signals, fitted.coef_[0]), floor


def rounded(names, values):
    return {
        name: round(float(value), 3) for name, value in zip(names, values, strict=True) if abs(value) >= 0.01
    }


def folds(cases):
    for library in sorted({case.row["library"] for case in cases}):
        yield tuple([c for c in cases if (c.row["library"] == library) == is_own] for is_own in (False, True))


def cross_validated(cases, limit=12):
    """Each row with its matches."""
    for others, own in folds(cases):
        order = fit_order(others)
        strength, floor = fit_strength(others, order)
        for case in own:
            if not case.chunks:
                yield case.row, []
                continue
            odds = weigh(strength, ranking.confidence(weigh(order, case.signals), case.signals, floor))
            found = [
                case.chunks[at]._replace(strength=1 / (1 + np.exp(-odds[at]))) for at in np.argsort(-odds)
            ]
            yield case.row, list(islice(ranking.matches(found), limit))


def is_right(row, match):
    return opens_at_answer(row, lines_of(manual_of(row["library"]), match.path), match.line)


def report_manuals(label, cases):
    found = list(cross_validated(cases, 3))
    answerable = [(row, matches) for row, matches in found if row["answer"]]
    for top in (1, 3):
        share = mean(any(is_right(row, match) for match in matches[:top]) for row, matches in answerable)
        figure(f"{label}: answer in the top {top}", share)
    leads = [
        (row, first) for row, matches in found for first in matches[:1] if first.strength >= LEADING_STRENGTH
    ]
    good = [answers(first.passage, row) for row, first in leads if row["answer"]]
    figure(f"{label}: answerable questions that get a passage", len(good) / len(answerable))
    figure(f"{label}: passages that answer", mean(good))
    stray = (len(leads) - len(good)) / (len(found) - len(answerable))
    figure(f"{label}: unanswerable questions that get one", stray)
    for kind, has_answer in {"unanswerable": False, "answerable": True}.items():
        own = [matches for row, matches in found if bool(row["answer"]) == has_answer]
        figure(f"{label}: no good match, {kind}", np.mean([not one or one[0].strength < WEAK for one in own]))


def report_pages(label, cases, model):
    """A single page is ranked with the manuals' weights."""
    opened = []
    for others, own in folds(cases):
        order = fit_order(others)
        for page in (page for case in own for page in page_cases(case.row, model)):
            opened.append(bool(page.right.any() and page.right[weigh(order, page.signals).argmax()]))
    figure(f"{label}: the right page opens at the answer", mean(opened))


def fit():
    name = DEFAULT_MODEL if MODEL == "auto" else MODEL
    folder = str(Path(name) if Path(name).is_absolute() else CACHE / "models" / name.replace("/", "--"))
    tables = {}
    for label, suffix, model in (
        ("no model", "", None),
        ("model", "_WITH_MODEL", Model(folder, fingerprint(folder))),
    ):
        cases = [manual_case(row, model) for row in rows()]
        report_manuals(f"cross-validated, {label}, manuals alone", cases)
        tables[f"ORDER{suffix}"] = order = fit_order(cases)
        tables[f"STRENGTH{suffix}"], tables[f"FLOOR{suffix}"] = fit_strength(cases, order)
        weights.ORDER = tables["ORDER"]  # it chooses the chunks of a page that the model reads
        report_pages(f"cross-validated, {label}", cases, model)
    return tables


def write(tables):
    lines = [
        '"""How much each signal counts. `python -m scripts.bench.guides_fit --write` writes this."""',
        "",
    ]
    lines += [f"{name} = {table!r}" for name, table in tables.items()]
    Path(weights.__file__).write_text("\n".join(lines), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", weights.__file__], check=True)


if __name__ == "__main__":
    with indexed(MODEL):
        pass
    (write if "--write" in sys.argv else pprint.pp)(fit())

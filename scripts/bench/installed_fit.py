"""Fits the tables of lsp_search/installed/search/weights.py, and prints how they do under cross-validation.

It takes the API-finding set, installed_questions.tsv, and the half of ecosystems.toml that is open to tuning.
The strength also sees questions that mostly need a manual, so that it knows when no docstring answers.
HOME is a scratch folder; giving the same one again spares the indexing.
"""

import argparse
import asyncio
import os
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from lsp_search.common.folders import cache_folder
from lsp_search.common.settings import Settings
from lsp_search.common.worker import Worker
from lsp_search.context.session import Session
from lsp_search.installed.search import vectors, weights
from lsp_search.installed.search.parsed_query import parse_query, without_language
from lsp_search.installed.search.ranking import in_order, score_candidates
from lsp_search.installed.source import InstalledSource
from lsp_search.installed.store.selection import PackageSelector
from lsp_search.installed.store.shard_store import ShardStore
from lsp_search.query.question import Question
from lsp_search.query.rewrite import rewrite
from lsp_search.semantic.model import usable
from lsp_search.sources.base import LocalContext
from scripts.bench import installed_cases as cases
from scripts.bench import installed_packages
from scripts.bench.installed_packages import BenchProject
from scripts.bench.report import figure
from tests.support.home import isolated_variables
from tests.support.needs import ROOT

FOLDS = 4
SHRINKAGE = 0.003
SMALL_SET_WEIGHT = 0.9  # of a question outside the API-finding set; most are asked twice
CALIBRATED_HITS = 3  # of each question


class Sample(NamedTuple):
    case: cases.Case
    candidates: list
    right: np.ndarray


def suites(home):
    """Each project with its Python environment and its cases."""
    yield BenchProject(home / "main.py", "python"), str(cases.ENVIRONMENT), cases.api_finding()
    yield BenchProject(ROOT / "main.py", "python"), None, cases.own_environment()
    for name in cases.TOPICS:
        if project := installed_packages.project(name):
            tuning = cases.questions_on(name)[::2]
            tuning = [c._replace(number=c.number // 2) for c in tuning + cases.naming_the_library(tuning)]
            yield project, None, tuning + cases.questions_for_manuals(project.language)


def is_right(case, candidate):
    if case.passage_test:
        entry = candidate.shard.entry(candidate.id)
        return case.passage_test(f"{entry.name} {entry.signature} {entry.doc}")
    return case.is_answered_by(candidate.features.name)


async def collect(home, model_name):
    os.environ |= isolated_variables(home)
    source, store, samples = InstalledSource(Worker()), ShardStore(cache_folder() / "installed"), []
    for project, environment, questions in suites(home):
        os.environ |= project.variables
        settings, session = (
            Settings(offline=True, python_environment=environment, model=model_name),
            Session(),
        )
        model = usable(settings)
        for case in questions:
            session.open("file", project.file, project.language, case.buffer)
            stack = session.stack("file", project.file, None, settings)
            if case is questions[0]:
                await source.index(LocalContext(stack=stack, settings=settings))
            shards = store.use(PackageSelector(store).select(stack).packages, list)
            query = parse_query(rewrite(Question(text=case.question), stack, settings), stack, shards)
            paths = [shard.path for shard in shards]
            similar = vectors.compare(without_language(query.text), model, paths) if model else {}
            candidates = score_candidates(query, shards, similar)
            right = [is_right(case, candidate) for candidate, _ in candidates]
            samples.append(Sample(case._replace(passage_test=None), candidates, np.array(right, dtype=bool)))
            session.close("file")
    await source.close()
    return samples


def fit_ranking(samples, names):
    """Maximise the probability that a softmax over each question's candidates gives to its right answers."""
    samples = [sample for sample in samples if sample.right.any() and sample.case.answers]
    rows = np.array(
        [[signals[n] for n in names] for s in samples for _, signals in s.candidates], dtype=float
    )
    spread = rows.std(axis=0) + 0.05
    rows = (rows - rows.mean(axis=0)) / spread
    right = np.concatenate([sample.right for sample in samples])
    sizes = [len(sample.right) for sample in samples]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(samples)), sizes)
    care = np.array([1 if "imported" in sample.case.group else SMALL_SET_WEIGHT for sample in samples])
    care = care / care.sum()

    def loss(w):
        scores = rows @ w
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        total, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts) + 1e-300
        slope = rows.T @ ((odds / total[owner] - odds * right / wanted[owner]) * care[owner])
        return care @ np.log(total / wanted) + SHRINKAGE * w @ w, slope + 2 * SHRINKAGE * w

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True)}


def cross_validate(samples, names):
    """Each case with its first ten hits, by weights that were fitted without it: (is right, signals)."""
    for fold in range(FOLDS):
        fitted = weights.BY_HAND | fit_ranking([s for s in samples if s.case.number % FOLDS != fold], names)
        for case, candidates, right in samples:
            if case.number % FOLDS == fold:
                hits = in_order(candidates, fitted, 10)
                answers = {id(candidate) for candidate, _ in compress(candidates, right)}
                yield case, [(id(candidate) in answers, dict(signals)) for candidate, signals in hits]


def report_ranks(ranked):
    ranks = {}
    for case, hits in ranked:
        if case.answers:
            ranks.setdefault(case.group, []).append(
                next((n for n, hit in enumerate(hits, 1) if hit[0]), np.inf)
            )
    for group, found in ranks.items():
        figure(f"{group}: hit@5 of {len(found)}, cross-validated", np.mean(np.array(found) <= 5))
        figure(f"{group}: MRR@10, cross-validated", np.mean(1 / np.array(found)))


def fit_strength(ranked, names):
    """The chance that a hit is a labelled answer. It prints how often hits of each strength are."""
    hits = [hit for _, found in ranked for hit in found[:CALIBRATED_HITS]]
    rows, right = (
        np.array([[signals[name] for name in names] for _, signals in hits]),
        np.array([h[0] for h in hits]),
    )
    regression = LogisticRegression(fit_intercept=False, C=3, max_iter=1000).fit(rows, right)
    chances = regression.predict_proba(rows)[:, 1]
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        if (among := (low <= chances) & (chances < low + 0.2)).any():
            figure(
                f"strength {low:.1f} to {low + 0.2:.1f}: share right of {among.sum()}", right[among].mean()
            )
    return {name: round(float(weight), 2) for name, weight in zip(names, regression.coef_[0], strict=True)}


def fit():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("home", type=Path, metavar="HOME")
    parser.add_argument("--model", default="off", help="a model's folder, to fit the tables that use it")
    options = parser.parse_args()
    options.home.mkdir(exist_ok=True)
    samples = asyncio.run(collect(options.home.resolve(), options.model))
    ranking, strength = (
        (weights.WORDS_ALONE, weights.STRENGTH)
        if options.model == "off"
        else (weights.WITH_MODEL, weights.STRENGTH_WITH_MODEL)
    )
    names = [name for name in ranking if name not in weights.BY_HAND]
    ranked = list(cross_validate(samples, names))
    report_ranks(ranked)
    print("ranking:", fit_ranking(samples, names))
    print("strength:", fit_strength(ranked, list(strength)))


if __name__ == "__main__":
    fit()

"""Fits the tables of lsp_search/installed/search/weights.py, and prints how they do under cross-validation.

It takes the API-finding set, installed_questions.tsv, and the half of ecosystems.toml that is open to tuning.
HOME is a scratch folder; giving the same one again spares the indexing.
"""

import argparse
import asyncio
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from lsp_search.common.folders import cache_folder
from lsp_search.common.progress import silent
from lsp_search.common.settings import Settings
from lsp_search.common.worker import Worker
from lsp_search.context.session import Session
from lsp_search.installed.docs import InstalledDocs
from lsp_search.installed.search import vectors, weights
from lsp_search.installed.search.parsed_query import ParsedQuery, parse_query, without_language
from lsp_search.installed.search.ranking import in_order, score_candidates
from lsp_search.installed.search.strength import strength
from lsp_search.installed.store.shard_store import ShardStore
from lsp_search.query.question import Question
from lsp_search.query.rewrite import rewrite
from lsp_search.semantic.model import fingerprint
from scripts.bench import ecosystems
from scripts.bench.installed_cases import ENVIRONMENT, Case, api_finding, own_environment
from scripts.bench.report import figure
from tests.support.home import isolated_variables
from tests.support.needs import ROOT

FOLDS = 4
SHRINKAGE = 0.003
SMALL_SET_WEIGHT = 2.5  # so that the largest set's tastes do not rule


class Sample(NamedTuple):
    case: Case
    query: ParsedQuery
    candidates: list
    right: np.ndarray


def projects(home):
    """Each project's file, language, Python environment and cases."""
    yield home / "main.py", "python", str(ENVIRONMENT), api_finding()
    yield ROOT / "main.py", "python", None, own_environment()
    layouts = {"npm": ecosystems.npm_project, "cargo": ecosystems.cargo_project, "go": ecosystems.go_project}
    for name, lay_out in layouts.items() if Path(ecosystems.FOLDER).is_dir() else ():
        topics = ecosystems.QUESTIONS[name].values()
        query = [(q, topic["buffer"] + "\n", a) for topic in topics for q, a in topic["questions"].items()]
        cases = [
            Case("ecosystems", n, q, b, list(map(ecosystems.api_of, a)))
            for n, (q, b, a) in enumerate(query[::2])
        ]
        shutil.rmtree(home / name, ignore_errors=True)
        (home / name).mkdir()
        os.environ |= {"CARGO_HOME": str(home / name / "cargo"), "GOMODCACHE": str(home / name / "modules")}
        yield *lay_out(Path(ecosystems.FOLDER).resolve(), home / name), None, cases


async def collect(home, model):
    os.environ |= isolated_variables(home)
    docs, store, samples = InstalledDocs(Worker()), ShardStore(cache_folder() / "installed"), []
    for path, language, environment, cases in projects(home):
        settings, session = Settings(offline=True, python_environment=environment, model=model), Session()
        for case in cases:
            session.open("file", path, language, case.buffer)
            stack = session.stack("file", path, None, settings)
            await docs.index(stack, settings, everything=True, progress=silent)
            shards = store.use(store.selection(stack).packages, list)
            query = parse_query(rewrite(Question(text=case.question), stack, settings), stack, shards)
            paths = [shard.path for shard in shards]
            similar = (
                vectors.compare(without_language(query.text), model, fingerprint(model), paths)
                if model
                else {}
            )
            candidates = score_candidates(query, shards, similar)
            samples.append(
                Sample(
                    case, query, candidates, np.array([is_right(case, c) for c, _ in candidates], dtype=bool)
                )
            )
            session.close("file")
    await docs.close()
    return samples


def is_right(case, candidate):
    name = candidate.features.name
    return case.is_answered_by(ecosystems.api_of(name) if case.group == "ecosystems" else name)


def fit_ranking(samples, names):
    """Maximise the probability that a softmax over each question's candidates gives to its right answers."""
    samples = [sample for sample in samples if sample.right.any()]
    rows = np.array(
        [[signals[name] for name in names] for s in samples for _, signals in s.candidates], dtype=float
    )
    spread = rows.std(axis=0) + 1e-6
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
    ranks = {}
    for fold in range(FOLDS):
        fitted = weights.BY_HAND | fit_ranking([s for s in samples if s.case.number % FOLDS != fold], names)
        for case, _, candidates, _ in samples:
            if case.number % FOLDS == fold and case.answers:
                right = [is_right(case, candidate) for candidate, _ in in_order(candidates, fitted, 10)]
                ranks.setdefault(case.group, []).append(right.index(True) + 1 if any(right) else np.inf)
    return {group: np.array(found) for group, found in ranks.items()}


def fit_strength(samples, ranking, names):
    """Tell right answers from what an unanswerable question finds.

    The wrong ones count little, since many of them are right answers that the labels lack.
    """
    rows = [
        ([signals[name] for name in names], is_right(case, candidate), 0.1 if case.answers else 3)
        for case, _, candidates, _ in samples
        for candidate, signals in in_order(candidates, weights.BY_HAND | ranking, 3)
    ]
    care = [1 if right else weight for _, right, weight in rows]
    regression = LogisticRegression(fit_intercept=False, C=3)
    regression.fit([row[0] for row in rows], [row[1] for row in rows], sample_weight=care)
    return {name: round(float(weight), 2) for name, weight in zip(names, regression.coef_[0], strict=True)}


def report_strength(samples, ranking):
    """Of the first hit, with the tables as they are now."""
    firsts = {"right": [], "wrong": [], "off topic": []}
    for case, query, candidates, _ in samples:
        for candidate, signals in in_order(candidates, ranking, 1):
            kind = "right" if is_right(case, candidate) else "wrong" if case.answers else "off topic"
            firsts[kind].append(strength(query, candidate, signals))
    for kind, found in firsts.items():
        figure(f"first hit {kind}: median strength", np.median(found))
        figure(f"first hit {kind}: share above 0.4", np.mean(np.array(found) > 0.4))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("home", type=Path, metavar="HOME")
    parser.add_argument("--model", help="a model's folder, to fit the tables that use it")
    options = parser.parse_args()
    options.home.mkdir(exist_ok=True)
    samples = asyncio.run(collect(options.home.resolve(), options.model))
    names = [
        n for n in (weights.WITH_MODEL if options.model else weights.WORDS_ALONE) if n not in weights.BY_HAND
    ]
    for group, ranks in cross_validate(samples, names).items():
        figure(f"{group}: hit@5 of {len(ranks)}, cross-validated", np.mean(ranks <= 5))
        figure(f"{group}: MRR@10, cross-validated", np.mean(1 / ranks))
    ranking = fit_ranking(samples, names)
    print("ranking:", ranking)
    sure = weights.STRENGTH_WITH_MODEL if options.model else weights.STRENGTH
    print("strength:", fit_strength(samples, ranking, list(sure)))
    report_strength(samples, weights.WITH_MODEL if options.model else weights.WORDS_ALONE)


if __name__ == "__main__":
    main()

"""python -m scripts.wordlists.fit FOLDER: fit the weights of `query/prose.py` on the packages in FOLDER.

Each message of failure is a test: its own words must stay, and a word put into a placeholder must go. The
counts that judge a package's messages are those of the other packages.
"""

import random
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from lsp_search.query import lexicon
from lsp_search.query.prose import GRAMMAR, LEAST_ODDS, PARTICIPLE, signals, window
from lsp_search.query.spans import HOLE
from scripts.wordlists.company import sequences, summed, tokens_of
from scripts.wordlists.packages import Source, sources
from scripts.wordlists.reading import Reading, read

FOLDS = 4
MESSAGES_A_PACKAGE = 300
NAMES_FOR = {"quote": 3, "hole": 1}  # a placeholder with no quotes often stands for a type or a cause


def fit(readings: Mapping[Source, Reading]) -> None:
    chance, packages = random.Random(0), list(readings)
    counted = {source: sequences(reading.messages) for source, reading in readings.items()}
    words = [line.split()[0] for line in (lexicon.LISTS / "words.txt").read_text().splitlines()]
    # People name their things `cache` and `worker` more often than `walrus`.
    often = {word: round(lexicon.count(word, lexicon.ANY) ** 0.5) + 3 for word in words}
    names = [word for word in words for _ in range(often[word]) if _may_be_a_name(word, chance)]
    rows, labels = [], []
    for fold in range(FOLDS):
        held = packages[fold::FOLDS]
        counts = summed((source.name, counted[source]) for source in set(packages) - set(held))
        for source in held:
            for symbols, is_wording in _examples(readings[source].messages, names, chance):
                rows.append(signals(symbols, lambda *sequence, counts=counts: counts.get(sequence, 0)))
                labels.append(is_wording)
    table, truth = np.array([list(row.values()) for row in rows], float), np.array(labels)
    model = LogisticRegression(solver="newton-cholesky", fit_intercept=False).fit(table, truth)
    is_kept = model.decision_function(table) >= LEAST_ODDS
    print(dict(zip(rows[0], model.coef_[0].round(2).tolist(), strict=True)))
    print(f"Kept: {is_kept[truth].mean():.1%} of the wording, {is_kept[~truth].mean():.1%} of the names")


def _may_be_a_name(word: str, chance: random.Random) -> bool:
    """Nouns, and now and then a verb or an adjective: `ingest`, `legacy`."""
    is_noun = not lexicon.is_no_noun(word) and not PARTICIPLE.fullmatch(word)
    return len(word) > 3 and word not in GRAMMAR and (is_noun or chance.random() < 0.05)


def _examples(
    messages: list[str], names: list[str], chance: random.Random
) -> Iterator[tuple[list[str], bool]]:
    failures = [each for each in messages if not lexicon.group("failure").isdisjoint(each.lower().split())]
    for tokens in map(tokens_of, chance.sample(failures, min(len(failures), MESSAGES_A_PACKAGE))):
        for at in range(1, len(tokens) - 1):
            far, before, word, after = window(tokens, at)
            if word.isalpha() and word not in GRAMMAR:
                yield [far, before, word, after], True
            for name in chance.sample(names, NAMES_FOR[tokens[at].kind] if tokens[at].text == HOLE else 0):
                yield [far, before, name, after], False


if __name__ == "__main__":
    fit({source: read(source) for source in sources(Path(sys.argv[1]))})

"""The key points: sentences that are central, early, well voted and able to stand alone."""

import math
import re

import numpy as np

from lsp_search.pages.digest.study import Sentence, Study
from lsp_search.pages.summary import Point

MAX_POINTS = 7
_DUPLICATE = 0.75
_REDUNDANCY_COST = 0.4

_LEADS_ON = re.compile(r"[:?：？]\W*$")
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me)\b|我(?!们)")
_DEPENDENT = re.compile(
    r"(?:This|That|These|Those|It|They|But|And|Also|However|Here|Then|Or|For example|Otherwise)\b"
)
_POINTER = re.compile(
    r"https?://|\b(?:see|here|link|thanks?|hope|edit|update[d]?:)\b|谢谢|感谢|参见|详见|如下", re.IGNORECASE
)

W = dict(
    central=1,
    relevant=0.3,
    early=0.3,
    length=0.3,
    leads=-0.3,
    personal=-0.15,
    votes=0.3,
    focus=1,
    dependent=0,
    pointer=0,
    order=0,
    quote=0,
    item=0,
    opens=0,
    long=0,
    ended=0,
    rank=-0.03,
)


def features(study: Study) -> dict:
    most = {}
    for section in study.sections:
        if section.post and not section.post.opens_thread:
            most[section.rank] = max(most.get(section.rank, 1), section.post.votes or 0)
    S = study.sentences
    return {
        k: np.array(v, dtype=float)
        for k, v in dict(
            central=study.centrality,
            relevant=study.relevance,
            early=[1 / (1 + s.place) for s in S],
            length=[min(len(s.text.split()), 20) / 20 for s in S],
            long=[max(len(s.text.split()) - 35, 0) / 35 for s in S],
            leads=[bool(_LEADS_ON.search(s.text)) for s in S],
            personal=[bool(_PERSONAL.search(s.text)) for s in S],
            dependent=[bool(_DEPENDENT.match(s.text)) for s in S],
            pointer=[bool(_POINTER.search(s.text)) for s in S],
            votes=[
                math.log1p(max(s.section.post.votes or 0, 0)) / math.log1p(most.get(s.section.rank, 1))
                if s.section.post and not s.section.post.opens_thread
                else 0
                for s in S
            ],
            order=[1 / (1 + s.section.place) for s in S],
            focus=[study.focus[s.section] for s in S],
            quote=[s.passage.kind == "quote" for s in S],
            item=[s.passage.kind == "item" for s in S],
            opens=[s.opens_passage for s in S],
            ended=[s.text[-1] in ".。" for s in S],
            rank=[s.section.rank for s in S],
        ).items()
    }


def pick(study, scores, cost=_REDUNDANCY_COST, count=MAX_POINTS):
    chosen = []
    likeness = np.zeros(len(scores))
    while len(chosen) < count and (likeness < _DUPLICATE).any():
        best = int(np.argmax(np.where(likeness < _DUPLICATE, scores - cost * likeness, -np.inf)))
        chosen.append(study.sentences[best])
        likeness = np.maximum(likeness, study.likeness(best))
        likeness[best] = 1
    return chosen


def key_points(study: Study) -> tuple[Point, ...]:
    if not study.sentences:
        return ()
    scores = sum(W[k] * v for k, v in features(study).items())
    return tuple(Point(s.text, s.section.page.url, s.section.link) for s in pick(study, scores))

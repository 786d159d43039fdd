"""Picks the lines of a log that state its error, and the clauses of those lines that are worth sending."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby

from lsp_search.common.words import identifier_parts
from lsp_search.query import lexicon
from lsp_search.query.lines import Line, Rank, says_failure
from lsp_search.query.names import ERROR_CODE, EXCEPTION
from lsp_search.query.tools import pattern
from lsp_search.query.wording import Clause


class _Worth(IntEnum):
    WORDS = 0
    FAILURE = 1
    CAUSE = 2
    NAME = 3  # a class, a code or a rule


MAX_WORDS = 26
# How long the query may grow by a clause of each worth.
_ROOM_IN_ERROR = (20, MAX_WORDS, MAX_WORDS, MAX_WORDS)
_ROOM_IN_DETAIL = (0, 24, 24, MAX_WORDS)
_OUTCOMES = ("but", "found", "got", "tried", "returned")  # early in a clause that tells what happened
_THIN = 4
_NEARBY = 12  # lines
_ADVICE = re.compile(
    r"(?i)(?:please|try|see|make sure|consider|perhaps|you (?:may|might|can(?!')|should)|if (?:you|this)"
    r"|visit|learn more|read more|use|run|either|this (?:is|happens|can|may))\b|.*\?\s*$"
)
_SENTENCE_END = re.compile(r"""(?<=[\w'"`)>\]\x00][.!?]) +(?=[A-Z])|; (?=(?i:please|did you))""")
_LIKE_A_CODE = re.compile(r"\d{3,}|[A-Z_]{5,}|[\w/]+(?:[-_]\w+)+|report[A-Z]\w+")
_RULE = re.compile(r"(?:  \[?|\b[A-Za-z]+\()([\w@/-]+)[\])]?\s*$")  # a linter's, after its message
_CODE_FIELD = re.compile(r"""\b(?:error_?)?code['"]?: ?['"]([A-Za-z]\w+)['"]""", re.IGNORECASE)
# A server's own verdict, passed on by a driver: what stands between the class and it is only the way there.
_VERDICT = re.compile(r"(?<=: )[^\n]*?\b(?:FATAL|ERROR): ")


def telling_lines(lines: list[Line]) -> list[int]:
    """The line that states the error, and then those that may complete it, best first."""
    top = max(line.rank for line in lines)
    best = [at for at, line in enumerate(lines) if line.rank == top]
    chain = [at for at in best if lines[at].is_exception]
    if any(line.text.startswith("File ") and line.is_frame for line in lines) and chain:
        heads = [chain[-1], *_causes(lines, chain)[:1]]
    else:
        causes = [at for at in chain if re.match(r"Caused by|--->", lines[at].text)]
        # What a tool has marked as an error comes before the class that it passes on from further down.
        marked = [
            at for at in range(max(0, best[0] - 2), best[0]) if lines[at].rank is Rank.ERROR and not chain[1:]
        ]
        heads = [*causes[-1:], best[0], *marked[-1:]]
    is_sequel = (
        top is Rank.WARNING and ". See " in lines[heads[0]].text and lines[heads[0] - 1].text.endswith(".")
    )
    if (
        (top is Rank.SUMMARY or is_sequel) and heads[0] and lines[heads[0] - 1].rank
    ):  # what it sums up comes before it
        heads.insert(0, heads[0] - 1)
    return list(dict.fromkeys([*heads, *_details(lines, heads[0])]))


def code_field(lines: list[Line], head: int) -> list[str]:
    """The code of an error that is printed as an object, however far from its message it stands."""
    for at, line in enumerate(lines[head : head + _NEARBY * 4]):
        if at and line.is_exception and line.indent <= lines[head].indent:
            break
        if field := _CODE_FIELD.search(line.text):
            return [f"code: {field[1]}"]
    return []


def sentences(text: str) -> list[str]:
    """What a line states, without the lead-in and the advice."""
    text = _VERDICT.sub("", pattern("aside").sub(" ", pattern("lead_in").sub(" ", text)), count=1)
    rule = _RULE.search(text)
    first, *others = _SENTENCE_END.split(text)
    if rule and others:
        first += f" ({rule[1]})"
    return [first, *(sentence for sentence in others if not _ADVICE.match(sentence))]


def chosen_words(statements: list[list[Clause]], names: Sequence[str] = ()) -> list[str]:
    """The clauses that tell most, in their order, within the length of a useful query.

    The first statement is the error. The others only complete it. Any of `names` that they lack comes last.
    """
    clauses = [(number, clause) for number, statement in enumerate(statements) for clause in statement]
    worths = [_worth(clause) for _, clause in clauses]
    # Wrapped errors begin with what was being done, and end with the cause.
    last = len(statements[0]) - 1
    cause = next((at for at in range(last, max(last - 3, -1), -1) if len(clauses[at][1]) >= 3), -1)
    # Other errors begin with a whole sentence.
    opening = [at for at in range(min(last + 1, 2)) if len(clauses[at][1]) > 2 * _THIN]
    for at in [cause, *opening] if cause >= 0 else opening:
        worths[at] = max(worths[at], _Worth.CAUSE)
    chosen: dict[int, Clause] = {}
    for at in sorted(
        range(len(clauses)),
        key=lambda at: (clauses[at][0], -worths[at], -at * (worths[at] is _Worth.FAILURE)),
    ):
        number, clause = clauses[at]
        have = [word.lower() for kept in chosen.values() for word in kept]
        new = [word for word in clause if word.lower() not in have]
        if number and len(new) * 2 < len(clause):  # a repetition with other names in it
            if repeated := [
                key for key, kept in chosen.items() if set(kept) < set(clause) and len(kept) >= _THIN
            ]:
                chosen[repeated[0]] = clause
                continue
            clause = new = [word for word in new if not word.islower()]
        room = (_ROOM_IN_DETAIL if number else _ROOM_IN_ERROR)[worths[at]]
        if new and (len(have) < _THIN or len(have) + len(clause) <= room):
            chosen[at] = clause
    words = [word for at in sorted(chosen) for word in chosen[at]]
    words = [word for word, _ in groupby(words)]
    last_words = [
        name for name in dict.fromkeys(names) if name not in " ".join(words[: MAX_WORDS - len(names)])
    ]
    return [*words[: MAX_WORDS - len(last_words)], *last_words]


def _worth(clause: Clause) -> _Worth:
    is_named = any(
        ERROR_CODE.fullmatch(w) or (EXCEPTION.fullmatch(w) and w.lower() != "error") for w in clause
    )
    is_code = any(map(_LIKE_A_CODE.fullmatch, clause))
    is_code = is_code or (len(clause) == 1 and clause[0] in lexicon.group("names") - lexicon.group("failure"))
    if (is_named or is_code) and len(clause) < _THIN:
        return _Worth.NAME
    if pattern("detail").search(" ".join(clause)):
        return _Worth.CAUSE
    has_name = any(len(identifier_parts(word)) > 1 for word in clause)
    is_outcome = any(word.lower() in _OUTCOMES for word in clause[:2])
    is_failure = is_outcome or "error" in map(str.lower, clause) or says_failure(" ".join(clause))
    return _Worth.FAILURE if is_named or has_name or is_failure else _Worth.WORDS


def _causes(lines: list[Line], chain: list[int]) -> list[int]:
    """The exceptions that led to the last one of a Python traceback, the first cause first."""
    causes: list[int] = []
    for earlier, later in zip(chain[-2::-1], chain[::-1], strict=False):
        if not any(line.text.startswith(("During handling", "The above")) for line in lines[earlier:later]):
            break
        causes.insert(0, earlier)
    return causes


def _details(lines: list[Line], head: int) -> list[int]:
    is_complete = len(lines[head].text.split()) >= _THIN and not lines[head].text.endswith(":")
    is_heading, following = lines[head].text.endswith(":"), []
    for at in range(head + 1, min(head + 1 + _NEARBY * 4, len(lines))):
        is_another = (
            lines[at].rank >= max(lines[head].rank, Rank.LOGGED) and lines[at].indent <= lines[head].indent
        )
        if is_another and (is_complete or (lines[at].rank is Rank.NAMED and not is_heading)):
            break
        is_heading = is_heading and not is_another
        if not pattern("recap").match(lines[at].text) or pattern("detail").search(lines[at].text):
            following.append(at)
    if (
        ERROR_CODE.search(lines[head].text) and "TS" in lines[head].text
    ):  # the innermost mismatch is the deepest
        return sorted(
            (at for at in following if lines[at].rank >= Rank.FAILURE), key=lambda at: -lines[at].indent
        )[:1]
    is_continued = not is_complete or any(lines[at].indent > lines[head].indent for at in following[:1])
    nearby = [
        at
        for at in following[:_NEARBY]
        if lines[at].rank >= Rank.FAILURE or (at == head + 1 and is_continued)
    ]
    before = [at for at in range(max(0, head - 2), head) if lines[at].indent <= lines[head].indent]
    named = [at for at in following if pattern("detail").search(lines[at].text)][:2]
    ranked = sorted((at for at in nearby if lines[at].rank), key=lambda at: -lines[at].rank)
    return [*named, *ranked[:3], *[at for at in before if lines[at].rank >= Rank.FAILURE][-1:]]

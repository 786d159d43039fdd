"""Picks the lines of a log that state its error, and the clauses of those lines that are worth sending."""

import re

from lsp_search.query import lexicon
from lsp_search.query.lines import Line, Rank, says_failure
from lsp_search.query.names import ERROR_CODE, EXCEPTION
from lsp_search.query.wording import Clause

MAX_WORDS = 24
_ENOUGH_WORDS = 12  # beyond these, only what names the failure is added
_THIN = 4
_NEARBY = 12  # lines
_LEAD_IN = re.compile(
    r"""^(?:Caused\ by|Exception\ in\ thread\ "[^"]*"|Unhandled\ exception\.|--->|(?i:error)(?=\ ?[:\[]|\ [A-Z]+\d|\ \ )|=\ note):?
    | thread\ '[^']*'(?:\ \(\d+\))? | For\ (?:more|further)\ .* | \(Background\ on\ .* | \[SQL:.* | \(SQL:.*
    | (?<=[.?!;,])\ (?:Did\ you|Do\ you|Are\ you|Please|Try|See|Make\ sure|Consider|Perhaps|You\ (?:may|might|can|should)
      |If\ you|Visit|Learn\ more|Read\ more|Use\ )\b.*""",
    re.VERBOSE,
)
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
        heads = [*causes[-1:], best[0]]
    return list(dict.fromkeys([*heads, *_details(lines, heads[0])]))


def stated(text: str) -> str:
    """Without the lead-in and the advice."""
    return _VERDICT.sub("", _LEAD_IN.sub(" ", text), count=1)


def chosen_words(statements: list[list[Clause]]) -> list[str]:
    """The clauses that tell most, in their order, within the length of a useful query."""
    clauses = [(line, clause) for line, statement in enumerate(statements) for clause in statement]
    chosen: dict[int, Clause] = {}
    for at in sorted(range(len(clauses)), key=lambda at: _order(clauses, at)):
        line, clause = clauses[at]
        have = [word.lower() for kept in chosen.values() for word in kept]
        new = [
            word
            for word in clause
            if word.lower() not in have and word.lower() not in lexicon.group("function")
        ]
        if len(new) * 2 < len(clause) - 2 and line:  # a repetition with other names in it
            clause = new
        worth = _worth(clause)
        room = MAX_WORDS if worth == 2 or (worth and not line) else _ENOUGH_WORDS + 6 * worth
        is_thin = len(have) < _THIN
        if new and (is_thin or (len(have) + len(clause) <= room and (worth or not line))):
            chosen[at] = clause
    return [word for at in sorted(chosen) for word in chosen[at]][:MAX_WORDS]


def _order(clauses: list[tuple[int, Clause]], at: int) -> tuple[int, int, int]:
    line, clause = clauses[at]
    # Wrapped errors begin with what was being done and end with the cause.
    is_last = at + 1 == len(clauses) or clauses[at + 1][0] != line
    return line, -_worth(clause), 1 if is_last and says_failure(" ".join(clause)) else 0 if at < 2 else 2


def _worth(clause: Clause) -> int:
    is_named = any(
        ERROR_CODE.fullmatch(w) or (EXCEPTION.fullmatch(w) and w.lower() != "error") for w in clause
    )
    is_code = len(clause) <= 3 and any(word.isdigit() or re.fullmatch(r"[A-Z_]{5,}", word) for word in clause)
    return (
        2
        if (is_named and len(clause) <= _THIN) or is_code
        else int(is_named or says_failure(" ".join(clause)))
    )


def _causes(lines: list[Line], chain: list[int]) -> list[int]:
    """The exceptions that led to the last one of a Python traceback, the first cause first."""
    causes: list[int] = []
    for earlier, later in zip(chain[-2::-1], chain[::-1], strict=False):
        if not any(line.text.startswith(("During handling", "The above")) for line in lines[earlier:later]):
            break
        causes.insert(0, earlier)
    return causes


def _details(lines: list[Line], head: int) -> list[int]:
    following = []
    for at in range(head + 1, min(head + 1 + _NEARBY * 4, len(lines))):
        is_another = (
            lines[at].rank >= max(lines[head].rank, Rank.LOGGED) and lines[at].indent <= lines[head].indent
        )
        if is_another and len(lines[head].text.split()) >= _THIN and not lines[head].text.endswith(":"):
            break
        following.append(at)
    if (
        ERROR_CODE.search(lines[head].text) and "TS" in lines[head].text
    ):  # the innermost mismatch is the deepest
        return sorted(
            (at for at in following if lines[at].rank >= Rank.FAILURE), key=lambda at: -lines[at].indent
        )[:1]
    nearby = [at for at in following[:_NEARBY] if lines[at].rank >= Rank.FAILURE or at == head + 1]
    before = [at for at in range(max(0, head - _NEARBY), head) if lines[at].rank >= Rank.LOGGED]
    return sorted((at for at in nearby if lines[at].rank), key=lambda at: -lines[at].rank)[:2] + before[-1:]

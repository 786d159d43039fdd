"""Tells the application's own errors from those of libraries, and finds the application's wording."""

import re
from itertools import pairwise

from lsp_search.query import lexicon
from lsp_search.query.frames import StackFrame
from lsp_search.query.headline import code_field
from lsp_search.query.lines import Line, Rank
from lsp_search.query.names import PublicNames
from lsp_search.query.positions import is_value, word_at
from lsp_search.query.source_files import read
from lsp_search.query.tokens import tokenize
from lsp_search.query.workspace import MAX_FILE_BYTES, Workspace

_RAISES = re.compile(r"[>\s]*(?:raise|assert) ")
_PANICS = re.compile(r"\b(?:panic|todo|unimplemented|unreachable)!")
_ECHOED_LINES = 6  # above the message
_STRANGE = 3  # pairs of words that no public message has. One name makes two.
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z']+")
_CLAUSE_END = re.compile(r": |$")


def statement_of(frame: StackFrame, workspace: Workspace) -> str:
    """As the trace shows it, or else as the file has it."""
    if frame.statement or not frame.file or not frame.is_own or not (path := workspace.file(frame.file)):
        return frame.statement
    lines = read(path, MAX_FILE_BYTES).split(b"\n", frame.line)
    return b"".join(lines[frame.line - 1 : frame.line]).decode(errors="replace")


def is_raised_by_application(
    lines: list[Line], at: int, frames: list[StackFrame], names: PublicNames
) -> bool:
    raised = lines[at].raised or ""
    module, _, name = raised.rpartition(".")
    if module and names.origins.is_private(module):
        return True
    if name and not (module and names.origins.library(module)) and names.workspace.declares(name):
        return not frames or not frames[0].library or lexicon.owner_of(name) is None
    if not frames or not frames[0].is_own:
        return False
    statement = statement_of(frames[0], names.workspace)
    if frames[0].is_cited:  # by a compiler, or by Rust's panic handler
        return "panicked" in lines[at].text and bool(_PANICS.search(statement))
    # A driver may give its errors the caller's frames, and then they have a code.
    if not statement and name in lexicon.group("thrown by programs") and not code_field(lines, at):
        return True
    # On a line that raises, only the language's own errors can come from anything else.
    if _RAISES.match(statement) and name not in lexicon.group("raised by the language"):
        return True
    echoed = (line.text for line in lines[max(0, at - _ECHOED_LINES) : at])
    raises = re.compile(rf"\b(?:raise|throw|new) [\w.:]*{'' if name == 'Error' else re.escape(name)}\b")
    return bool(name) and any(map(raises.search, [statement, *echoed]))


def reads_like_an_application(line: Line) -> bool:
    """For an error with no frames: no class of a library, and words that public messages do not combine."""
    if line.rank is not Rank.NAMED:
        return line.message.count(": ") < 2 and _is_everyday_english(line.message)  # no chain of causes
    if line.raised not in lexicon.group("thrown by programs") | lexicon.group("raised by programs"):
        return False
    if not (words := line.message.rstrip(".!").split()) or not all(map(_PLAIN_WORD.fullmatch, words)):
        return False
    attested = sum(lexicon.is_pair(first, second) for first, second in pairwise(words))
    is_unusual = any(word.lower() in lexicon.group("domain") or not lexicon.is_common(word) for word in words)
    return is_unusual and 2 * attested < len(words)


def _is_everyday_english(message: str) -> bool:
    """A tool's message is strange only around its names. One about refunds is strange all over."""
    tokens = tokenize(message)
    words = ["" if is_value(tokens, at) else word_at(tokens, at) for at in range(len(tokens))]
    words = [word if lexicon.is_english(word) else "" for word in words]
    pairs = [pair for pair in pairwise(words) if all(pair)]
    strange = sum(not lexicon.count(*pair) and not all(map(lexicon.is_technical, pair)) for pair in pairs)
    strange -= any(token.kind == "quote" for token in tokens)  # tools quote their names
    least = 0.5 if lexicon.group("determiner").isdisjoint(words) else 0.3  # tools seldom write `the`
    return len(pairs) > _STRANGE and strange >= max(_STRANGE, least * len(pairs))


def own_wording(line: str, workspace: Workspace, fixed: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The clauses that hold a string of the workspace, unless a public library's source has it too."""
    clauses = []
    for start, end in workspace.messages_in(line):
        if not any(low <= start + 1 and end - 1 <= high for low, high in fixed):
            ending = _CLAUSE_END.search(line, end)
            clauses.append((line.rfind(": ", 0, start) + 1, ending.start() if ending else end))
    return clauses

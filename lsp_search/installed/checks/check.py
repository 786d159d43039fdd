"""What a piece of code uses that the installed versions lack or deprecate."""

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.context.stack import Stack
from lsp_search.installed.checks.api_checker import ApiChecker
from lsp_search.installed.checks.problem import CodeProblem
from lsp_search.installed.checks.python import check_python
from lsp_search.installed.checks.typescript import check_typescript
from lsp_search.installed.lookup import Lookup

MAX_CODE_CHARACTERS = 50_000  # of an example from the web
MAX_FILE_CHARACTERS = 2_000_000

_WALKERS = {
    **dict.fromkeys(("python", "python3", "py", "pycon", "ipython", "ipython3"), check_python),
    **dict.fromkeys(("typescript", "ts", "mts", "cts", "javascript", "js", "mjs", "cjs"), check_typescript),
    **dict.fromkeys(("typescriptreact", "tsx", "javascriptreact", "jsx"), check_typescript),
}
_UNLABELLED = ("", "text", "plaintext", "none", "default")


def check(
    code: str,
    language: str | None,
    stack: Stack,
    lookup: Lookup,
    *,
    strict: bool = False,
    unsure: bool = False,
) -> list[CodeProblem]:
    """In order of line. Code with no label is taken to be in the user's language, if it parses as that.

    `strict` is for the user's own code: what cannot be checked raises Failure instead of passing.
    With `unsure`, the problems that need a manual's word are listed too.
    """
    try:
        problems = _check(code, (language or "").lower(), stack, lookup, strict)
    except Failure:
        if strict:
            raise
        return []
    return [problem for problem in problems if problem.is_sure or unsure]


def _check(code: str, label: str, stack: Stack, lookup: Lookup, strict: bool) -> list[CodeProblem]:
    walk = _WALKERS.get(stack.language or "" if label in _UNLABELLED else label)
    if not walk:
        raise Failure(message("Only Python, JavaScript and TypeScript code can be checked."))
    if len(code) > (limit := MAX_FILE_CHARACTERS if strict else MAX_CODE_CHARACTERS):
        raise Failure(message("The code is too long to check. The limit is {limit} characters.", limit=limit))
    checker = ApiChecker(lookup, "python" if walk is check_python else "npm")
    try:
        walk(code.removeprefix("\ufeff").replace("\r\n", "\n"), checker, label in _UNLABELLED and not strict)
    except (RecursionError, TimeoutError) as error:
        raise Failure(
            message("The code is nested too deeply, or too slow to parse, to be checked.")
        ) from error
    return checker.problems()

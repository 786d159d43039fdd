"""What a piece of code uses that the installed versions lack or deprecate."""

from lsp_search.common.messages import Message
from lsp_search.context.stack import Stack
from lsp_search.installed.checks.api_checker import ApiChecker
from lsp_search.installed.checks.python import check_python
from lsp_search.installed.checks.typescript import check_typescript
from lsp_search.installed.lookup import Lookup

MAX_CODE_CHARACTERS = 50_000  # longer code is not checked
MAX_REMARKS = 5

_WALKERS = {
    **dict.fromkeys(("python", "python3", "py", "pycon", "ipython", "ipython3"), check_python),
    **dict.fromkeys(("typescript", "ts", "tsx", "javascript", "js", "jsx", "mjs", "cjs"), check_typescript),
}
_UNLABELLED = ("", "text", "plaintext", "none", "default")


def check(code: str, language: str | None, stack: Stack, lookup: Lookup) -> list[Message]:
    """Code with no label is taken to be in the user's language, if all of it parses as that."""
    is_guess = (label := (language or "").lower()) in _UNLABELLED
    walk = _WALKERS.get(stack.language or "" if is_guess else label)
    if not walk or len(code) > MAX_CODE_CHARACTERS:
        return []
    checker = ApiChecker(lookup, "python" if walk is check_python else "npm")
    try:
        walk(code.replace("\r\n", "\n"), checker, is_guess)
    except (RecursionError, TimeoutError):  # nothing that people write
        return []
    return checker.remarks()[:MAX_REMARKS]

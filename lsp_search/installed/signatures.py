"""Splits a signature, in any of the indexed languages, at its parameters."""

import re

MAX_OVERLOADS = 4  # that are kept of a TypeScript function
_PUNCTUATION = re.compile(r""""[^"]*"|'[^'&<>]*'|[-=]>|[][(){}<>,]""")


def split_signature(signature: str) -> tuple[str, list[str], str]:
    """What stands before the parameters, each of them, and the rest. With no list, all is in the first."""
    parameters: list[str] = []
    opening = start = depth = 0
    for token in _PUNCTUATION.finditer(signature):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        if not opening:
            opening = start = token.end() if token[0] == "(" and depth == 1 else 0
        elif depth == 0 or (token[0] == "," and depth == 1):
            parameters.append(signature[start : token.start()].strip())
            start = token.end()
            if token[0] == ")":
                return signature[:opening], list(filter(None, parameters)), signature[token.start() :]
            if depth == 0:
                break
    return signature, [], ""

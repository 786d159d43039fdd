"""The parts of a bug report that its template wrote, or that only describe the reporter's machine."""

import re

_FORM_HEADING = re.compile(
    r"checklist|checks|validations?|prerequisites|confirm|code of conduct|existing issue|system|environment"
    r"|versions?\b|package manager|platform|willing|contribut|环境|版本|确认|自查",
    re.IGNORECASE,
)
_FORM_LINE = re.compile(
    r"[_*]*(?:no response|n/a|none)[_*.]*$|\*\*[^*]+\*\*:?$|a clear and concise description"
    r"|if applicable, add"
    r"|add any other context|steps to reproduce[\w ]*:?$"
    r"|please (?:fill|describe|provide|include|make sure)"
    r"|thanks? (?:you )?for (?:taking|reporting|filing|opening)"
    r"|i(?: have|'ve)? (?:already )?(?:searched|checked (?:that|the)|read the|confirmed? (?:that|this))",
    re.IGNORECASE,
)


def is_boilerplate(heading: str, text: str) -> bool:
    return bool(_FORM_HEADING.search(heading) or _FORM_LINE.match(text))

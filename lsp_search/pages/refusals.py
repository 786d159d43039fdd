"""Says why a site did not give us the page, and what to do about it."""

import re

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message

_WALL = re.compile(
    r"just a moment|checking your browser|attention required"
    r"|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human"
    r"|not a (?:ro)?bot|are you a robot|captcha|challenge-(?:form|platform)|cf-chl|unusual traffic|ddos.guard"
    r"|安全验证|人机验证|环境异常",
    re.IGNORECASE,
)


def is_bot_wall(text: str) -> bool:
    return _WALL.search(text) is not None


def bot_wall() -> Failure:
    return Failure(
        message(
            "The site blocks programs with a bot check (a CAPTCHA or challenge). "
            "Open it in a browser, or set fetchProvider to kimi or exa."
        )
    )


def needs_javascript() -> Failure:
    return Failure(
        message(
            "The page needs JavaScript to show its text. "
            "Open it in a browser, or set fetchProvider to kimi or exa."
        )
    )


def no_text() -> Failure:
    return Failure(message("The page has no text. Open it in a browser."))


def too_complex() -> Failure:
    return Failure(message("The page is too complex to read. Open it in a browser."))


def for_status(status: int, headers: dict[str, str], body: bytes) -> Failure:
    challenged = "cf-mitigated" in headers or "x-amzn-waf-action" in headers
    if challenged or (status in (403, 429, 503) and is_bot_wall(body[:30_000].decode(errors="replace"))):
        return bot_wall()
    if status in (401, 403):
        reason = message(
            "The site refused access (HTTP {status}). It may need a login: open it in a browser.",
            status=status,
        )
    elif status in (404, 410):
        reason = message("The page was not found (HTTP {status}). Check the address.", status=status)
    elif status == 429:
        reason = message("The site is limiting requests (HTTP 429). Try again later.")
    else:
        reason = message(
            "The site answered with HTTP {status}. Try again later, or open it in a browser.", status=status
        )
    return Failure(reason)

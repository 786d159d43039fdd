"""The refusals that the services have in common, and how long each pauses a source."""

import time
from email.utils import mktime_tz, parsedate_tz

from lsp_search.common.escape import one_line
from lsp_search.common.messages import Message, message
from lsp_search.net.exchange import Response
from lsp_search.sources.contract import Cooldown, KeyRejected, Refusal

RATE_LIMIT_SECONDS = 180
BLOCK_SECONDS = 3600


def unrecognised() -> Refusal:
    reason = message("Its reply has a layout that this version does not know. Try updating lsp-search.")
    return Refusal("unrecognised", reason)


def blocked(reason: Message, seconds: float, *, every_call: bool = False) -> Refusal:
    return Refusal("blocked", reason, Cooldown(seconds, reason, every_call))


def challenged(response: Response) -> Refusal:
    reason = message("It blocked the search with a CAPTCHA or bot check.")
    return blocked(reason, retry_after(response, BLOCK_SECONDS))


def rate_limited(
    response: Response, seconds: float = RATE_LIMIT_SECONDS, setting: str | None = None
) -> Refusal:
    """`setting` names a key that would raise the limit."""
    return blocked(limit_reached(setting), retry_after(response, seconds))


def limit_reached(setting: str | None = None) -> Message:
    if setting:
        return message("Its rate limit was reached. Setting {setting} raises it.", setting=setting)
    return message("Its rate limit was reached.")


def key_rejected(setting: str, status: int) -> Refusal:
    reason = message("It rejected the key (HTTP {status}). Check {setting}.", status=status, setting=setting)
    return KeyRejected("error", reason)


def failed(said: str) -> Refusal:
    return Refusal("error", message("It reported an error: {said}", said=one_line(said, 200)))


def require_success(response: Response, said: str = "", setting: str | None = None) -> None:
    """`said` is the service's own explanation, and `setting` names the key that was sent."""
    status = response.status
    if 200 <= status < 300:
        return
    if status == 429:
        raise rate_limited(response)
    if status == 401 and setting:
        raise key_rejected(setting, status)
    answer = f"HTTP {status}: {one_line(said, 200)}" if said.strip() else f"HTTP {status}"
    if status == 402:
        raise Refusal(
            "error", message("The account has no balance left ({answer}). Top it up.", answer=answer)
        )
    if status in (403, 418):
        reason = message("It refused the request ({answer}).", answer=answer)
        raise blocked(reason, retry_after(response, RATE_LIMIT_SECONDS))
    if status in (404, 405):
        raise Refusal(
            "error", message("Nothing answers at that address ({answer}). Check endpoints.", answer=answer)
        )
    reason = message("It reported an error ({answer}).", answer=answer)
    seconds = retry_after(response, 0)
    raise Refusal("error", reason, Cooldown(seconds, reason) if seconds else None)


def retry_after(response: Response, default: float) -> float:
    value = response.headers.get("retry-after", "")
    if (seconds := number(value)) is not None:
        return seconds
    try:
        date = parsedate_tz(value)
        return max(0, mktime_tz(date) - time.time()) if date else default
    except (ValueError, OverflowError):
        return default


def number(header: str) -> float | None:
    text = header.strip()
    return float(text) if text.replace(".", "", 1).isdecimal() else None

"""Reads the HTML in replies."""

from urllib.parse import parse_qs, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from lsp_search.net.exchange import Response
from lsp_search.sources.contract import Refusal
from lsp_search.sources.refusals import challenged, require_success, unrecognised

MAX_TAGS = 20_000  # parsing time grows with the square of the nesting; a results page has a few thousand
MAX_FRAGMENT = 8000
# The bot checks of Cloudflare, Anubis, ALTCHA, reCAPTCHA, hCaptcha and public SearXNG instances.
_BOT_CHECKS = """#challenge-form, #turnstile-widget, .cf-turnstile, #challenge-error-text, #anubis_challenge,
    altcha-widget, .g-recaptcha, .h-captcha, div.captcha, script[src^="/check/"]"""


def page_of(response: Response) -> LexborHTMLParser:
    if response.body.count(b"<") > MAX_TAGS:
        require_success(response)
        raise unrecognised()
    page = LexborHTMLParser(response.body.decode(errors="replace"))
    page.strip_tags(["style", "template"])
    return page


def refusal_of(response: Response, page: LexborHTMLParser) -> Refusal:
    """What to make of a page that has neither results nor the service's mark for "no matches"."""
    if page.css_first(_BOT_CHECKS):
        return challenged(response)
    try:
        require_success(response)
    except Refusal as refusal:
        return refusal
    return unrecognised()


def text_of(node: LexborNode | None, selector: str | None = None) -> str:
    found = node.css_first(selector) if node and selector else node
    if not found:
        return ""
    for script in found.css("script"):
        script.decompose()
    return found.text()


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attributes.get(name) or "") if node else ""


def has_class(node: LexborNode, name: str) -> bool:
    return name in attribute(node, "class").split()


def plain(fragment: str) -> str:
    """The start of a piece of HTML as text, with its blocks kept apart."""
    page = LexborHTMLParser(fragment[:MAX_FRAGMENT].encode(errors="ignore"))
    for block in page.css("p, pre, li, br, div, blockquote, td, th, h1, h2, h3, h4, h5, h6"):
        block.insert_after(" ")
    return text_of(page.body)


def own_link(url: str, domain: str) -> tuple[str, dict[str, list[str]]]:
    """The path and parameters of a link to the engine itself. For any other link the path is empty."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", {}
    is_own = f".{parts.hostname or domain}".endswith(f".{domain}")
    return (parts.path, parse_qs(parts.query)) if is_own else ("", {})

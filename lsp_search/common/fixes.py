"""Which release an upstream issue says has the fix, and whether the installed version has it."""

import re
from collections.abc import Iterable

from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Fix

MAX_CHARACTERS = 5000  # of each comment

_VERSION = r"\d+(?:\.\d+)++(?:[-.]?(?:a|b|rc|alpha|beta|canary|next|pre|dev)[-.]?\d*\b)?(?!\.?\w)"
_RELEASE = (
    r"(?:(?:the|a|latest|next|new|upcoming|patch|minor|version|release|tag)\b[ ,:(]*){0,4}"
    rf"(?:(?P<product>[@a-z][\w@/.-]*?)(?:@|[=>]=| | version ))??v?(?P<version>{_VERSION})"
)
_MORE = rf"(?P<more>(?:(?:,| and|, and| &| ?/|,? and backported to) ?v?{_VERSION})*)"
# "Released in 2.0" tells of a fix, but "the feature was released in 2.0" does not.
_THE_FIX = (
    r"^\W*|\b(?:fix|patch|pr)\b[^.]{0,40}?\b"
    r"|\b(?:this|it)(?:'s| (?:change|is|was|has|been|will|should|be|now))* "
)
_SHIPPED = (
    r"\b(?:fixed|resolved|solved|addressed|fix\b[^.]{0,20}?\b(?:is|be))"
    rf"|(?:{_THE_FIX})(?:released|shipped|landed|included|available|published|out)"
)
_BY_WHAT = r"(?: (?:this|it|now|(?:by|in|via|with) (?:pr )?\S+(?: and| which is)?))?"
_IS_OUT = (
    r"(?:[^.]{0,60}? (?:which|that))??"
    r"(?:,? (?:is|was|has|been|now|just|out|released|published|and|should)\b){0,6},?"
)
_FIXES_IT = (
    r"(?:fix(?:es|ed)?|(?:re)?solve[sd]?) (?:this|it|the (?:\w+ ){0,3}(?:issue|bug|problem|error))"
    r"|(?:with|contains|includes|has) (?:a|the|this) fix"
)
_CLAIMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{_SHIPPED}){_BY_WHAT} (?:in|as of|since|as|with) {_RELEASE}{_MORE}",
        rf"\b{_RELEASE}{_MORE}{_IS_OUT} (?:{_FIXES_IT})\b",
        rf"[已将]经?在 ?{_RELEASE}{_MORE} ?(?:版本)?中?(?:修复|解决)",
    )
]
# A sentence that asks, denies or doubts claims nothing.
_DOUBT = re.compile(
    r"[?？]|n['’]t\b|\b(?:not|never|still|again|supposed(?:ly)?|thought|claim\w*|regress\w+ (?:of|from)"
    r"|reappear\w*|reintroduced|reverted|partial(?:ly)?|similar|might|may|maybe|could|would|hope\w*)\b"
    r"|\b(?:if|whether|when) (?:this|it|the)\b[^,]*\b(?:fixed|resolved|released)|仍|还是",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_MILESTONE = re.compile(_RELEASE, re.IGNORECASE)


def fixes_in(
    comments: Iterable[str], *, state: str, state_reason: str | None = None, milestone: str | None = None
) -> tuple[Fix, ...]:
    """The releases that the first comment to name any gives, so the most trusted must come first.

    Comments are Markdown, and the rest is as in GitHub's API. Only a closed issue has a fix: one that is open
    despite such a comment was reopened. A milestone that is a version stands in when no comment names one.
    """
    if state != "closed" or state_reason in ("not_planned", "duplicate"):
        return ()
    for comment in comments:
        if found := _claimed_in(comment):
            return found
    named = _MILESTONE.fullmatch((milestone or "")[:100].strip())
    return (Fix(named["version"], named["product"]),) if named else ()


def fix_note(fixes: Iterable[Fix], package: str, installed: str | None) -> Message | None:
    """None when the fix is in no release of this package."""
    versions = sorted((fix.version for fix in fixes if _is_of(fix, package)), key=_order)
    if not versions:
        return None
    if not installed:
        return message("Fixed in {fixed}.", fixed=versions[0])
    have = _order(installed)
    # A fix is often backported: the release that counts is the one in the installed series, or else the next.
    in_series = [version for version in versions if _order(version)[0][:2] == have[0][:2]]
    fixed = (in_series or [version for version in versions if _order(version) > have] or versions[-1:])[0]
    if have < _order(fixed):
        return message("Fixed in {fixed}; you have {installed}.", fixed=fixed, installed=installed)
    return message(
        "Fixed in {fixed}; you have {installed}, which has the fix.", fixed=fixed, installed=installed
    )


def _claimed_in(comment: str) -> tuple[Fix, ...]:
    if not re.search(r"\d\.\d", comment):
        return ()
    document = ParsedMarkdown(comment[:MAX_CHARACTERS])
    own_words = document.text([block for block in document.blocks if block.kind != "quote"], with_code=False)
    for sentence in _SENTENCE_END.split(own_words):
        found = next(filter(None, (claim.search(sentence[:500]) for claim in _CLAIMS)), None)
        if found and not _DOUBT.search(sentence):
            versions = [found["version"], *re.findall(_VERSION, found["more"])]
            return tuple(Fix(version, found["product"]) for version in versions)
    return ()


def _is_of(fix: Fix, package: str) -> bool:
    def bare(name: str) -> str:
        return re.sub(r"[\W_]|\.?js$", "", name.lower())

    return fix.product is None or bare(fix.product) in map(bare, (package, *re.split("[/:]", package)))


def _order(version: str) -> tuple[list[int], bool, list[str | int]]:
    """Pre-releases come before their release, in PEP 440's spelling or SemVer's."""
    numbers, rest = re.split(r"(?<=\d)(?!\.?\d)|$", version.lstrip("v").partition("+")[0][:50], maxsplit=1)
    release = [*map(int, re.findall(r"\d+", numbers)), 0, 0, 0][:4]
    stage = re.match(r"[-.]?(?!post|final|release)([a-z])[a-z]*[-.]?(\d*)", rest.lower())
    return release, not stage, [stage[1], int(stage[2] or 0)] if stage else []

"""Recognises the furniture of a site by what its markup calls it."""

import re

from selectolax.lexbor import LexborNode

from lsp_search.pages.html.code import holds_code


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEVER_SHOWN = _words(
    """-comment script style template svg canvas iframe object embed video audio map select input textarea
    datalist dialog head title meta link nav menu rt rp source noembed noframes clipboard-copy"""
)
# Classes that hide an element of any kind, or mark a permalink, a gutter or an icon.
UNSEEN_CLASSES = _words(
    """sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only headerlink hash-link
    header-anchor anchorjs-link mw-editsection viewcode-link noprint material-icons material-symbols
    material-symbols-outlined katex-html mathjax_preview jammer doc-anchor src srclink rightside tooltip
    hideme copybutton pstatus"""
)
_ROLES = _words(
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar tooltip"
)
# These name furniture even inside the text of an article.
_ANYWHERE = _words(
    """breadcrumb breadcrumbs crumb crumbs toc share sharing sharedaddy social pagination pager paginav related
    newsletter subscribe subscription advert advertisement ads adsbygoogle sponsor promo feedback signature
    navbox navheader navfooter catlinks printfooter toolbar cta popup modal rating"""
)
# These name it only around the article.
_AROUND = _words(
    """nav navbar navigation menu menus submenu sidebar sidenav side aside footer foot masthead topbar banner
    cookie cookies consent gdpr widget ad recommend recommended recommendations popular trending hot login signup
    register copyright author byline bio meta metadata tags taglist dropdown skip search actions disclaimer qrcode
    ewm prev next prevnext breadnav xgyd tuijian fenxiang"""
)
_COMMENTS = _words("comments comment commentlist disqus respond pinglun")
_WORD = re.compile(r"[a-z]+|[A-Z][a-z]+|[A-Z]+")
_UTILITY_CLASS = re.compile(r"(?<!\S)(?:(?:has|with|no|tag|category|is)-|[^\s:\[(]*+[:\[(])\S*")
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_FOLDED = re.compile(r"tab|panel|collaps|accordion|spoiler|code", re.IGNORECASE)
_MAX_SHARE = 0.4


class Clutter:
    """Judges the containers inside `scope`. Less is suspect when the scope is known to be the content itself."""

    def __init__(self, scope: LexborNode, *, is_content: bool, keep_comments: bool = False) -> None:
        self._scope = scope
        self._is_content = is_content
        self._suspect = _ANYWHERE if is_content else _ANYWHERE | _AROUND
        if not is_content and not keep_comments:
            self._suspect |= _COMMENTS
        self._scope_size = 0
        self._found: dict[str, frozenset[str]] = {}

    def is_clutter(self, node: LexborNode, tag: str, attributes: dict[str, str | None]) -> bool:
        classes = attributes.get("class") or ""
        role = attributes.get("role")
        if is_hidden(attributes) or ("hidden" in classes and _hidden_by_class(classes)):
            return not _FOLDED.search(f"{classes} {role}") and not self._is_too_much_to_lose(node)
        if role in _ROLES or tag == "footer" or (tag in ("aside", "form") and not self._is_content):
            return not _is_note(classes) and not self._is_too_much_to_lose(node)
        names = classes
        # The id of a section is made from its heading, which may well be "Cookies" or "Navigation".
        if (name := attributes.get("id")) and not self._is_content and "section" not in tag + classes:
            names = f"{classes} {name}"
        if not names:
            return False
        found = self._found.get(names)
        if found is None:
            found = self._found[names] = self._suspect_words(names)
        if not found:
            return False
        if not found.isdisjoint(_COMMENTS):
            return node.css_first("h1, main") is None
        return not self._is_too_much_to_lose(node)

    def _suspect_words(self, names: str) -> frozenset[str]:
        if not UNSEEN_CLASSES.isdisjoint(names.split()):
            return UNSEEN_CLASSES
        if self._suspect.isdisjoint(map(str.lower, _WORD.findall(names))):
            return frozenset()
        return self._suspect.intersection(map(str.lower, _WORD.findall(_UTILITY_CLASS.sub("", names))))

    def _is_too_much_to_lose(self, node: LexborNode) -> bool:
        """Wrappers of the whole page have names such as `sidebar-layout` too."""
        size = len(node.text(strip=True))
        if size < 200:
            return holds_code(node)
        self._scope_size = self._scope_size or len(self._scope.text(strip=True))
        if size < self._scope_size * _MAX_SHARE / 4:
            return holds_code(node)
        unlinked = size - sum(len(link.text(strip=True)) for link in node.css("a"))
        is_prose = unlinked > size / 2
        return holds_code(node) or (is_prose and (size > self._scope_size * _MAX_SHARE or _has_title(node)))


def is_hidden(attributes: dict[str, str | None]) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _HIDING_STYLE.search(style))


def _hidden_by_class(classes: str) -> bool:
    return "hidden" in classes.split() and ":" not in classes  # `hidden md:block` shows on a desktop


def _is_note(classes: str) -> bool:
    return any(word in classes for word in ("note", "admonition", "callout", "tip", "warning", "alert"))


def _has_title(node: LexborNode) -> bool:
    return node.css_first("h1") is not None

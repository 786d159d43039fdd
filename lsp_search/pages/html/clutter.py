"""Recognises the furniture of a site by what its markup calls it."""

import re

from selectolax.lexbor import LexborNode

from lsp_search.pages.html.model import Attributes, size_of, word_set

NEVER_SHOWN = word_set("""
    -comment script style template svg canvas iframe object embed video audio map select input textarea
    datalist dialog head title meta link nav menu rt rp source noembed noframes clipboard-copy
""")
SUSPECT_TAGS = word_set("footer noscript aside form")
# Classes of an element of any kind that is hidden, or is a permalink, an icon or a control.
_UNSEEN_CLASSES = word_set("""
    sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only invisible headerlink
    hash-link header-anchor anchorjs-link mw-editsection viewcode-link noprint material-icons
    material-symbols material-symbols-outlined katex-html jammer doc-anchor srclink rightside hideme
    copybutton pstatus bbCodeBlock-expandLink quoteExpand bbCodeBlock-title ipsType_light attach_nopermission
    aimg_tip lightbox-wrapper
""")
_ROLES = word_set(
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar tooltip"
)
# These name furniture even inside the text of an article.
_ANYWHERE = word_set("""
    breadcrumb breadcrumbs crumb crumbs toc share sharing sharedaddy social pagination pager paginav related
    newsletter subscribe subscription advert advertisement ads adsbygoogle sponsor promo feedback signature
    navbox navheader navfooter catlinks printfooter toolbar tooltip cta popup modal rating player
""")
# These name it only around the article.
_AROUND = word_set("""
    nav navbar navigation menu menus submenu sidebar sidenav side aside footer foot masthead topbar banner
    cookie cookies consent gdpr widget ad recommend recommended recommendations popular trending hot login
    signup register copyright author byline bio meta metadata tags taglist dropdown skip search actions
    disclaimer qrcode ewm prev next prevnext breadnav tuijian fenxiang dialog
""")
_LINK_LISTS = word_set("toc nav navigation menu tags")
_COMMENTS = word_set("comments comment commentlist disqus respond pinglun")
_ARTICLE_PARTS = word_set("p pre h2 h3 h4 h5 h6 ul ol table blockquote")
_SENTENCE = 40  # bytes
_WORD = re.compile(r"[a-z]+|[A-Z][a-z]+|[A-Z]+")
# States, page builders' parts, Tailwind's variants and hashes: their words say nothing of the element.
_MEANINGLESS = re.compile(
    r"(?<!\S)(?:(?:has|with|no|tag|category|is|sc|css|elementor|so)-|[^\s:\[(]*+[:\[(])\S*|_(?=\S{0,4}[A-Z\d])\S{5}(?!\S)"
)
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_FOLDED = re.compile(r"tab|panel|collaps|accordion|spoiler|code", re.IGNORECASE)
_NOTE = re.compile(r"note|admonition|callout|tip|warning|alert|starlight-aside")


class Clutter:
    """Judges the containers inside `scope`. Less is suspect when the scope is known to be the content."""

    def __init__(self, scope: LexborNode, *, is_content: bool, keep_comments: bool = False) -> None:
        self._scope = scope
        self._is_content = is_content
        self._suspect = _ANYWHERE if is_content else _ANYWHERE | _AROUND
        if not is_content and not keep_comments:
            self._suspect |= _COMMENTS
        self._scope_size = 0
        self._found: dict[str, frozenset[str]] = {}

    def is_clutter(self, node: LexborNode, tag: str, attributes: Attributes) -> bool:
        classes = attributes.get("class") or ""
        role = attributes.get("role")
        if _is_hidden(attributes) or ("hidden" in classes and _hidden_by_class(classes)):
            return not _FOLDED.search(f"{classes} {role}") and not self._is_too_much_to_lose(node)
        if role in _ROLES or (tag in SUSPECT_TAGS and not (self._is_content and tag in ("aside", "form"))):
            return not _NOTE.search(classes) and not self._is_too_much_to_lose(node)
        names = classes
        # The id of a section is made from its heading, which may well be "Cookies" or "Navigation".
        name = attributes.get("id")
        if name and not self._is_content and tag[0] != "h" and "sect" not in tag + classes:
            names = f"{classes} {name}"
        if not names or "admonition" in classes:  # Sphinx makes a class of a box's title
            return False
        found = self._found.get(names)
        if found is None:
            found = self._found[names] = self._suspect_words(names)
        if not found or (found is not _UNSEEN_CLASSES and _is_running_text(node, tag)):
            return False
        if not found.isdisjoint(_COMMENTS):
            return node.css_first("h1, main") is None
        return not self._is_too_much_to_lose(node, lists_links=found <= _LINK_LISTS)

    def _suspect_words(self, names: str) -> frozenset[str]:
        if not _UNSEEN_CLASSES.isdisjoint(names.split()):
            return _UNSEEN_CLASSES
        if self._suspect.isdisjoint(map(str.lower, _WORD.findall(names))):
            return frozenset()
        return self._suspect.intersection(map(str.lower, _WORD.findall(_MEANINGLESS.sub("", names))))

    def _is_too_much_to_lose(self, node: LexborNode, *, lists_links: bool = False) -> bool:
        """Wrappers of the whole page have names such as `sidebar-layout` too."""
        if node.css_first("pre"):
            return True
        size = len(node.text(strip=True))
        if lists_links and size > 200 and unlinked_size(node) > 0.9 * size:
            return True
        self._scope_size = self._scope_size or len(self._scope.text(strip=True))
        share = size / (self._scope_size or 1)
        if share > 0.8:
            return True
        if share < 0.1 or size < 200:
            return False
        has_title = node.css_first("h1") is not None
        return (share > 0.4 or has_title) and unlinked_size(node) > size * (0.15 if has_title else 0.5)


def _is_running_text(node: LexborNode, tag: str) -> bool:
    """Sentences among an article's other paragraphs are its own, whatever their class is called."""
    neighbours = _is_article_part(node, "prev") + _is_article_part(node, "next")
    if neighbours < (1 if tag == "p" else 2):
        return False
    text = node.text().strip()
    is_prose = size_of(text) >= _SENTENCE and text.endswith(tuple(".:!?。：！？)"))
    return is_prose and not node.css_first("form, input, button") and unlinked_size(node) > len(text) / 2


def _is_article_part(node: LexborNode, side: str) -> bool:
    """Of the element on that side of this one."""
    found: LexborNode | None = getattr(node, side)
    while found is not None and not found.is_element_node:
        found = getattr(found, side)
    return found is not None and found.tag in _ARTICLE_PARTS


def unlinked_size(node: LexborNode) -> int:
    return len(node.text(strip=True)) - sum(len(link.text(strip=True)) for link in node.css("a"))


def is_unseen(attributes: Attributes) -> bool:
    """For inline elements, which are too many and too small to judge as containers are."""
    classes = attributes.get("class")
    return bool(classes and not _UNSEEN_CLASSES.isdisjoint(classes.split())) or _is_hidden(attributes)


def _is_hidden(attributes: Attributes) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _HIDING_STYLE.search(style))


def _hidden_by_class(classes: str) -> bool:
    return "hidden" in classes.split() and ":" not in classes  # `hidden md:block` shows on a desktop

"""Turns the links between a manual's pages into `guides:` addresses."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace

from lsp_search.common.escape import escape_inline, link_target
from lsp_search.guides.model import GuidePage, Reference
from lsp_search.guides.reading.drafts import Draft
from lsp_search.guides.reading.marks import HERE
from lsp_search.guides.reading.outline import LinkTarget
from lsp_search.guides.reading.sphinx import sphinx_id

_LINK = re.compile(
    rf"\[((?:[^\[\]\\`\n]++|\\.|`[^`\n]*+`|\[[^\[\]\n]*+\](?!\()){{0,200}}+)\]\({re.escape(HERE)}([^()\s]*)\)"
)
_LEFT_OVER = re.compile(rf"\]\({re.escape(HERE)}[^()\s]*\)")
_PAGE_ENDING = re.compile(r"(?:(?:^|/)(?:_?index|README))?(?:\.(?:mdx?|markdown|rst|txt|ipynb|html))?/?$")
_PLAIN_TARGET = re.compile(r"[\w/#.-]+", re.ASCII)
_ORDER_PREFIX = re.compile(r"(?<![^/])\d{1,3}-")  # `01-app/02-guides` is served as `app/guides`

_Place = tuple[str, str, str]  # path, anchor and title


@lru_cache(maxsize=1 << 14)
def site_path(path: str) -> str:
    """A page's path as its site has it, without a suffix."""
    return without_order(_PAGE_ENDING.sub("", path, count=1))


def without_order(path: str) -> str:
    return _ORDER_PREFIX.sub("", path)


def link_pages(drafts: Sequence[Draft], root: str, address: str) -> list[GuidePage]:
    """A page's address is `address` and its path. A file that another includes, or repeats, is no page."""
    included = {path for draft in drafts for path in draft.included}
    distinct: dict[str, Draft] = {}
    for draft in drafts:
        if draft.page.path not in included or draft.included:
            distinct.setdefault(draft.page.markdown, draft)
    linker = _Linker(list(distinct.values()), root, address)
    return [linker.link(draft.page) for draft in distinct.values()]


class _Linker:
    def __init__(self, drafts: Sequence[Draft], root: str, address: str) -> None:
        self._root = root
        self._address = address
        self._pages = {site_path(draft.page.path): draft.page for draft in drafts}
        self._by_last_part: dict[str, list[GuidePage]] = defaultdict(list)
        self._named: dict[str, list[tuple[str, LinkTarget]]] = defaultdict(list)
        self._anchors: dict[str, dict[str, str]] = {}
        self._with_members = {stub.name for d in drafts for stub in d.page.stubs if stub.members != ()}
        for draft in drafts:
            self._pages.setdefault(site_path(draft.served_as).lstrip("/"), draft.page)
            self._by_last_part[_last_part(draft.served_as)].append(draft.page)
            for target in draft.targets:
                key = target.name.lower() if target.kind == "label" else target.name
                self._named[key].append((draft.page.path, target))

    def link(self, page: GuidePage) -> GuidePage:
        references: list[Reference] = []
        places: dict[str, _Place | None] = {}

        def rewrite(found: re.Match[str]) -> str:
            text, written = found[1], found[2]
            if written not in places:
                places[written] = self._find(page, written)
            if not (place := places[written]):
                beside = found.string[max(found.start() - 1, 0)] + found.string[found.end() : found.end() + 1]
                return f" {text} " if "`" in beside else text  # two code spans that touch would become one
            path, anchor, title = place
            text = escape_inline(title) if title and "!=" in written else text
            references.append(Reference(path, anchor))
            return f"[{text}]({self._address}{_quoted(f'{path}#{anchor}' if anchor else path)})"

        markdown = _LINK.sub(rewrite, page.markdown)
        markdown = _LEFT_OVER.sub("] ", markdown) if HERE in markdown else markdown
        return replace(page, markdown=markdown, references=tuple(references))

    def _find(self, page: GuidePage, written: str) -> _Place | None:
        if not written.startswith("?"):
            path, _, fragment = written.partition("#")
            return self._at(page, unquote(path.partition("?")[0]), unquote(fragment))
        role, _, name = written[1:].partition("=")
        role, name = role.rstrip("!"), " ".join(unquote(name).split())
        if role == "file":
            return self._at(page, name, "")
        if role == "doc" and ":" not in name:  # with a colon it is another project's
            base = self._root if name.startswith("/") else posixpath.dirname(page.path)
            return self._at(page, posixpath.normpath(posixpath.join(base, name.lstrip("/"))), "")
        if role == "section" and sphinx_id(name) in page.anchors:
            return page.path, sphinx_id(name), ""
        return self._by_name(page, role, name)

    def _at(self, page: GuidePage, path: str, fragment: str) -> _Place | None:
        """A path from the site's top lacks the docs folder, and may start with folders of the site's own."""
        parts = site_path(path).split("/")
        tried = [
            "/".join(parts),
            *(site_path(self._root + "/".join(parts[n:])) for n in range(min(3, len(parts)))),
        ]
        # A page that is served as a folder links to its neighbours through `..`.
        above = posixpath.dirname(posixpath.dirname(page.path))
        tried.append(site_path(posixpath.dirname(page.path) + path.removeprefix(above)))
        found = (
            page
            if path == page.path
            else next((self._pages[key] for key in tried if key in self._pages), None)
        )
        # A site may arrange its pages in any way, but it mostly keeps their names.
        if found is None and len(namesakes := self._by_last_part.get(_last_part(path), [])) == 1:
            found = namesakes[0]
        if found is None:  # MyST also takes a label or a name for an address
            return self._by_name(page, "any", posixpath.basename(path))
        if fragment and fragment not in found.anchors:
            if found.path not in self._anchors:
                self._anchors[found.path] = {_letters(anchor): anchor for anchor in reversed(found.anchors)}
            label = self._by_name(page, "ref", fragment) if found is page else None
            fragment = self._anchors[found.path].get(_letters(fragment), "")
            if label and not fragment:
                return label
        return found.path, fragment, found.title

    def _by_name(self, page: GuidePage, role: str, name: str) -> _Place | None:
        """Of the things that have this name, one of the role's kind, on this page if there is a choice."""
        name = name.removesuffix("()").lstrip(".")
        if role in ("ref", "term", "section"):
            found = self._named.get(name.lower(), [])
        else:
            name = name.rpartition(" ")[2].partition("=")[0] if role == "option" else name
            parts = name.split(".")
            names = [name, *(".".join(parts[-count:]) for count in (2, 1) if parts[-count:][0][:1].isupper())]
            found = next(filter(None, map(self._named.get, names)), [])
            # `pandas.Index` is not the glossary's "Index".
            found = [one for one in found if role == "any" or one[1].kind != "term"]
        if not found:
            owner, _, member = name.rpartition(".")
            place = self._by_name(page, "class", owner) if owner.rpartition(".")[2][:1].isupper() else None
            # A stub's members get their anchors when its page is opened.
            return (
                (place[0], f"{place[1]}.{member}", "") if place and place[1] in self._with_members else None
            )
        path, target = max(found, key=lambda one: (_abbreviates(role, one[1].kind), one[0] == page.path))
        return path, target.anchor, target.title


def _last_part(path: str) -> str:
    return _letters(site_path(path).rpartition("/")[2])


def _quoted(target: str) -> str:
    return target if _PLAIN_TARGET.fullmatch(target) else link_target(target)


def _abbreviates(role: str, kind: str) -> bool:
    """A role is usually short for its directive: `meth` for `method`, `ttag` for `templatetag`."""
    letters = iter(kind)
    return kind == "label" if role == "ref" else all(letter in letters for letter in role)


def _letters(anchor: str) -> str:
    return re.sub(r"[\W_]", "", anchor.lower())

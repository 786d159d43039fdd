"""A whole manual's pages."""

from collections.abc import Iterable, Sequence

from lsp_search.guides.files import Files
from lsp_search.guides.model import GuidePage
from lsp_search.guides.reading.drafts import Draft, draft_page
from lsp_search.guides.reading.layout import DocsLayout
from lsp_search.guides.reading.links import Linker


def read_manual(files: Files, layout: DocsLayout, address: str) -> list[GuidePage]:
    """`address` is the manual's own, ending in a slash."""
    return link_pages(draft_pages(files, layout, [*layout.pages, *layout.changelogs]), layout, address)


def draft_pages(files: Files, layout: DocsLayout, paths: Iterable[str]) -> list[Draft]:
    return [draft for path in paths if (draft := draft_page(files, layout, path))]


def link_pages(drafts: Sequence[Draft], layout: DocsLayout, address: str) -> list[GuidePage]:
    """A file that another includes, or repeats, is no page of its own."""
    included = {path for draft in drafts for path in draft.included}
    distinct = {
        draft.page.markdown: draft
        for draft in reversed(drafts)
        if draft.page.path not in included or draft.included
    }
    kept = list(reversed(distinct.values()))
    linker = Linker(kept, layout.root, address)
    return [linker.link(draft.page) for draft in kept]

"""The hover on an import."""

from lsp_search.common.messages import message
from lsp_search.context.stack import StackItem
from lsp_search.render import document as d


def import_panel(item: StackItem, docs_url: str | None) -> d.Document:
    name = item.package.name if item.package else item.name
    docs = d.Link(message("Docs"), docs_url) if docs_url else None
    return [d.Paragraph(d.dotted(d.Strong(f"{name} {item.version or ''}"), docs))]

"""Builds archives, and serves them as a package index and GitHub would."""

import hashlib
import io
import tarfile
import textwrap

from lsp_search.guides.reading.drafts import draft_page
from lsp_search.guides.reading.layout import find_layout
from lsp_search.guides.reading.links import link_pages
from tests.support.loopback import Reply

FILLER = "\n\n".join(f"Paragraph {number} says how leaves are kept dry." for number in range(60))


def encoded(files):
    return {
        path: text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        for path, text in files.items()
    }


def tarball(files, top="project-1.0/", compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for path, data in encoded(files).items():
            member = tarfile.TarInfo(top + path)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def manual(text="Steep for three minutes."):
    return {
        "docs/index.md": f"# Tea\n\n{FILLER}\n\nSee [brewing](brewing.md#steeping).",
        "docs/brewing.md": f"# Brewing\n\nBoil water.\n\n## Steeping\n\n{text}",
    }


def read_manual(files, layout, address):
    drafts = (draft_page(files, layout, path) for path in layout.paths)
    return link_pages(list(filter(None, drafts)), layout.root, address)


def pages_of(files, **options):
    """The pages by path, with all the files taken for docs unless `folder` says otherwise."""
    files = encoded(files)
    layout = find_layout(files, "tea", "1.0", **{"folder": ""} | options)
    return {page.path: page for page in read_manual(files, layout, "guides:python/tea@1.0/")}


def serve_sdist(web, name, version, archive, digest=None, as_html=False):
    filename, digest = f"{name}-{version}.tar.gz", digest or hashlib.sha256(archive).hexdigest()
    listing = {"files": [{"filename": filename, "url": f"/files/{filename}", "hashes": {"sha256": digest}}]}
    link = f'<a href="../../files/{filename}#sha256={digest}">{filename}</a>'
    web.routes[f"/pypi/{name}/"] = Reply(link if as_html else listing)
    web.routes[f"/files/{filename}"] = Reply(archive)


def serve_tag(web, repository, ref, archive):
    path = f"/github/repos/{repository}/tarball/{ref}".rstrip("/")
    web.routes[path] = lambda request: Reply(archive) if request.path == path else Reply("", 404)

"""Finds the manual and the changelogs among a project's files."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable

from msgspec import Struct

from lsp_search.guides.files import CHANGELOG_FILE, CHANGELOG_NAME, DOCS_FOLDER, PAGE_SUFFIXES, Files

_NOT_DOCS_FOLDER = re.compile(
    r"tests?|testing|__tests__|fixtures|examples?|templates?|vendor|third[-_]?party|node_modules|\..*"
)
_SKIPPED = re.compile(
    r"(?:^|/)(?:_(?:build|static|sources|templates?|themes?|ext|includes?|partials|snippets)|\.[^/]+"
    r"|node_modules|versioned_docs|i18n(?=/\w\w(?:-\w+)?/)|locales?|translations(?=/\w\w(?:-\w+)?/))/"
    r"|(?:^|/)(?:_(?!index)[^/]*|(?:SUMMARY|AGENTS|CLAUDE|LICENSE|404)\.\w+|(?:print|toc|genindex)\.html)$"
)
_CHANGELOG_PATH = re.compile(rf"(?:^|/)(?:{CHANGELOG_NAME})(?:[-_.]v?\d|[./]|$)", re.IGNORECASE)
_UPGRADE_PATH = re.compile(r"migrat|upgrad", re.IGNORECASE)
_LANGUAGE = re.compile(
    r"(ar|az|bg|bn|cs|da|de|el|em|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|ur|vi|yo|zh)"
    r"(?:[-_](?:[A-Za-z]{2}|han[st]))?",
    re.IGNORECASE,
)
_SITE_FILES = ("conf.py", "index.rst", "index.md", "index.mdx", "index.txt", "contents.rst")
MIN_DOCS_BYTES = 2000  # less is a pointer to docs that are elsewhere


class DocsLayout(Struct, frozen=True):
    root: str  # where the site's paths start; empty, or it ends in a slash
    pages: tuple[str, ...]
    changelogs: tuple[str, ...]  # outside the docs folder
    generator: str = "github"  # what builds the site from Markdown, which decides the headings' fragments
    version: str = ""  # that the manual is for
    modules: dict[str, str] = {}  # as in `Origin`


def find_layout(
    files: Files, name: str, version: str = "", *, language: str = "en", folder: str | None = None
) -> DocsLayout:
    """`folder` lists where the docs are, if that is known. `name` is the package's, for a monorepo."""
    short = name.rpartition("/")[2].lower()
    candidates = sorted(path for path in files if path.lower().endswith(PAGE_SUFFIXES))
    sources = [path for path in candidates if not path.endswith(".html")]
    tops = [f"{top}/" for top in folder.split()] if folder else [""]
    if folder is None or (folder and not any(path.startswith(tops[0]) for path in sources)):
        folder, tops = None, _docs_folders(files, sources, short)  # a known site may have been rearranged
    pages = [
        p for top in tops for p in candidates if p.startswith(top) and not _SKIPPED.search(p[len(top) :])
    ]
    pages = _without_translations(_in_main_formats(pages, folder is not None), language)
    pages = _without_other_versions(pages, version.partition(".")[0])
    if folder is None and sum(len(files[path]) for path in pages) < MIN_DOCS_BYTES:
        pages = []
    changelogs = sorted(set(_changelogs(files, short)) - set(pages))
    top = tops[0] if tops else ""
    return DocsLayout(
        _root(files, pages, top), tuple(pages), tuple(changelogs), _generator(files, top), version
    )


def is_changelog_path(path: str) -> bool:
    return bool(_CHANGELOG_PATH.search(path)) and not _UPGRADE_PATH.search(posixpath.basename(path))


def is_upgrade_path(path: str) -> bool:
    return bool(_UPGRADE_PATH.search(path))


def _docs_folders(files: Files, candidates: Iterable[str], name: str) -> list[str]:
    """The one with most text, where each step down counts against it unless it is the package's own."""
    sizes: Counter[str] = Counter()
    for path in candidates:
        *folders, _ = path.split("/")
        for depth, folder in enumerate(folders[:5]):
            if _NOT_DOCS_FOLDER.fullmatch(folder):
                break
            if DOCS_FOLDER.fullmatch(folder) or folder == "content":
                is_own = name in folders[:depth]
                sizes["/".join(folders[: depth + 1]) + "/"] += len(files[path]) // (1 if is_own else 4**depth)
                break
    return [folder for folder, _ in sizes.most_common(1)]


def _in_main_formats(pages: list[str], may_be_built: bool) -> list[str]:
    """`.txt` and `.html` files are pages only where most are: elsewhere they are word lists and templates."""
    pages = [path for path in pages if not path.endswith("requirements.txt")]
    for suffix in (".html", ".txt"):
        is_main = 2 * sum(path.endswith(suffix) for path in pages) > len(pages)
        if not is_main or (suffix == ".html" and not may_be_built):
            pages = [path for path in pages if not path.endswith(suffix)]
    return pages


def _without_translations(pages: list[str], language: str) -> list[str]:
    """A translation is in a folder named for its language, or has that before its suffix: `intro.fr.md`."""
    everything = set(pages)
    spoken = {path: _language_of(path) for path in pages}
    codes = {code for code, _ in spoken.values()}
    # `id` and `it` are words too, so a folder counts only beside English or if it repeats the originals.
    translated = {code for code, original in spoken.values() if "en" in codes or original in everything}
    wanted = {"", "en", language.lower(), language.lower()[:2]}
    return [path for path in pages if spoken[path][0] in wanted or spoken[path][0] not in translated]


def _without_other_versions(pages: list[str], major: str) -> list[str]:
    """Of folders such as `4x` and `5.x`, the manual's own, or else the newest."""
    majors = {path: found[1] for path in pages if (found := re.search(r"/v?(\d{1,3})\.?x/", path))}
    kept = major if major in majors.values() else max(majors.values(), key=int, default="")
    return [
        path
        for path in pages
        if majors.get(path, kept) == kept or is_changelog_path(path) or is_upgrade_path(path)
    ]


def _language_of(path: str) -> tuple[str, str]:
    """The language that the path names, and the path without it."""
    *folders, name = path.split("/")
    for index, folder in enumerate(folders):
        if _LANGUAGE.fullmatch(folder):
            code = folder.lower().replace("_", "-")
            return "en" if code[:2] == "en" else code, "/".join(
                [*folders[:index], *folders[index + 1 :], name]
            )
    if (found := re.search(r"[._]([a-z]{2}(?:[-_]\w{2,4})?)(?=\.\w+$)", name)) and _LANGUAGE.fullmatch(
        found[1]
    ):
        return found[1].lower().replace("_", "-"), path.replace(found[0] + ".", ".")
    return "", path


def _root(files: Files, pages: Collection[str], top: str) -> str:
    """The shallowest folder that has the site's first page or configuration, English first."""
    sites = {
        path.removesuffix(name)
        for path in files
        if path.startswith(top) and (name := path.rpartition("/")[2]) in _SITE_FILES
    }
    english = [path for path in pages if _language_of(path)[0] in ("", "en")] or pages
    fitting = (site for site in sites if 2 * sum(path.startswith(site) for path in english) > len(english))
    return min(fitting, key=lambda site: (site + "conf.py" not in files, len(site)), default=top)


def _generator(files: Files, top: str) -> str:
    if any(path.endswith(("mkdocs.yml", "mkdocs.yaml")) for path in files):
        return "mkdocs"
    manifests = (files.get(folder + "package.json", b"") for folder in (top, ""))
    return "vitepress" if any(b'"vitepress"' in manifest for manifest in manifests) else "github"


def _changelogs(files: Files, name: str) -> Iterable[str]:
    """Those at the top, and in a monorepo those in the package's own folder."""
    for path in files:
        folder, _, file = path.rpartition("/")
        is_own = not folder or (folder.rpartition("/")[2].lower() == name and folder.count("/") < 3)
        if is_own and CHANGELOG_FILE.fullmatch(file):
            yield path

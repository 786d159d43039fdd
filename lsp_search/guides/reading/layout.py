"""Finds the manual and the changelogs among a project's files."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable

from msgspec import Struct

from lsp_search.guides.editions import is_same_name
from lsp_search.guides.files import (
    CHANGELOG_FILE,
    CHANGELOG_NAME,
    DOCS_FOLDER,
    PAGE_SUFFIXES,
    README_FILE,
    Files,
    text_of,
)

# What may lie above a docs folder, beside the package's own folder. Any other may be another project's.
_SITE_FOLDER = re.compile(
    r"apps?|packages|libs?|dist|src|source|python|js|pages|public|www|web|adev|.*(?:sites?|docs)"
)
_SKIPPED = re.compile(
    r"(?:^|/)(?:_(?:build|static|sources|templates?|themes?|ext|includes?|partials|snippets)|\.[^/]+"
    r"|node_modules|agent-skills|versioned_docs|i18n(?=/\w\w(?:-\w+)?/)|locales?|translations(?=/\w\w(?:-\w+)?/))/"
    r"|(?:^|/)(?:_(?!index)[^/]*|(?:SUMMARY|AGENTS|CLAUDE|LICENSE|404)\.\w+|(?:print|toc|genindex)\.html)$"
)
_CHANGELOG_PATH = re.compile(rf"(?:^|/)(?:{CHANGELOG_NAME})(?:[-_.]v?\d|[./]|$)", re.IGNORECASE)
_UPGRADE_PATH = re.compile(r"migrat|upgrad", re.IGNORECASE)
_LANGUAGE = re.compile(
    r"(?i:(ar|az|bg|bn|br|ca|cn|cs|da|de|el|em|en|es|fa|fi|fr|he|hi|hr|hu|id|it|ja|jp|ka|ko|kr|ku|lt|nb|nl|pl|pt"
    r"|ro|ru|sk|sr|sv|ta|th|tr|tw|ua|uk|ur|uz|vi|yo|zh))(?:[-_]?([A-Z]{2}|[Hh]an[st])|[-_]([a-z]{2}))?"
)
_FRAMEWORKS = {"react", "preact", "vue", "angular", "svelte", "solid", "lit", "qwik"}
_MANIFESTS = ("package.json", "pyproject.toml")
_SAMPLE = re.compile("test|fixture|example|template")
_MANIFEST_FIELD = re.compile(r'(?m)^\s{0,4}"?(name|version)"? ?[:=] "([^"]+)"')
_GALLERY = re.compile(r"(?:examples|galleries|tutorials)/.*\.(?:py|rst)")
_SITE_FILES = ("conf.py", "index.rst", "index.md", "index.mdx", "index.txt", "contents.rst")
MIN_DOCS_BYTES = 2000  # less is a pointer to docs that are elsewhere
MIN_README_SHARE = 0.1  # of the docs' size. A shorter README only advertises them


class DocsLayout(Struct, frozen=True):
    root: str  # where the site's paths start; empty, or it ends in a slash
    pages: tuple[str, ...]
    changelogs: tuple[str, ...]  # outside the docs folder
    readmes: tuple[str, ...] = ()
    generator: str = "github"  # what builds the site from Markdown, which decides the headings' fragments
    name: str = ""  # of the package
    version: str = ""  # that the manual is for
    modules: dict[str, str] = {}  # as in `Origin`

    @property
    def paths(self) -> tuple[str, ...]:
        return *self.pages, *self.readmes, *self.changelogs


def find_layout(
    files: Files, name: str, version: str = "", *, language: str = "en", folder: str | None = None
) -> DocsLayout:
    """`folder` lists where the docs are, if that is known. `name` is the package's, for a monorepo."""
    short = name.rpartition("/")[2].lower()
    own = {short, f"packages/{short}", *own_manifests(files, name)} - {""}  # in a repository of several
    candidates = sorted(path for path in files if path.lower().endswith(PAGE_SUFFIXES))
    sources = [path for path in candidates if not path.endswith(".html")]
    tops = [f"{top}/" for top in folder.split()] if folder else [""]
    if folder is None or (folder and not any(path.startswith(tops[0]) for path in sources)):
        folder, tops = None, _docs_folders(files, sources, own)  # a known site may have been rearranged
    pages = [
        p for top in tops for p in candidates if p.startswith(top) and not _SKIPPED.search(p[len(top) :])
    ]
    pages = _without_translations(_in_main_formats(pages, folder is not None), language)
    pages = _without_other_frameworks(_without_other_versions(pages, version.partition(".")[0]), short)
    size = sum(len(files[path]) for path in pages)
    if folder is None and size < MIN_DOCS_BYTES:
        pages = []
    top = tops[0] if tops else ""
    root = _root(files, pages, top)
    if pages and b"sphinx_gallery" in files.get(root + "conf.py", b""):
        pages += sorted(set(filter(_GALLERY.fullmatch, files)) - set(pages))
    changelogs = _files_in(files, {"", *own}, CHANGELOG_FILE)
    readmes = _files_in(files, own - {short}, README_FILE) or _files_in(files, {""}, README_FILE)
    if folder or sum(len(files[path]) for path in readmes) < MIN_README_SHARE * size:
        readmes = []
    return DocsLayout(
        root=root,
        pages=tuple(pages),
        changelogs=tuple(sorted(set(changelogs) - set(pages))),
        readmes=tuple(sorted(set(readmes) - set(pages))),
        generator=_generator(files, top),
        name=name,
        version=version,
    )


def own_manifests(files: Files, name: str) -> dict[str, str]:
    """The folders whose manifest has the package's name, and the version that each gives."""
    found = {}
    for path, data in files.items():
        folder, _, file = path.rpartition("/")
        if file in _MANIFESTS and not _SAMPLE.search(folder.replace(name.rpartition("/")[2], "")):
            fields = dict(reversed(_MANIFEST_FIELD.findall(text_of(data))))
            if is_same_name(fields.get("name", ""), name):
                found[folder] = fields.get("version", "0.0.0")
    return found


def is_changelog_path(path: str) -> bool:
    return bool(_CHANGELOG_PATH.search(path)) and not _UPGRADE_PATH.search(posixpath.basename(path))


def is_upgrade_path(path: str) -> bool:
    return bool(_UPGRADE_PATH.search(path))


def _docs_folders(files: Files, candidates: Iterable[str], own: Collection[str]) -> list[str]:
    """The one with most text, where each step down counts against it unless it is in the package's own."""
    sizes: Counter[str] = Counter()
    for path in candidates:
        *folders, _ = path.split("/")
        is_own = False
        for depth, folder in enumerate(folders[:5]):
            here = "/".join(folders[: depth + 1])
            if DOCS_FOLDER.fullmatch(folder) or folder == "content":
                sizes[here + "/"] += len(files[path]) // (1 if is_own else 4**depth)
                break
            is_own = is_own or here in own
            if not (here in own or _SITE_FOLDER.fullmatch(folder)):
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
    # `id` and `it` are words too, so such a folder counts only beside English or if it repeats the originals.
    translated = {code for code, original in spoken.values() if "en" in codes or original in everything}
    translated |= {code for code in codes if "" in codes and ("-" in code or code in ("zh", "ja", "ko"))}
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


def _without_other_frameworks(pages: list[str], name: str) -> list[str]:
    """`react-query` shares its site with `vue-query`, and each has a folder in it."""
    own = _FRAMEWORKS.intersection(name.split("-"))
    has_folder = any(not own.isdisjoint(path.split("/")) for path in pages)
    return [path for path in pages if not has_folder or (_FRAMEWORKS - own).isdisjoint(path.split("/"))]


def _language_of(path: str) -> tuple[str, str]:
    """The language that the path names, and the path without it."""
    for part in re.finditer(r"(?<![^/])([\w-]{2,7})/|[._]([a-z]{2}(?:[-_]\w{2,4})?)(?=\.\w+$)", path):
        if found := _LANGUAGE.fullmatch(part[1] or part[2]):
            code = "-".join(filter(None, found.groups())).lower()
            return "en" if code[:2] == "en" else code, path[: part.start()] + path[part.end() :]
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


def _files_in(files: Files, folders: Collection[str], pattern: re.Pattern[str]) -> list[str]:
    parts = ((path, *posixpath.split(path)) for path in files)
    return [path for path, folder, name in parts if folder in folders and pattern.fullmatch(name)]

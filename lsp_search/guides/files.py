"""The text files of an archive or a folder, in memory. Nothing is ever unpacked to the disk."""

import contextlib
import lzma
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message

MB = 1_000_000
MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 2000 * MB  # of all files, kept or not
MAX_TEXT_BYTES = 100 * MB  # of all that may be pages
MAX_PAGE_BYTES = 5 * MB
MAX_HEADER_BYTES = 10_000  # of a name and its attributes
MAX_EXAMPLE_BYTES = 100_000  # of a file that only an include could show
MAX_EXAMPLES_BYTES = 100 * MB  # of all those, and of HTML

Files = dict[str, bytes]  # by path from the top of the project, with forward slashes

PAGE_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".ipynb", ".html")
_EXAMPLE_SUFFIXES = (
    ".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte", ".rs", ".go",
    ".c", ".h", ".sh", ".sql", ".css", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".inc",
    ".html",
)  # fmt: skip
DOCS_FOLDER = re.compile(r"docs?|documentation|guides?|manual|book|user[-_]?guide", re.IGNORECASE)
CHANGELOG_NAME = r"change[-_]?(?:s|logs?)|history|news|releases?(?:[-_]?notes)?|what[-_]?s[-_]?new"
CHANGELOG_FILE = re.compile(
    rf"(?:{CHANGELOG_NAME}|(?:migrat(?:ion|ing)|upgrad(?:e|ing))(?:[-_][\w-]+)?)"
    r"(?:[-_.]v?\d[\w.]*?)?(?:\.(?:mdx?|markdown|rst|txt))?",
    re.IGNORECASE,
)
# The manual of a package that has no docs folder.
README_FILE = re.compile(r"(?:readme|api|usage|guide|tutorial|examples|faq)\.(?:md|rst)", re.IGNORECASE)
_SKIPPED_FOLDERS = {"node_modules", ".git", ".venv", "__pycache__"}

# Path, size, and how to read a plain file, or where a link leads.
_Member = tuple[str, int, Callable[[], bytes] | str | None]


def read_files(path: Path, parts: Sequence[str] = ()) -> Files:
    """These parts of a folder or else all, or an archive without the one folder that it may be wrapped in."""
    try:
        if path.is_dir():
            return _collect(_folder_members(path, parts))
        files = _collect(_zip_members(path) if zipfile.is_zipfile(path) else _tar_members(path))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError):
        raise Failure(message("The file is damaged, or is not a tar or ZIP archive.")) from None
    except OSError as error:
        raise Failure(
            message("The file cannot be read: {reason}.", reason=error.strerror or str(error))
        ) from None
    tops = {name.partition("/")[0] + "/" for name in files}
    top = tops.pop() if len(tops) == 1 else ""
    return {name.removeprefix(top): data for name, data in files.items()}


def manual_parts(package: Path) -> tuple[str, ...]:
    """The docs folders, README and changelogs of an installed package, without reading all its files."""
    parts = []
    for base in ("", "dist/"):
        with contextlib.suppress(OSError), os.scandir(package / base) as entries:
            parts += [
                base + entry.name
                for entry in entries
                if (DOCS_FOLDER if entry.is_dir() else CHANGELOG_FILE).fullmatch(entry.name)
                or README_FILE.fullmatch(base + entry.name)
            ]
    return tuple(sorted(parts))


def folder_stamp(path: Path, *, whole: bool) -> object:
    """Something that changes when the archive, the folder or (if not `whole`) its manual's parts do."""
    try:
        if path.is_file():
            stats = [path.stat()]
        else:
            parts = () if whole else manual_parts(path)
            entries = _files_under(path, parts) if whole or parts else ()
            stats = [entry.stat() for _, entry in islice(entries, MAX_FILES)]
    except OSError:
        return None
    return len(stats), sum(stat.st_size for stat in stats), str(sum(stat.st_mtime_ns for stat in stats))


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _collect(members: Iterator[_Member]) -> Files:
    files: Files = {}
    links: dict[str, str] = {}
    unpacked = kept = examples = 0
    for count, (name, size, read) in enumerate(members, 1):
        unpacked += size
        if count > MAX_FILES:
            raise Failure(message("It has more than {limit} files.", limit=MAX_FILES))
        if unpacked > MAX_UNPACKED_BYTES:
            raise Failure(message("It unpacks to more than {limit} MB.", limit=MAX_UNPACKED_BYTES // MB))
        name = posixpath.normpath(name.replace("\\", "/"))
        if not read or size > _size_limit(name) or name.startswith(("/", "../")):
            continue
        if isinstance(read, str):
            links[name] = posixpath.normpath(posixpath.join(posixpath.dirname(name), read))
        elif name.lower().endswith(_EXAMPLE_SUFFIXES):
            examples += size
            if examples <= MAX_EXAMPLES_BYTES:  # a large project's code is no reason to go without its manual
                files[name] = read()
        elif (kept := kept + size) > MAX_TEXT_BYTES:
            raise Failure(message("It has more than {limit} MB of text.", limit=MAX_TEXT_BYTES // MB))
        else:
            files[name] = read()
    # `docs/index.md` is often a link to the README. A file is lent once, so links cannot multiply the text.
    lent = {target: name for name, target in links.items() if target in files}
    return files | {name: files[target] for target, name in lent.items()}


def _size_limit(path: str) -> int:
    name = path.rpartition("/")[2].lower()
    if name.endswith(PAGE_SUFFIXES) or name == "pkg-info" or CHANGELOG_FILE.fullmatch(name):
        return MAX_PAGE_BYTES
    return MAX_EXAMPLE_BYTES if name.endswith(_EXAMPLE_SUFFIXES) else -1


class _TarMember(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile keeps a long name as a member's content, and would read that whatever its size."""
        if not self.isfile() and self.size > MAX_HEADER_BYTES:
            raise tarfile.ReadError
        return super()._proc_member(archive)  # type: ignore[misc,no-any-return]


def _tar_members(path: Path) -> Iterator[_Member]:
    with tarfile.open(path, tarinfo=_TarMember) as archive:
        while member := archive.next():
            file = archive.extractfile(member) if member.isfile() else None
            yield member.name, member.size, file.read if file else member.linkname if member.issym() else None


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            yield (
                member.filename,
                member.file_size,
                None if member.is_dir() else partial(archive.read, member),
            )


def _folder_members(top: Path, parts: Sequence[str]) -> Iterator[_Member]:
    """A link may lead anywhere within the folder, and nowhere outside it."""
    top = top.resolve()
    for name, entry in _files_under(top, parts):
        if not entry.is_symlink() or Path(entry).resolve().is_relative_to(top):
            yield name, entry.stat().st_size, Path(entry).read_bytes


def _files_under(top: Path, parts: Sequence[str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each with its path from `top`. Every search looks at these, and `os.walk` takes twice as long."""
    folders = [""]
    for folder in folders:
        with contextlib.suppress(OSError), os.scandir(top / folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                name = folder + entry.name
                if parts and not any(_is_on_the_way(name, part) for part in parts):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders += [] if entry.name in _SKIPPED_FOLDERS else [f"{name}/"]
                elif _size_limit(entry.name) > 0 and entry.is_file():
                    yield name, entry


def _is_on_the_way(path: str, part: str) -> bool:
    return f"{path}/".startswith(f"{part}/") or part.startswith(f"{path}/")

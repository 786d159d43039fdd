"""The text files of an archive or a folder, in memory. Nothing is ever unpacked to the disk."""

import lzma
import os
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message

MB = 1_000_000
MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 2000 * MB  # of all files, kept or not
MAX_TEXT_BYTES = 150 * MB  # of the files that are kept
MAX_PAGE_BYTES = 5 * MB
MAX_EXAMPLE_BYTES = 100_000  # of a file that only an include could show

Files = dict[str, bytes]  # by path from the top of the project, with forward slashes

PAGE_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".ipynb")
_EXAMPLE_SUFFIXES = (
    ".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte", ".rs", ".go",
    ".c", ".h", ".sh", ".sql", ".html", ".css", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".inc",
)  # fmt: skip
_SKIPPED_FOLDERS = {"node_modules", ".git", ".venv", "__pycache__"}

_Member = tuple[str, int, Callable[[], bytes] | None]  # path, size, and how to read it if it is a plain file


def read_files(path: Path) -> Files:
    """A folder, or a tar or ZIP archive without the one folder that it may be wrapped in."""
    try:
        if path.is_dir():
            return _collect(_folder_members(path))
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


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _collect(members: Iterator[_Member]) -> Files:
    files: Files = {}
    unpacked = kept = 0
    for count, (name, size, read) in enumerate(members, 1):
        unpacked += size
        if count > MAX_FILES:
            raise Failure(message("It has more than {limit} files.", limit=MAX_FILES))
        if unpacked > MAX_UNPACKED_BYTES:
            raise Failure(message("It unpacks to more than {limit} MB.", limit=MAX_UNPACKED_BYTES // MB))
        name = posixpath.normpath(name.replace("\\", "/"))
        if read and size <= _size_limit(name) and not name.startswith(("/", "../")):
            kept += size
            if kept > MAX_TEXT_BYTES:
                raise Failure(message("It has more than {limit} MB of text.", limit=MAX_TEXT_BYTES // MB))
            files[name] = read()
    return files


def _size_limit(name: str) -> int:
    lower = name.lower()
    if lower.endswith(PAGE_SUFFIXES) or "." not in lower.rpartition("/")[2]:
        return MAX_PAGE_BYTES
    return MAX_EXAMPLE_BYTES if lower.endswith(_EXAMPLE_SUFFIXES) else -1


def _tar_members(path: Path) -> Iterator[_Member]:
    with tarfile.open(path) as archive:
        while member := archive.next():
            file = archive.extractfile(member) if member.isfile() else None
            yield member.name, member.size, file.read if file else None


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            yield (
                member.filename,
                member.file_size,
                None if member.is_dir() else partial(archive.read, member),
            )


def _folder_members(top: Path) -> Iterator[_Member]:
    """A link may lead anywhere within the folder, and nowhere outside it."""
    top = top.resolve()
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        for name in sorted(names):
            path = Path(folder, name)
            if _size_limit(name) > 0 and path.is_file() and path.resolve().is_relative_to(top):
                yield path.relative_to(top).as_posix(), path.stat().st_size, path.read_bytes

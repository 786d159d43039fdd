"""Reads a package's files without leaving the package."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

MAX_FILE_BYTES = 12_000_000
MAX_FILES = 20_000  # read from one package
MINIFIED_LINE_BYTES = 500  # the mean length of a line


class PackageFiles:
    """Paths are relative to the package's folder, with forward slashes."""

    def __init__(self, folder: str | Path) -> None:
        self._root = os.path.realpath(folder)
        self._reads = 0
        self.has_refused = False  # a limit kept a file from being read

    def read(self, path: str, max_bytes: int = MAX_FILE_BYTES) -> bytes | None:
        """UTF-8 with line feeds. None if it is missing, outside the package, huge or minified."""
        if not (file := self._locate(path)):
            return None
        self._reads += 1
        try:
            if self._reads > MAX_FILES or file.stat().st_size > max_bytes:
                self.has_refused |= max_bytes == MAX_FILE_BYTES
                return None
            data = file.read_text(encoding="utf-8-sig", errors="replace").encode()
        except OSError:
            return None
        return None if len(data) > MINIFIED_LINE_BYTES * (data.count(b"\n") + 10) else data

    def exists(self, path: str) -> bool:
        return self._locate(path) is not None

    def top_names(self) -> list[str]:
        return next(self.walk(lambda _: False), ("", []))[1]

    def walk(self, enters: Callable[[str], bool]) -> Iterator[tuple[str, list[str]]]:
        """Each folder with its files' names, parents first. `enters` is asked about each subfolder's path."""
        for parent, folders, names in os.walk(self._root):
            path = "/".join(Path(parent).relative_to(self._root).parts)
            folders[:] = sorted(name for name in folders if enters(f"{path}/{name}".lstrip("/")))
            yield path, sorted(names)

    def _locate(self, path: str) -> Path | None:
        joined = os.path.join(self._root, path)  # noqa: PTH118 (pathlib is slow here, and raises on bad names)
        if not os.path.isfile(joined):  # noqa: PTH113
            return None
        real = os.path.realpath(joined)
        return Path(real) if real.startswith(self._root + os.sep) else None

"""Where our files live, and how they are written."""

import os
import tempfile
from pathlib import Path

from platformdirs import PlatformDirs

from lsp_search.common.failures import UsageError
from lsp_search.common.messages import message

_DIRS = PlatformDirs("lsp-search", appauthor=False)


def config_file() -> Path:
    return _DIRS.user_config_path / "config.toml"


def cache_folder() -> Path:
    return _DIRS.user_cache_path


def documents_folder() -> Path:
    return cache_folder() / "documents"


def data_folder() -> Path:
    return _DIRS.user_data_path


def state_folder() -> Path:
    return _DIRS.user_state_path


def absolute(path: Path) -> Path:
    try:
        return path.absolute()
    except OSError:
        raise UsageError(message("The current folder no longer exists. Change to another one.")) from None


def make_private(folder: Path) -> Path:
    """Create the folder and its missing parents, open to this user alone."""
    if not folder.parent.exists():
        make_private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whenever the process dies."""
    handle, draft = tempfile.mkstemp(dir=make_private(path.parent), prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)

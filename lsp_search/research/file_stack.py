"""The stack for files on the disk, where no editor has them open."""

from collections.abc import Sequence
from pathlib import Path

from lsp_search.common.failures import UsageError
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.context.session import Session
from lsp_search.context.stack import Stack


def stack_of_files(
    session: Session,
    files: Sequence[Path],
    position: tuple[int, int] | None,
    settings: Settings,
    question: str,
) -> Stack:
    """The first file counts most. Any of them may be a folder."""
    for file in reversed(files):
        try:
            if not file.is_dir():
                if not file.is_file():
                    file.stat()
                    raise OSError(0, "Not a regular file")
                file.open("rb").close()  # a file that was named must not be skipped quietly
                session.open_file(file)
        except (OSError, ValueError) as error:
            raise unreadable(file, error) from None
    return session.stack(str(files[0]), files[0], position, settings, question)


def unreadable(file: Path, error: Exception) -> UsageError:
    cause = getattr(error, "strerror", None) or str(error)
    return UsageError(message("{file} cannot be read: {cause}.", file=str(file), cause=cause))

"""Finds the model that the `model` setting names, and downloads it when a user's command needs it."""

import asyncio
import contextlib
import hashlib
import os
import re
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from weakref import WeakKeyDictionary

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder, make_private
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress
from lsp_search.common.settings import Settings
from lsp_search.common.worker import Worker
from lsp_search.semantic import hub
from lsp_search.semantic.files import is_complete, weights_in

RETRY_SECONDS = 300  # a download that failed does not hold up the searches that follow
LOOKUP_SECONDS = 20
_HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
_turns: WeakKeyDictionary[Worker, asyncio.Lock] = WeakKeyDictionary()  # one download at a time
_failed_downloads: dict[tuple[object, ...], tuple[float, Message]] = {}


def available(settings: Settings) -> str | None:
    """The model's folder, if it can be used without the network."""
    if not settings.model or not _has_extra():
        return None
    folder = _folder(settings.model)
    return str(folder) if is_complete(folder) else None


async def prepare(settings: Settings, worker: Worker, progress: Progress) -> str | Message:
    """The folder of a model that is known to work, or why ranking goes without one."""
    if not settings.model:
        return message("No model is set, so ranking is by words alone.")
    try:
        async with _turns.setdefault(worker, asyncio.Lock()):
            folder = await _obtain(settings.model, settings, progress)
            await _verify(folder, worker)
    except Failure as failure:
        return message(
            "Ranked without the model {model}: {cause}.", model=settings.model, cause=failure.reason
        )
    return str(folder)


def fingerprint(folder: str) -> str:
    """Changes when the model's weights do, so that what was computed with them is not mixed."""
    weights = weights_in(Path(folder))
    state = (weights.stat().st_size, weights.stat().st_mtime_ns) if weights else None
    return hashlib.blake2b(ascii((folder, state)).encode(), digest_size=12).hexdigest()


@cache
def _has_extra() -> bool:
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers", "huggingface_hub"))


def _folder(model: str) -> Path:
    # `owner/name` always means the hub's: a workspace must not supply a model by holding such a folder.
    if _HUB_NAME.fullmatch(model):
        return cache_folder() / "models" / model.replace("/", "--")
    return Path(os.path.expanduser(model)).absolute()  # noqa: PTH111 (Path's raises for an unknown user)


async def _obtain(model: str, settings: Settings, progress: Progress) -> Path:
    if not _has_extra():
        raise Failure(message("it needs the semantic extra; install lsp-search[semantic]"))
    folder = _folder(model)
    if is_complete(folder):
        return folder
    if not _HUB_NAME.fullmatch(model):
        raise Failure(
            message("it is neither a hub name (owner/name) nor a folder with tokenizer.json and model.onnx")
        )
    if settings.offline:
        raise Failure(message("it is not downloaded yet, and offline mode is on"))
    attempt = (folder, settings.proxy, settings.ca_file)
    if (failed := _failed_downloads.get(attempt)) and time.monotonic() < failed[0]:
        raise Failure(failed[1])
    try:
        await _download(model, folder, settings, progress)
    except Failure as failure:
        _failed_downloads[attempt] = (time.monotonic() + RETRY_SECONDS, failure.reason)
        raise
    return folder


async def _download(model: str, folder: Path, settings: Settings, progress: Progress) -> None:
    what = message("Downloading the model {model}", model=model)
    progress(what, None)
    downloader = Worker()  # its own, so that the shared one stays free and cancelling ends the transfer
    watcher = None
    try:
        sizes = await downloader.run(hub.find_files, model, settings, timeout=LOOKUP_SECONDS)
        make_private(folder)
        watcher = asyncio.create_task(_report(folder, sum(sizes.values()), what, progress))
        await downloader.run(hub.download, model, list(sizes), str(folder), settings)
        progress(what, 1)
    except TimeoutError:
        raise Failure(message("the hub did not answer; check the network and proxy")) from None
    except OSError as error:
        raise Failure(message("it cannot be saved ({error})", error=str(error))) from None
    finally:
        if watcher:
            watcher.cancel()
        await downloader.close()


async def _report(folder: Path, total: int, what: Message, progress: Progress) -> None:
    def received() -> int:
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())

    while True:
        with contextlib.suppress(OSError):  # a file was moved into place meanwhile
            progress(what, min(1, await asyncio.to_thread(received) / max(1, total)))
        await asyncio.sleep(0.2)


async def _verify(folder: Path, worker: Worker) -> None:
    """Try the model once. A mark on disk spares later commands from starting the worker for this."""
    mark = cache_folder() / "models" / f"{fingerprint(str(folder))}.works"
    if mark.exists():
        return
    from lsp_search.semantic.embedding import try_model

    if problem := await worker.run(try_model, str(folder)):
        raise Failure(
            message(
                "the files in {folder} do not work ({error})",
                folder=str(folder),
                error=one_line(problem, 200),
            )
        )
    with contextlib.suppress(OSError):
        make_private(mark.parent)
        mark.touch()

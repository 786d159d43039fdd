"""Gets the model from the Hugging Face hub when a user's command needs it, and tries it once."""

import asyncio
import contextlib
import os
import tempfile
import time
from pathlib import Path
from weakref import WeakKeyDictionary

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder, make_private
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress
from lsp_search.common.settings import Settings
from lsp_search.common.worker import Worker
from lsp_search.net.http import Http, NetError, Request
from lsp_search.semantic import model
from lsp_search.semantic.embedding import try_model

MAX_MODEL_BYTES = 2 * 1024**3
RETRY_SECONDS = 300  # a download that failed does not hold up the searches that follow
LOOKUP_SECONDS = 20
DOWNLOAD_SECONDS = 1800
_PUBLIC_HUB = "https://huggingface.co"
_turns: WeakKeyDictionary[Worker, asyncio.Lock] = WeakKeyDictionary()  # one download at a time
_failed_downloads: dict[tuple[object, ...], tuple[float, Message]] = {}


async def prepare(settings: Settings, http: Http, worker: Worker, progress: Progress) -> Message | None:
    """Why ranking goes without the model, if there is something that the user should hear."""
    name = model.name_in(settings)
    if not name or (not model.is_named(settings) and (_is_offline(settings) or not model.has_extra())):
        return None
    try:
        async with _turns.setdefault(worker, asyncio.Lock()):
            if not model.usable(settings):
                await _obtain(name, settings, http, progress)
            await _verify(model.folder_of(name), worker)
    except Failure as failure:
        return message("Ranked without the model {model}: {cause}.", model=name, cause=failure.reason)
    return None


def _is_offline(settings: Settings) -> bool:
    return settings.offline or os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true")


async def _obtain(name: str, settings: Settings, http: Http, progress: Progress) -> None:
    if not model.has_extra():
        raise Failure(message("it needs the semantic extra; install lsp-search[semantic]"))
    if not model.HUB_NAME.fullmatch(name):
        raise Failure(
            message("it is neither a hub name (owner/name) nor a folder with tokenizer.json and model.onnx")
        )
    if _is_offline(settings):
        raise Failure(message("it is not downloaded yet, and offline mode is on"))
    attempt = (model.folder_of(name), settings.proxy, settings.ca_file)
    if (failed := _failed_downloads.get(attempt)) and time.monotonic() < failed[0]:
        raise Failure(failed[1])
    try:
        await _download(name, settings, http, progress)
    except Failure as failure:
        if isinstance(failure, NetError):
            failure = Failure(message("the download failed ({error})", error=failure.reason))
        _failed_downloads[attempt] = (time.monotonic() + RETRY_SECONDS, failure.reason)
        raise failure from None
    except OSError as error:
        raise Failure(message("it cannot be saved ({error})", error=str(error))) from None


async def _download(name: str, settings: Settings, http: Http, progress: Progress) -> None:
    """Each file appears whole or not at all, also when several processes download it at once."""
    what, folder = message("Downloading the model {model}", model=name), model.folder_of(name)
    base = f"{(os.environ.get('HF_ENDPOINT') or _PUBLIC_HUB).rstrip('/')}/{name}/resolve/main"

    async def get_first_of(files: tuple[str, ...], draft: Path, seconds: float) -> None:
        for file in files:
            reply = await http.download(
                Request("GET", f"{base}/{file}", {"Accept-Encoding": "identity"}),
                settings,
                draft,
                max_bytes=MAX_MODEL_BYTES,
                timeout=seconds,
                on_progress=lambda received, total: progress(
                    what, received / total if total and files is model.WEIGHTS else None
                ),
            )
            if reply.status == 200:
                draft.replace(make_private((folder / file).parent) / Path(file).name)
                return
            if reply.status != 404:
                raise Failure(
                    message(
                        "the hub answered {status}; check that it is a public model's name",
                        status=reply.status,
                    )
                )
        raise Failure(message("the hub has no {file} for it", file=files[-1]))

    progress(what, None)
    with tempfile.TemporaryDirectory(dir=make_private(folder), prefix=".draft-") as drafts:
        await get_first_of((model.TOKENIZER,), Path(drafts, "file"), LOOKUP_SECONDS)
        await get_first_of(model.WEIGHTS, Path(drafts, "file"), DOWNLOAD_SECONDS)
    progress(what, 1)


async def _verify(folder: Path, worker: Worker) -> None:
    """Try the model once. A mark on disk spares later commands from starting the worker for this."""
    mark = cache_folder() / "models" / f"{model.fingerprint(str(folder))}.works"
    if mark.exists():
        return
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

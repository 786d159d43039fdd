"""Fetches a model's files from the Hugging Face hub. It runs in a Worker, whose environment it changes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.semantic.files import TOKENIZER, WEIGHTS

MAX_MODEL_BYTES = 2 * 1024**3
_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_XET": "1",  # it has a network stack of its own, which knows neither proxy nor caFile
    "HF_HUB_VERBOSITY": "critical",
}


def find_files(name: str, settings: Settings) -> dict[str, int]:
    """The files to download, with their sizes."""
    with _hub(settings):
        from huggingface_hub import get_hf_file_metadata, hf_hub_url
        from huggingface_hub.errors import EntryNotFoundError

        def first_of(*files: str) -> dict[str, int]:
            for file in files:
                try:
                    return {file: get_hf_file_metadata(hf_hub_url(name, file), token=False).size or 0}
                except EntryNotFoundError:
                    continue
            raise Failure(message("the hub has no {file} for it", file=files[-1]))

        sizes = first_of(TOKENIZER) | first_of(*WEIGHTS)
    if sum(sizes.values()) > MAX_MODEL_BYTES:
        raise Failure(message("it is larger than {size} GB", size=MAX_MODEL_BYTES // 1024**3))
    return sizes


def download(name: str, files: list[str], folder: str, settings: Settings) -> None:
    """Each file appears whole or not at all, also when several processes download it at once."""
    with _hub(settings):
        from huggingface_hub import hf_hub_download

        for file in files:
            hf_hub_download(name, file, local_dir=folder, token=False)


@contextmanager
def _hub(settings: Settings) -> Iterator[None]:
    """Give the hub's library the user's proxy and certificates, and turn its errors into ours."""
    os.environ.update(_ENVIRONMENT)  # read on import
    import httpx2
    from huggingface_hub import constants, errors, set_client_factory

    from lsp_search.net.proxy import proxy_for
    from lsp_search.net.trust import trust_context

    try:
        trust = trust_context(settings.ca_file)
        chosen = proxy_for(cast(Any, httpx2.URL(constants.ENDPOINT)), settings.proxy)  # a fork of httpx
    except Failure as failure:
        raise Failure(failure.reason) from None
    proxy = httpx2.Proxy(str(chosen.url), auth=chosen.auth) if chosen else None
    set_client_factory(
        lambda: httpx2.Client(verify=trust, proxy=proxy, trust_env=False, follow_redirects=True, timeout=15)
    )
    try:
        yield
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        raise Failure(
            message("the hub answered {status}; check that it is a public model's name", status=status)
        ) from None
    except (httpx2.HTTPError, OSError, ValueError) as error:
        raise Failure(
            message("the download failed ({error}); check the network, proxy and caFile", error=str(error))
        ) from None

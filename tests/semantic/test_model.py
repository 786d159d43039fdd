import asyncio
import ssl

import pytest
import trustme

from lsp_search.common.progress import silent
from lsp_search.common.settings import Settings
from lsp_search.net.http import Http
from lsp_search.semantic import download, model
from lsp_search.semantic.model import usable
from tests.support.loopback import LoopbackServer, Reply
from tests.support.model import model_files, write_model

pytest.importorskip("onnxruntime", reason="needs the semantic extra")

NAME = "acme/tiny"
FILES = model_files()


def hub_route(request, size=None):
    name, _, file = request.path.partition("/resolve/main/")
    if not name.endswith((NAME, model.DEFAULT_MODEL)):
        return Reply("", 401)
    if file not in FILES:
        return Reply("", 404)
    return Reply(FILES[file], headers={"Content-Length": size or len(FILES[file])})


def serve_hub(server):
    server.routes["/"] = hub_route
    return server


@pytest.fixture(autouse=True)
def local_hub(web, monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setenv("HF_ENDPOINT", serve_hub(web).url)


async def prepare(settings, worker, progress):
    http = Http()
    try:
        return await download.prepare(settings, http, worker, progress)
    finally:
        await http.close()


async def test_auto_is_the_default_model_once_it_is_here_and_off_is_none(web, worker):
    assert await prepare(Settings(model="off"), worker, silent) is None
    assert await prepare(Settings(model="auto", offline=True), worker, silent) is None
    assert (usable(Settings(model="auto")), web.requests) == (None, [])
    assert await prepare(Settings(model="auto"), worker, silent) is None
    assert usable(Settings(model="auto")) == usable(Settings(model=model.DEFAULT_MODEL)) is not None
    assert usable(Settings(model="off")) is None


async def test_a_model_is_downloaded_once_with_progress_and_without_the_users_token(web, worker, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_meant_for_another_program")
    settings, shares = Settings(model=NAME), []
    assert usable(settings) is None
    both = await asyncio.gather(
        *(prepare(settings, worker, lambda _, done: shares.append(done)) for _ in "ab")
    )
    assert both == [None, None] and usable(settings)
    assert (shares[0], shares[-1]) == (None, 1)
    assert sum(r.path.endswith(tuple(FILES)) for r in web.requests) == len(FILES)
    assert all("/resolve/" in r.path and "hf_meant" not in r.text for r in web.requests)

    web.requests.clear()
    worker.run = None  # a model that is known to work needs no worker
    assert await prepare(Settings(model=NAME, offline=True), worker, silent) is None
    assert web.requests == []


async def test_the_download_goes_through_the_proxy(web, worker):
    with serve_hub(LoopbackServer()) as proxy:
        settings = Settings(model=NAME, proxy=proxy.url.replace("//", "//user:pass@"))
        assert await prepare(settings, worker, silent) is None and usable(settings)
    assert web.requests == []
    assert all("proxy-authorization" in request.headers for request in proxy.requests)


async def test_the_download_trusts_only_the_system_and_the_ca_file(worker, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serve_hub(LoopbackServer(tls)) as secure:
        monkeypatch.setenv("HF_ENDPOINT", secure.url)
        assert "caFile" in str(await prepare(Settings(model=NAME), worker, silent))
        trusting = Settings(model=NAME, ca_file=str(tmp_path / "ca.pem"))
        assert await prepare(trusting, worker, silent) is None and usable(trusting)


async def test_offline_nothing_is_asked(web, worker):
    assert "offline" in str(await prepare(Settings(model=NAME, offline=True), worker, silent))
    assert web.requests == []


async def test_a_refusal_is_told_and_not_asked_for_again_at_once(web, worker):
    settings = Settings(model="acme/missing")
    said = await prepare(settings, worker, silent)
    assert str(said).startswith("Ranked without the model acme/missing: the hub answered 401")
    web.requests.clear()
    assert await prepare(settings, worker, silent) == said
    assert web.requests == []


async def test_a_huge_model_is_refused_before_it_is_fetched(web, worker):
    web.routes["/"] = lambda request: hub_route(request, size=download.MAX_MODEL_BYTES + 1)
    assert "too large" in str(await prepare(Settings(model=NAME), worker, silent))
    assert usable(Settings(model=NAME)) is None


async def test_a_folder_is_used_as_it_is_and_its_faults_are_named(web, worker, tmp_path):
    settings = Settings(model=str(tmp_path))
    assert "tokenizer.json" in str(await prepare(settings, worker, silent))
    write_model(tmp_path)
    (tmp_path / "onnx/model.onnx").write_bytes(b"not a model")
    assert "do not work" in str(await prepare(settings, worker, silent))
    write_model(tmp_path)
    assert await prepare(settings, worker, silent) is None
    assert usable(settings).folder == str(tmp_path)
    assert web.requests == []


def test_a_workspace_folder_cannot_pose_as_a_hub_model(tmp_path, monkeypatch):
    write_model(tmp_path / NAME)
    monkeypatch.chdir(tmp_path)
    assert usable(Settings(model=NAME)) is None


async def test_a_missing_extra_is_named_only_to_a_user_who_chose_a_model(worker, tmp_path, monkeypatch):
    monkeypatch.setattr(model, "has_extra", lambda: False)
    settings = Settings(model=write_model(tmp_path))
    assert usable(settings) is None
    assert "lsp-search[semantic]" in str(await prepare(settings, worker, silent))
    assert await prepare(Settings(model="auto"), worker, silent) is None

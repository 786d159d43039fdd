import asyncio
import hashlib
import ssl

import pytest
import trustme

from lsp_search.common.progress import silent
from lsp_search.common.settings import Settings
from lsp_search.semantic import hub, model
from lsp_search.semantic.model import available, prepare
from tests.support.loopback import LoopbackServer, Reply
from tests.support.model import model_files, write_model

pytest.importorskip("huggingface_hub", reason="needs the semantic extra")

NAME = "acme/tiny"
FILES = model_files()


def hub_route(request, size=None):
    content = FILES.get(request.path.partition("/resolve/main/")[2])
    if not request.path.startswith(f"/{NAME}/"):
        return Reply("", 401, {"X-Error-Code": "RepoNotFound"})
    if content is None:
        return Reply("", 404, {"X-Error-Code": "EntryNotFound"})
    etag = hashlib.sha1(content).hexdigest()
    headers = {"ETag": etag, "X-Repo-Commit": "0" * 40, "Content-Length": size or len(content)}
    return Reply(b"" if request.method == "HEAD" else content, headers=headers)


def serve_hub(server, route=hub_route):
    server.RequestHandlerClass = type(
        "WithHead", (server.RequestHandlerClass,), {"do_HEAD": server.RequestHandlerClass.do_GET}
    )
    server.routes["/"] = route
    return server


@pytest.fixture(autouse=True)
def local_hub(web, monkeypatch):
    for name in ("HF_HOME", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_ENDPOINT", serve_hub(web).url)


async def test_a_model_is_downloaded_once_with_progress_and_without_the_users_token(web, worker, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_meant_for_another_program")
    settings, shares = Settings(model=NAME), []
    assert available(settings) is None
    both = await asyncio.gather(
        *(prepare(settings, worker, lambda _, done: shares.append(done)) for _ in "ab")
    )
    assert both == [available(settings)] * 2
    assert (shares[0], shares[-1]) == (None, 1)
    assert [r.method for r in web.requests].count("GET") == len(FILES)
    assert all("/resolve/" in r.path and "hf_meant" not in r.text for r in web.requests)

    web.requests.clear()
    worker.run = None  # a model that is known to work needs no worker
    assert await prepare(Settings(model=NAME, offline=True), worker, silent) == both[0]
    assert web.requests == []


async def test_the_download_goes_through_the_proxy(web, worker):
    with serve_hub(LoopbackServer()) as proxy:
        settings = Settings(model=NAME, proxy=proxy.url.replace("//", "//user:pass@"))
        assert await prepare(settings, worker, silent) == available(settings)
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
        assert await prepare(trusting, worker, silent) == available(trusting)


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
    web.routes["/"] = lambda request: hub_route(request, size=hub.MAX_MODEL_BYTES)
    assert "larger than 2 GB" in str(await prepare(Settings(model=NAME), worker, silent))
    assert {request.method for request in web.requests} == {"HEAD"}


async def test_a_folder_is_used_as_it_is_and_its_faults_are_named(web, worker, tmp_path):
    settings = Settings(model=str(tmp_path))
    assert "tokenizer.json" in str(await prepare(settings, worker, silent))
    write_model(tmp_path)
    (tmp_path / "onnx/model.onnx").write_bytes(b"not a model")
    assert "do not work" in str(await prepare(settings, worker, silent))
    write_model(tmp_path)
    assert await prepare(settings, worker, silent) == str(tmp_path)
    assert web.requests == []


def test_a_workspace_folder_cannot_pose_as_a_hub_model(tmp_path, monkeypatch):
    write_model(tmp_path / NAME)
    monkeypatch.chdir(tmp_path)
    assert available(Settings(model=NAME)) is None


async def test_a_missing_extra_is_named(worker, tmp_path, monkeypatch):
    monkeypatch.setattr(model, "_has_extra", lambda: False)
    settings = Settings(model=write_model(tmp_path))
    assert available(settings) is None
    assert "lsp-search[semantic]" in str(await prepare(settings, worker, silent))

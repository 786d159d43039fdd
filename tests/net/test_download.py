import gzip
import pickle

import pytest

from lsp_search.common.settings import Settings
from lsp_search.net.http import NetError, Request
from tests.support.loopback import LoopbackServer, Reply

ARCHIVE = gzip.compress(b"docs" * 1000)


@pytest.fixture
def download(http, tmp_path):
    def start(request, max_bytes=1000, **options):
        return http.download(
            request, Settings(), tmp_path / "file", max_bytes=max_bytes, timeout=30, **options
        )

    return start


async def test_the_file_is_saved_byte_for_byte_with_progress(download, web, tmp_path):
    web.routes["/"] = Reply(ARCHIVE, headers={"Content-Encoding": "gzip"})
    seen = []
    await download(Request("GET", web.url), on_progress=lambda *counts: seen.append(counts))
    assert ((tmp_path / "file").read_bytes(), seen) == (ARCHIVE, [(len(ARCHIVE), len(ARCHIVE))])


async def test_an_error_page_is_returned_and_not_saved(download, web, tmp_path):
    response = await download(Request("GET", web.url))
    assert (response.status, response.body, (tmp_path / "file").exists()) == (404, b"not found", False)


@pytest.mark.parametrize("head", [b"Content-Length: 5000\r\n", b""])
async def test_a_file_over_the_limit_is_refused_whether_or_not_it_says_so(download, web, head):
    def answer(request):
        request.handler.wfile.write(b"HTTP/1.1 200 OK\r\n" + head + b"\r\n" + b"x" * 5000)

    web.routes["/"] = answer
    with pytest.raises(NetError) as raised:
        await download(Request("GET", web.url))
    assert pickle.loads(pickle.dumps(raised.value)).cause == "too-large"


async def test_an_optional_key_stays_behind_when_the_file_is_elsewhere(download, web):
    with LoopbackServer() as storage:
        storage.routes["/"] = Reply(ARCHIVE)
        web.routes["/"] = Reply("", 302, {"Location": storage.url})
        request = Request("GET", web.url, key_headers={"Authorization": "Bearer k"}, keys_optional=True)
        assert (await download(request)).status == 200
        assert ["authorization" in server.requests[0].headers for server in (web, storage)] == [True, False]

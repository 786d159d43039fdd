import ssl

import pytest
import trustme

from lsp_search.net.http import Http
from tests.net.fakes import FakeResolver
from tests.support.loopback import LoopbackServer


@pytest.fixture
def names():
    return FakeResolver({"localhost": ["127.0.0.1"]})


@pytest.fixture
async def http(names):
    opened = Http(names)
    yield opened
    await opened.close()


@pytest.fixture
def secure(tmp_path):
    """An https server whose certificate comes from an authority in the file `secure.ca_file`."""
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "docs.example.org").configure_cert(context)
    with LoopbackServer(context) as server:
        server.ca_file = tmp_path / "ca.pem"
        authority.cert_pem.write_to_path(server.ca_file)
        yield server

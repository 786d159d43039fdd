import pytest
from msgspec.structs import replace

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.online import online_url

CASES = """
python python 3.12.1 function os.path.join https://docs.python.org/3.12/library/os.path.html#os.path.join
python python 3.12.1 method queue.Queue.put https://docs.python.org/3.12/library/queue.html#queue.Queue.put
python python 3.12.1 function asyncio.gather https://docs.python.org/3.12/search.html?q=asyncio.gather
python python 3.12.1 function ctypes.util.f https://docs.python.org/3.12/library/ctypes.html#ctypes.util.f
python python 3.12.1 function posixpath.join https://docs.python.org/3.12/search.html?q=posixpath.join
python python 3.12.1 class json.decoder.Scan https://docs.python.org/3.12/search.html?q=json.decoder.Scan
python pydantic 2.9.2 class pydantic.BaseModel https://pydantic.dev/docs/validation/2.9/
python numpy 2.1.3 function numpy.sum https://numpy.org/doc/2.1/reference/generated/numpy.sum.html
python Django 4.2.7 function django.urls.path https://docs.djangoproject.com/en/4.2/search/?q=django.urls.path
python tea 1.2 function tea.brew https://pypi.org/project/tea/1.2/
npm @types/node 22.5.0 function fs/promises.open https://nodejs.org/docs/latest-v22.x/api/fs.html
npm @types/express 5.0.1 function express.Router https://expressjs.com/en/5x/api/
npm typescript 5.9.2 method globalThis.Promise.all https://developer.mozilla.org/search?q=Promise.all
nuget Tea 1.2.0 class Tea.Pot https://www.nuget.org/packages/Tea/1.2.0
npm @cafe/tea 1.2.0 function @cafe/tea.brew https://www.npmjs.com/package/@cafe/tea/v/1.2.0
cargo hot-tea 1.2.0 module hot_tea.pots https://docs.rs/hot-tea/1.2.0/hot_tea/pots/
cargo tea 1.2.0 macro tea.pick https://docs.rs/tea/1.2.0/tea/?search=tea%3A%3Apick&go_to_first=true
cargo rust 1.80.1 module std.vec https://doc.rust-lang.org/1.80.1/std/vec/
go go 1.22.3 method net/http.Client.Do https://pkg.go.dev/net/http@go1.22.3#Client.Do
go gopkg.in/yaml.v3 v3.0.1 class gopkg.in/yaml.v3.Node https://pkg.go.dev/gopkg.in/yaml.v3@v3.0.1#Node
go tea.test/a v1.2.0 function tea.test/a/pot.Fill https://pkg.go.dev/tea.test/a@v1.2.0/pot#Fill
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n"))
def test_the_link_is_for_the_installed_version(case):
    ecosystem, name, version, kind, dotted, expected = case.split()
    is_standard = name in ("python", "go", "rust")
    package = Package(ecosystem=ecosystem, name=name, version=version, public=True, standard=is_standard)
    if name.startswith("@types/"):
        package = replace(package, version="0.1.0", describes=name[7:], described_version=version)
    assert online_url(package, Entry(name=dotted, kind=kind)) == expected


@pytest.mark.parametrize(
    ("docs_url", "expected"),
    [(None, None), ("javascript:x", None), ("https://wiki.test/", "https://wiki.test/")],
)
def test_a_private_package_is_never_named_to_a_registry(docs_url, expected):
    package = Package(ecosystem="cargo", name="secret", version="1.0.0", docs_url=docs_url)
    assert online_url(package, Entry(name="secret.plan", kind="function")) == expected

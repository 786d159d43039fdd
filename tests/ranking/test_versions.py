import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.ranking.ownership import Owners
from lsp_search.ranking.versions import (
    for_installed_version,
    is_installed_version,
    version_in_title,
    version_note,
)
from lsp_search.server.hover import docs_home
from tests.support.stacks import package, stack

PROJECT = stack(
    "python",
    package("Django", "4.2.7"),
    package("SQLAlchemy", "1.4.50"),
    package("pandas", "2.1.4"),
    package("pydantic", "2.9.2"),
    package("widget", "1.2.3"),
    package("gadget", "0.9.0", docs_url="https://docs.gadget.example/en/stable/"),
    package("javascript", "20.11.0", "npm", standard=True),
    package("@angular/core", "16.2.0", "npm"),
    package("actix-web", "4.3.1", "cargo"),
    package("go", "1.22.1", "go", standard=True),
    package("github.com/gin-gonic/gin", "v1.9.1", "go"),
    package("laravel/framework", "v10.3.0", "composer"),
    package("secret", "7.0.0", public=False),
    version="3.11.7",
)


@pytest.mark.parametrize(
    ("url", "moved"),
    [
        ("docs.python.org/3/library/os.html#os.walk", "docs.python.org/3.11/library/os.html#os.walk"),
        ("docs.python.org/zh-cn/3.13/library/os.html", "docs.python.org/zh-cn/3.11/library/os.html"),
        ("docs.python.org/3/builtins/stdtypes.html", "docs.python.org/3.11/library/stdtypes.html"),
        ("pydantic.dev/docs/validation/latest/concepts/", "pydantic.dev/docs/validation/2.9/concepts/"),
        ("angular.dev/guide/http", "v16.angular.io/guide/http"),
        ("docs.djangoproject.com/en/5.1/ref/urls/?a=1", "docs.djangoproject.com/en/4.2/ref/urls/?a=1"),
        ("docs.sqlalchemy.org/en/20/orm/", "docs.sqlalchemy.org/en/14/orm/"),
        ("pandas.pydata.org/docs/reference/", "pandas.pydata.org/pandas-docs/version/2.1/reference/"),
        ("widget.readthedocs.io/en/latest/api.html", "widget.readthedocs.io/en/v1.2.3/api.html"),
        ("widget.readthedocs.io/en/2.0.0/api.html", "widget.readthedocs.io/en/1.2.3/api.html"),
        ("docs.gadget.example/en/stable/a.html", "docs.gadget.example/en/v0.9.0/a.html"),
        ("nodejs.org/api/fs.html", "nodejs.org/docs/latest-v20.x/api/fs.html"),
        ("nodejs.org/dist/latest-v22.x/docs/api/fs.html", "nodejs.org/docs/latest-v20.x/api/fs.html"),
        ("docs.rs/actix-web/latest/actix_web/", "docs.rs/actix-web/4.3.1/actix_web/"),
        ("docs.rs/actix_web", "docs.rs/actix_web/4.3.1"),
        ("pkg.go.dev/net/http#Client", "pkg.go.dev/net/http@go1.22.1#Client"),
        ("pkg.go.dev/github.com/gin-gonic/gin/binding", "pkg.go.dev/github.com/gin-gonic/gin@v1.9.1/binding"),
        ("pkg.go.dev/github.com/gin-gonic/gin@v1.7.0", "pkg.go.dev/github.com/gin-gonic/gin@v1.9.1"),
        ("laravel.com/docs/routing", "laravel.com/docs/10.x/routing"),
        ("laravel.com/docs/11.x/routing", "laravel.com/docs/10.x/routing"),
    ],
)
def test_links_move_to_the_users_version(url, moved):
    assert for_installed_version(f"https://{url}", PROJECT) == f"https://{moved}"
    assert for_installed_version(f"https://{moved}", PROJECT) is None
    assert version_note(f"https://{moved}", PROJECT) is None
    assert is_installed_version(f"https://{moved}", PROJECT)
    assert not is_installed_version(f"https://{url}", PROJECT)


@pytest.mark.parametrize(
    "url",
    [
        "nodejs.org/en/blog/release",
        "docs.rs/serde/1.0.0/serde/",
        "pkg.go.dev/github.com/gin-gonic/gin/v2",
        "other.readthedocs.io/en/latest/",
        "secret.readthedocs.io/en/latest/",
        "docs.djangoproject.com.example.org/en/5.1/",
        "docs.djangoproject.com/en/5.1/releases/5.1/",
        "docs.python.org/3.13/whatsnew/3.13.html",
    ],
)
def test_other_links_stay(url):
    assert for_installed_version(f"https://{url}", PROJECT) is None


@pytest.mark.parametrize(
    ("url", "note"),
    [
        ("docs.djangoproject.com/en/5.1/ref/", "you have 4.2, this is for 5.1"),
        ("docs.sqlalchemy.org/en/20/orm/", "you have 1.4, this is for 2.0"),
        ("docs.python.org/2/library/os.html", "you have 3.11, this is for 2"),
        ("docs.rs/actix-web/0.7.0/actix_web/", "you have 4.3.1, this is for 0.7.0"),
        ("v19.angular.dev/guide", "you have 16.2, this is for 19"),
        ("docs.rs/actix-web/4.3.0/actix_web/", "None"),
        ("docs.djangoproject.com/en/stable/ref/", "None"),
        ("docs.python.org/3/library/os.html", "None"),
    ],
)
def test_a_page_for_another_version_says_so(url, note):
    assert str(version_note(f"https://{url}", PROJECT)) == note


@pytest.mark.parametrize(
    ("title", "version"),
    [
        ("URL patterns in Django 1.8", "1.8"),
        ("Python 2: print to a file", "2"),
        ("Django 4.2 async views", None),
        ("Upgrade Django 3.2 to 4.0", None),
        ("pandas 3 columns into one", None),
        ("Streams in Node.js 12", "12"),
        ("JavaScript 1.8 closures", None),
        ("Flask 1.0 routing", None),
    ],
)
def test_versions_in_titles(title, version):
    assert (version_in_title(title, Owners(PROJECT)) or [None])[0] == version


@given(st.text())
def test_a_version_cannot_change_more_than_its_part_of_the_link(version):
    moved = for_installed_version(
        "https://docs.rs/a/latest/a/", stack("rust", package("a", version, "cargo"))
    )
    assert moved is None or (moved.isascii() and moved.count("/") == 6 and not set(moved) & set("?# \n"))


@pytest.mark.parametrize(
    ("of", "home"),
    [
        (package("Django", "4.2.7"), "https://docs.djangoproject.com/en/4.2/"),
        (package("widget", "1.0", docs_url="https://widget.dev/"), "https://widget.dev/"),
        (package("widget", "1.0", docs_url="javascript:alert(1)"), "https://pypi.org/project/widget/1.0/"),
        (package("tokio", "1.35.0", "cargo"), "https://docs.rs/tokio/1.35.0"),
        (package("@acme/kit", None, "npm"), "https://www.npmjs.com/package/@acme/kit"),
        (package("json", "3.11.7", standard=True), "https://docs.python.org/3.11/library/json.html"),
        (package("net/http", "1.22", "go", standard=True), "https://pkg.go.dev/net/http@go1.22"),
        (package("billing", "1.0", public=False), None),
    ],
)
def test_docs_home(of, home):
    assert docs_home(of.name, of) == home


def test_a_private_packages_own_docs_say_when_they_are_for_another_version():
    project = stack(
        "python", package("ledger", "1.0.2", public=False, docs_url="https://ledger.example/en/1.0/")
    )
    assert (
        str(version_note("https://ledger.example/en/2.0/a.html", project)) == "you have 1.0, this is for 2.0"
    )
    assert version_note("https://ledger.readthedocs.io/en/2.0/a.html", project) is None

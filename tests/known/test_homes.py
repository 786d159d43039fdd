import pytest

from lsp_search.known.homes import guide_url


@pytest.mark.parametrize(
    ("name", "version", "path", "url"),
    [
        ("Django", "5.2.1", "docs/topics/db/index.txt", "https://docs.djangoproject.com/en/5.2/topics/db/"),
        ("python", "3.12.4", "library/json.rst.txt", "https://docs.python.org/3.12/library/json.html"),
        ("python", None, "library/json.txt", "https://docs.python.org/3/library/json.html"),
        ("fastapi", "0.115.0", "docs/en/docs/a b.md", "https://fastapi.tiangolo.com/a%20b/"),
        ("Django", "5.2.1", "README.rst", None),
        ("Django", None, "docs/intro.txt", None),
        ("tea", "1.0", "docs/pots.md", None),
    ],
)
def test_a_guide_links_to_the_page_that_is_built_from_it(name, version, path, url):
    assert guide_url("python", name, version, path) == url

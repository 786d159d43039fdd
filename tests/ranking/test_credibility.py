import csv

import pytest

from lsp_search.context.stack import Stack
from lsp_search.ranking.credibility import label
from tests.support import needs
from tests.support.stacks import package, stack


def verdict(url, within=None, sites=None):
    found = label(url if ":" in url.partition("/")[0] else f"https://{url}", within or Stack(), sites or {})
    return f"{found.credibility}: {found.reason}"


@pytest.mark.parametrize(
    ("url", "begins"),
    [
        ("docs.python.org/3/library/os.html", "high: Official docs of python"),
        ("WWW.Postgresql.org./docs/16/index.html", "high: Official"),
        ("learn.microsoft.com/zh-cn/dotnet/api", "high: Official"),
        ("docs.rs/tokio/latest/tokio", "high: Official docs of tokio"),
        ("pkg.go.dev/net/http", "high: Official docs of go"),
        ("cs.stanford.edu/x", "high: A university"),
        ("www.cl.cam.ac.uk/x", "high: A university"),
        ("tsinghua.edu.cn", "high: A university"),
        ("nist.gov/x", "high: A government"),
        ("www.gov.uk/x", "high: A government"),
        ("docs.rs/anybodys-crate", "medium: A package's own page"),
        ("forum.vuejs.org/t/1", "medium: A community discussion"),
        ("stackoverflow.com/questions/12345678/how-to-do-it", "medium: Community"),
        ("blog.csdn.net/a/article/details/1", "medium: A site where anyone"),
        ("stackoom.com/question/abc", "low: A site known to copy Stack Overflow"),
        ("cn.githubmemory.com/repo/a/b", "low: A site known to copy GitHub"),
        ("answers4u.example/questions/12345678/how-to-do-it", "low: Its address looks like"),
        ("somewhere.example/issue/owner/repo/123", "low: Its address looks like"),
    ],
)
def test_labels_give_their_reason(url, begins):
    assert verdict(url).startswith(begins)


@pytest.mark.parametrize(
    "url",
    [
        "docs.python.org.evil.example/3",
        "notdocs.python.org/3",
        "docs.python.org@evil.example/",
        r"evil.example\@docs.python.org/",
        "evil.example/docs.python.org",
        "nextjs.org/docsearch",
        "nextjs.org/docs/../showcase",
        "edu.example.com",
        "my.gov.io",
        "someone.github.io/x",
        "github.blog/news",
        "github.ourco.example/team/app/issues/5",
        "http://[broken",
    ],
)
def test_lookalikes_get_no_label_of_the_real_thing(url):
    assert verdict(url).startswith("medium")


@pytest.mark.parametrize(
    ("link", "own", "foreign"),
    [
        (
            "https://widget.readthedocs.io/en/stable/",
            "widget.readthedocs.io/en/v1/api",
            "x.readthedocs.io/en/",
        ),
        ("https://github.com/Acme/widget#readme", "github.com/acme/widget/wiki", "github.com/acme/widget-x"),
        ("https://gitlab.com/a/b/widget/-/wikis", "gitlab.com/a/b/widget/-/issues/1", "gitlab.com/a/b/other"),
        ("https://acme.github.io/widget/latest/", "acme.github.io/widget/2.0/api", "acme.github.io/other"),
        ("https://pypi.org/project/widget/", "pypi.org/project/widget/2.0", "pypi.org/project/other"),
        ("https://widget.dev/docs/intro", "widget.dev/guide", "users.widget.dev/guide"),
    ],
)
def test_metadata_makes_only_the_packages_own_part_official(link, own, foreign):
    project = stack("python", package("widget", docs_url=link))
    assert verdict(own, project).startswith("high") and "widget" in verdict(own, project)
    assert verdict(foreign, project).startswith("medium")


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("https://github.com", "github.com/a/b"),
        ("https://github.com/acme", "github.com/acme/b"),
        ("https://readthedocs.io", "other.readthedocs.io/"),
        ("https://pypi.org/project/", "pypi.org/project/other"),
        ("https://medium.com/", "medium.com/@a/b"),
        ("https://stackoom.com/", "stackoom.com/a"),
    ],
)
def test_metadata_cannot_claim_a_shared_site(link, page):
    assert not verdict(page, stack("python", package("widget", docs_url=link))).startswith("high")


def test_a_registrys_docs_are_official_for_ones_own_dependencies():
    project = stack("go", package("example.com/acme/kit", ecosystem="go"))
    assert verdict("pkg.go.dev/example.com/acme/kit@v1.2.0/log", project).startswith("high")
    assert verdict("pkg.go.dev/example.com/acme/other", project).startswith("medium")


def test_the_users_most_specific_rating_overrules():
    sites = {"python.org": "low", "https://WWW.stackoom.com/": "high", "peps.python.org": "medium"}
    assert verdict("docs.python.org/3/", sites=sites) == "low: You rated this site low"
    assert verdict("peps.python.org/pep-8", sites=sites) == "medium: You rated this site medium"
    assert verdict("stackoom.com/q", sites=sites) == "high: You rated this site high"


def test_no_disputed_or_official_site_is_called_a_copy():
    def listed(name):
        with (needs.data("domains") / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    sites = [row["site"] for row in listed("low-quality.tsv") if row["disputed"] == "yes"]
    sites += [row["site"] for row in listed("official-docs.tsv")]
    sites += [row["docs_url"] for row in listed("python-docs.tsv")]
    assert [site for site in sites if verdict(site).startswith("low")] == []

from collections import Counter
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.known.technologies import (
    Kind,
    for_import,
    for_language,
    for_package,
    mentioned,
    technologies,
    technology,
)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("git undo last commit", ["git"]),
        ("C/C++ and C# interop", ["c", "c++", "c#"]),
        ("Ruby on Rails with ASP.NET MVC", ["rails", "asp.net"]),
        ("React Router redirect", ["react-router"]),
        ("如何用pandas合并", ["pandas"]),
        ("Sort a map in Go", ["go"]),
        ("Express: serve static files", ["express"]),
        ("boost::filesystem::rename fails", ["boost"]),
        ("python requests timeout", ["python", "requests"]),
        ("go to definition", []),
        ("Go back to the previous page", []),
        ("too many requests on click of a button", []),
        ("How To Express A Spring Force", []),
        (r"cannot open C:\Temp with -c", []),
    ],
)
def test_mentions(text, names):
    assert [tech.name for tech in mentioned(text)] == names


def test_loosely_every_ordinary_word_counts():
    assert [tech.name for tech in mentioned("express middleware", loosely=True)] == ["express"]


@pytest.mark.parametrize(
    ("language", "module", "name"),
    [
        ("python", "yaml.loader", "pyyaml"),
        ("typescript", "@angular/router", "angular"),
        ("java", "org.springframework.boot.SpringApplication", "spring-boot"),
        ("java", "org.springframework.web.bind", "spring"),
        ("csharp", "Newtonsoft.Json.Linq", "json.net"),
        ("go", "github.com/labstack/echo/v4/middleware", "echo"),
        ("php", r"Illuminate\Support\Str", "laravel"),
        ("cpp", "boost/asio.hpp", "boost"),
        ("rust", "actix_web::web", "actix-web"),
    ],
)
def test_imports(language, module, name):
    assert for_import(language, module).name == name


@pytest.mark.parametrize(
    ("ecosystem", "package", "name"),
    [
        ("python", "Scikit_Learn", "scikit-learn"),
        ("npm", "@mui/lab", "material-ui"),
        ("maven", "com.fasterxml.jackson.core:jackson-databind", "jackson"),
        ("go", "github.com/gofiber/fiber/v2", "fiber"),
    ],
)
def test_packages(ecosystem, package, name):
    assert for_package(ecosystem, package).name == name


def test_a_name_that_only_begins_like_a_known_one_is_unknown():
    assert for_package("python", "django-acme-billing") is None
    assert for_package("npm", "@angular-acme/core") is None
    assert for_package("npm", "django") is None
    assert for_import("java", "org.junitacme.Test") is None


def test_every_row_is_sound():
    names = Counter(name for tech in technologies() for name in (tech.name, *tech.aliases))
    assert [name for name, count in names.items() if count > 1] == []
    for tech in technologies():
        assert tech.kind in get_args(Kind)
        assert all(technology(name) is tech for name in (tech.name, *tech.aliases)), tech
        assert all(map(for_language, tech.languages)), tech


@given(
    st.lists(st.sampled_from(["in", "Go", "c", "++", "#", ".net", " ", "-", ":", "用", "\n"])).map("".join)
)
def test_strict_mentions_are_among_the_loose_ones(text):
    assert set(mentioned(text)) <= set(mentioned(text, loosely=True))

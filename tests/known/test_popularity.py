from pathlib import Path

import pytest

from lsp_search.known import popularity
from lsp_search.known.technologies import for_package, listings


@pytest.mark.parametrize(
    ("ecosystem", "name", "popular"),
    [
        ("python", "Zope.Interface", True),
        ("python", "idna-acme", False),
        ("npm", "@aws-sdk/client-s3", True),
        ("npm", "@acme/uuid", False),
        ("cargo", "serde_yaml", True),
        ("go", "github.com/BurntSushi/toml", True),
        ("go", "github.com/go-playground/validator/v10", True),
        ("go", "github.com/go-playground/validator-acme", False),
        ("maven", "uuid", False),
    ],
)
def test_names_match_as_their_registry_matches_them(ecosystem, name, popular):
    assert popularity.is_popular(ecosystem, name) is popular


@pytest.mark.parametrize("ecosystem", ["python", "npm", "cargo", "go"])
def test_the_lists_are_normalised_and_repeat_no_technology(ecosystem):
    path = Path(popularity.__file__).with_name("popular") / f"{ecosystem}.txt"
    names = [entry.partition("=")[0] for entry in path.read_text(encoding="utf-8").split()]
    assert [name for name in names if listings(ecosystem, name)[0] != name] == []
    assert [name for name in names if for_package(ecosystem, name)] == []

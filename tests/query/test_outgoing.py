"""The one check for secrets and private words, on addresses and names."""

import pytest

from lsp_search.common.settings import Settings
from lsp_search.query.outgoing import why_private
from tests.query.asking import sent

SETTINGS = Settings(private_words=("Blue Heron", "青鹭"), brave_api_key="my-own-brave")


@pytest.mark.parametrize(
    "rest",
    [
        "blue-heron",
        "BlueHeron/x",
        "blue%20heron",
        "?q=blue+heron",
        "?to=%2562lue_heron",
        "%E9%9D%92%E9%B9%AD",
    ],
)
def test_a_private_word_is_found_in_any_spelling(rest):
    assert "privateWords" in str(why_private(f"https://example.com/{rest}", SETTINGS))


@pytest.mark.parametrize(
    "rest",
    [
        "?code=abc",
        "?a=1&key=abc",
        "?jwt=abc",
        "?sessionid=abc",
        ";jsessionid=abc",
        "#access_token=abc",
        "?X-Amz-Signature=abc",
        "?next=%2Fa%3Ftoken%3Dabc",
        "my-own-brave",
        "d/1aB3dE5gH7jK9mN2pQ4sT6vW8yZ0cF1hJ3kL5/edit",
    ],
)
def test_a_secret_is_found_in_an_address(rest):
    assert "password" in str(why_private(f"https://example.com/{rest}", SETTINGS))


@pytest.mark.parametrize(
    "text",
    [
        "https://docs.python.org/3/library/secrets.html#secrets.token_hex",
        "https://stackoverflow.com/questions/4906977/how-can-i-access-environment-variables-in-python3",
        "https://github.com/a/b/blob/0123456789abcdef0123456789abcdef01234567/README.md#L10-L20",
        "https://learn.microsoft.com/en-us/dotnet/api/system.io.file?view=net-8.0",
        "https://www.rfc-editor.org/rfc/rfc6749#section-4.1.2",
        "@tanstack/react-query",
    ],
)
def test_an_ordinary_address_or_name_may_leave(text):
    assert why_private(text, SETTINGS) is None


@pytest.mark.parametrize(
    "query",
    [
        "postgres primary key uuidv7",
        "basic django5 setup",
        "mint a token erc721",
        "ssh key ed25519",
        "auth next15",
    ],
)
def test_a_name_with_a_number_is_no_secret(query):
    assert sent(query) == query

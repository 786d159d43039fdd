"""Where Kimi's key is looked for. Nothing is sent."""

import pytest

from lsp_search.common.settings import Settings
from lsp_search.sources.endpoint import Unconfigured, endpoint_for

CHOSEN = {"sources": ("kimi",), "sources_listed": True}
OWN = "https://api.kimi.com/coding/v1/search"


def save(folder, key, url="https://team.example.org/v2/search", service="search"):
    folder.mkdir(exist_ok=True)
    path = folder / "config.toml"
    path.write_text(f'[services.moonshot_{service}]\nbase_url = "{url}"\napi_key = "{key}"\n')
    return path


def found(purpose="search", **settings):
    endpoint = endpoint_for("kimi", Settings(**CHOSEN | settings), purpose)
    return endpoint.key, endpoint.url(f"/{purpose}")


def test_the_order_of_the_places(home, monkeypatch):
    old = save(home / ".kimi", "old")
    before = old.read_bytes()
    assert found() == ("old", "https://team.example.org/v2/search")
    save(home / ".kimi-code", "new")
    assert found()[0] == "new"
    monkeypatch.setenv("KIMI_CODE_HOME", str(save(home / "moved", "moved").parent))
    assert found()[0] == "moved"
    monkeypatch.setenv("KIMI_API_KEY", "general")
    assert found() == ("general", OWN)
    monkeypatch.setenv("KIMI_CODING_API_KEY", "coding")
    assert found() == ("coding", OWN)
    assert found(kimi_api_key="set\n") == ("set", OWN)
    assert old.read_bytes() == before


def test_it_is_not_looked_for_until_kimi_is_chosen(home, monkeypatch):
    save(home / ".kimi", "old")
    monkeypatch.setenv("KIMI_API_KEY", "general")
    for settings in (Settings(), Settings(sources=("exa",), sources_listed=True)):
        with pytest.raises(Unconfigured, match="kimiApiKey"):
            endpoint_for("kimi", settings)
    assert endpoint_for("kimi", Settings(fetch_provider="kimi"), "fetch").key == "general"


def test_other_programs_keys_are_never_used(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "theirs")
    with pytest.raises(Unconfigured):
        endpoint_for("deepseek", Settings(sources=("deepseek",), sources_listed=True))


def test_a_stored_key_goes_only_to_the_url_beside_it(home):
    save(home / ".kimi", "old")
    elsewhere = {"kimi": "https://gw.example.org"}
    assert found(endpoints=elsewhere) == ("old", "https://team.example.org/v2/search")
    assert found("fetch") == ("old", "https://team.example.org/v2/fetch")
    save(home / ".kimi", "old", url="")
    assert found(endpoints=elsewhere) == ("old", "https://gw.example.org/search")


def test_a_browser_login_is_no_key(home):
    save(home / ".kimi-code", "")
    with pytest.raises(Unconfigured, match="kimiApiKey"):
        found()
    save(home / ".kimi", "old")
    assert found()[0] == "old"


def test_a_file_saved_on_windows_reads_the_same_and_a_broken_one_is_named(home):
    path = save(home / ".kimi", "old")
    path.write_bytes(b"\xef\xbb\xbf# mine\r\n" + path.read_text().replace("\n", "\r\n").encode())
    assert found()[0] == "old"
    path.write_text("[services")
    with pytest.raises(Unconfigured, match=r"config\.toml"):
        found()

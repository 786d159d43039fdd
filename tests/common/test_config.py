import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common import config
from lsp_search.common.settings import DEFAULT_SOURCES, Settings

CLEAN = 'maxResults = 5\nsources = ["installed", "bing"]\n[sites]\n"spam.example" = "block"\n'


@pytest.fixture
def load(tmp_path):
    def loaded(text=None, *layers):
        if text is not None:
            (tmp_path / "config.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        configuration = config.load(tmp_path / "config.toml", *layers)
        return configuration.settings, " ".join(map(str, configuration.problems))

    return loaded


def test_with_no_layers_the_defaults_hold(load):
    assert load() == (Settings(model="off"), "")


def test_editor_wins_over_variable_which_wins_over_file(load, monkeypatch):
    monkeypatch.setenv("LSP_SEARCH_TOP_N", "2")
    monkeypatch.setenv("LSP_SEARCH_FETCH_COUNT", "2")
    settings, _ = load("maxResults = 1\ntopN = 1\nfetchCount = 1", {"fetchCount": 4})
    assert (settings.max_results, settings.top_n, settings.fetch_count) == (1, 2, 4)


def test_privacy_takes_the_strictest_of_all_layers(load, monkeypatch):
    monkeypatch.setenv("LSP_SEARCH_PRIVATE_WORDS", "beta, gamma")
    settings, _ = load(
        'offline = true\nprivateWords = ["alpha"]', {"offline": False, "privateWords": ["delta"]}
    )
    assert settings.offline is True
    assert settings.private_words == ("alpha", "beta", "gamma", "delta")


def test_variables_stand_for_any_type(load, monkeypatch):
    monkeypatch.setenv("LSP_SEARCH_EXA_API_KEY", "12345")
    monkeypatch.setenv("LSP_SEARCH_OFFLINE", "1")
    monkeypatch.setenv("LSP_SEARCH_SOMETHING_ELSE", "1")
    monkeypatch.setenv("LSP_SEARCH_ENDPOINTS", '{"searxng": "http://searx.example"}')
    settings, problems = load()
    assert (settings.exa_api_key, settings.offline, problems) == ("12345", True, "")
    assert settings.endpoints == {"searxng": "http://searx.example"}


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "# mine\n\n" + CLEAN,
        CLEAN.replace("maxResults", "max_results").replace("bing", "Bing").replace("block", "BLOCK"),
        "[lspSearch]\n" + CLEAN.replace("[sites]", "[lspSearch.sites]"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, saved):
    assert load(saved) == load(CLEAN)
    assert load(CLEAN)[0].sites == {"spam.example": "block"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('offline = "maybe"', "offline"),
        ("privateWords = [1]", "privateWords"),
        ("ofline = true", "Did you mean offline"),
        ('[sites]\n"a.example" = "low"\noffline = true', "must come before [sites]"),
        ("[privacy]\noffline = true", "privacy"),
        ("proxy = 8080", "proxy"),
        ("offline = yes", "line 1"),
        ("offline = true".encode("utf-16"), "UTF-8"),
        ("#" * (config.MAX_FILE_BYTES + 1), "larger than"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unreadable_privacy_setting_means_offline(load, text, named):
    settings, problems = load(text)
    assert settings.offline
    assert named in problems


def test_a_broken_setting_is_named_and_the_rest_holds(load):
    settings, problems = load(
        None, {"maxResults": 99, "topN": 2, "sources": ["bing", "altavista"], "colour": 1}
    )
    assert (settings.max_results, settings.top_n, settings.sources, settings.offline) == (
        8,
        2,
        ("bing",),
        False,
    )
    assert all(name in problems for name in ("maxResults", "altavista", "colour"))


def test_a_mistyped_provider_fetches_nothing(load):
    assert load('fetchProvider = "of"')[0].fetch_provider == "off"


def test_a_bing_key_is_answered_without_being_repeated(load):
    _, problems = load('bingApiKey = "s3cr3t"')
    assert "Bing needs no key" in problems
    assert "s3cr3t" not in problems


def test_listing_the_default_sources_counts_as_listing_them(load):
    assert not load()[0].sources_listed
    assert load(None, {"sources": list(DEFAULT_SOURCES)})[0].sources_listed


def test_empty_lua_tables_are_empty_settings(load):
    assert load(None, [], {"sites": [], "privateWords": {}}) == (Settings(model="off"), "")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(layer=JSON | st.dictionaries(st.sampled_from(Settings.__struct_encode_fields__), JSON))
def test_no_layer_can_switch_offline_off(tmp_path, layer):
    assert config.load(tmp_path / "none.toml", {"offline": True}, layer).settings.offline is True

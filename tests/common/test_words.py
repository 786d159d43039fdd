import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.words import terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C# vs C++ vs C", ["c#", "vs", "c++", "vs", "c"]),
        ("tokio::select! on Vec<T>", ["tokio", "select!", "on", "vec<t>"]),
        ("a!=b, Help!", ["a", "b", "help"]),
        (".NET can’t", [".net", "can't"]),
        ("用C#读取文件", ["用", "c#", "读取", "取文", "文件"]),
        ("ＴＳ２３０７ café", ["ts2307", "café"]),
    ],
)
def test_words_keep_code_and_pair_chinese(text, expected):
    assert words(text) == expected


def test_terms_are_stemmed_and_lack_stop_words():
    assert terms("How do I copy the directories?") == terms("copying directory")


@pytest.mark.parametrize(
    ("compound", "part"),
    [("bulk_create", "creating"), ("HTTPClient", "client"), ("Vec<T>", "vec"), ("select!", "select")],
)
def test_a_compound_matches_its_parts_and_stays_distinct(compound, part):
    assert set(terms(part)) < set(terms(compound))


def test_an_operator_in_capitals_is_no_stop_word():
    assert terms("OR condition or filter") == ["or", "condit", "filter"]


def test_the_c_languages_share_no_term():
    assert terms("C C# C++") == ["c", "c#", "c++"]


@given(st.text())
def test_any_text_gives_plain_terms(text):
    assert all(term and term == term.lower() and term.split() == [term] for term in terms(text))

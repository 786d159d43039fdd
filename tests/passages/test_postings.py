import string

from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.words import terms
from lsp_search.passages.postings import build_postings

PIECES = st.sampled_from([*string.punctuation, *" \n茶é’", "tea", "Pot", "NET", "C", "t", "T", "2"])


@given(st.lists(PIECES, max_size=20).map("".join))
def test_a_text_is_indexed_by_the_terms_that_a_query_would_have(text):
    postings = build_postings([text])
    assert postings.lengths.tolist() == [len(terms(text))]
    assert all(at in postings.positions_of(term) for at, term in enumerate(terms(text)))

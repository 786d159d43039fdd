import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsp_search.context.edits import edit_between
from lsp_search.context.languages import language_for
from lsp_search.context.outline import Outline
from lsp_search.context.references import reference_at
from tests.context.test_languages import SAMPLES

TEXTS = {language: text for name, text, language, *_ in SAMPLES if not name.endswith((".vue", ".svelte"))}
SNIPPETS = st.sampled_from(
    ["", "x", "é", " ", "\n", "(", ")", "{", "}", '"', '"""', "/*", "#", ".", "=", "import "]
)


@given(st.binary(max_size=12), st.binary(max_size=12))
def test_the_edit_turns_one_text_into_the_other(old, new):
    edit = edit_between(old, new)
    assert old[: edit.start_byte] + new[edit.start_byte : edit.new_end_byte] + old[edit.old_end_byte :] == new
    lines = new[: edit.new_end_byte].split(b"\n")
    assert edit.new_end_point == (len(lines) - 1, len(lines[-1]))


@pytest.mark.parametrize("language_id", TEXTS)
@settings(max_examples=max(40, settings().max_examples // 10))
@given(edits=st.lists(st.tuples(st.integers(0, 500), st.integers(0, 12), SNIPPETS), max_size=6))
def test_typing_and_undoing_leaves_what_a_fresh_parse_finds(language_id, edits):
    language, original = language_for(language_id), TEXTS[language_id].replace("<a>x</a>", "1")
    fresh, edited, texts = Outline(language), Outline(language), [original]
    for place, removed, inserted in edits:
        at = place % (len(texts[-1]) + 1)
        texts.append(texts[-1][:at] + inserted + texts[-1][at + removed :])
    for text in (*texts, *reversed(texts)):
        edited.update(text.encode())
    fresh.update(original.encode())
    assert (set(edited.imports), edited.names) == (set(fresh.imports), fresh.names)
    places = range(0, len(original), 7)
    assert [reference_at(edited, at) for at in places] == [reference_at(fresh, at) for at in places]


def test_deep_nesting_is_survived():
    outline = Outline(language_for("javascript"))
    outline.update(b"import 'zod'\nx = " + b"[" * 20_000 + b"]" * 20_000)
    assert [found.module for found in outline.imports] == ["zod"]

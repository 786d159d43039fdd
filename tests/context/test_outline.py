from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsp_search.context import outline, syntax
from lsp_search.context.edits import edit_between
from lsp_search.context.languages import language_for
from lsp_search.context.outline import BufferOutline
from lsp_search.context.references import reference_at
from tests.context.test_languages import SAMPLES
from tests.context.workspace import imported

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
@given(
    edits=st.lists(st.tuples(st.integers(0, 500), st.integers(0, 12), SNIPPETS), max_size=6),
    piece_bytes=st.sampled_from([0, 20, 6000]),
)
def test_edits_keep_what_a_fresh_parse_finds(language_id, edits, piece_bytes):
    language, texts = language_for(language_id), [TEXTS[language_id].replace("<a>x</a>", "1")]
    for place, removed, inserted in edits:
        at = place % (len(texts[-1]) + 1)
        texts.append(texts[-1][:at] + inserted + texts[-1][at + removed :])
    edited, fresh = BufferOutline(language, texts[0].encode()), BufferOutline(language, texts[0].encode())
    with patch.object(outline, "_PIECE_BYTES", piece_bytes):
        for text in (*texts, *reversed(texts)):
            edited.update(text.encode())
    assert (set(edited.facts.imports), edited.facts.names) == (
        set(fresh.facts.imports),
        fresh.facts.names,
    )
    places = range(0, len(texts[0]), 7)
    assert [reference_at(edited, at) for at in places] == [reference_at(fresh, at) for at in places]


@pytest.mark.parametrize(
    "typed", ["let reply = web.post(u", 'let reply = web.post("', "let reply = web.post; /*"]
)
def test_a_half_typed_line_hides_nothing_that_follows(workspace, typed):
    head = "use reqwest::Client;\nfn first() {\n    let web = Client::new();\n"
    rest = "\n}\n" + "".join(f"fn step_{n}() {{ run(); }}\n" for n in range(500)) + "use tokio::spawn;\n"
    before = workspace.stack("a.rs", head + rest)
    workspace.session.change("a.rs", lambda: head + typed + rest)
    after = workspace.session.stack("a.rs", None, (3, 18), workspace.settings)
    assert after.private_names >= before.private_names
    assert (after.imports, after.subject.name) == (before.imports, "reqwest::Client::post")
    assert workspace.session.subject_at("a.rs", (505, 12), workspace.settings).name == "tokio::spawn"


@pytest.mark.parametrize(
    ("name", "before", "after", "libraries"),
    [
        ("a.py", "import os\nimport numpy\n", "import os\nfrom flask import (\n", "os flask"),
        (
            "a.go",
            'package a\nimport (\n"fmt"\n"os"\n)\n',
            'package a\nimport (\n"fmt"\n?\n"os"\n)\n',
            "fmt os",
        ),
        ("a.php", "<?php\n\nuse Closure;\n", "<?php\n\nuse PDO; f(\n", "PDO"),
    ],
)
def test_imports_follow_an_edit_that_breaks_the_file(workspace, name, before, after, libraries):
    workspace.stack(name, before)
    workspace.session.change(name, lambda: after)
    assert imported(workspace.stack(name)) == set(libraries.split())


def test_statements_that_one_edit_joins_are_parsed_together_from_then_on(workspace):
    workspace.stack("a.py", "import os\nimport numpy\nimport flask\nimport sys\n")
    for module in ("numpy", "pandas"):
        workspace.session.change(
            "a.py", lambda m=module: f"import os\n'''\nimport {m}\nimport flask\n'''\nimport sys\n"
        )
        assert imported(workspace.stack("a.py")) == {"os", "sys"}
    assert workspace.session.subject_at("a.py", (3, 9), workspace.settings) is None


@pytest.mark.parametrize("language_id", TEXTS)
def test_the_size_of_the_query_s_windows_changes_nothing(language_id):
    language, source = language_for(language_id), TEXTS[language_id].encode()
    with patch.object(syntax, "_WINDOW_BYTES", 7):
        narrow = BufferOutline(language, source).facts
    wide = BufferOutline(language, source).facts
    assert (set(narrow.imports), narrow.names) == (set(wide.imports), wide.names)


def test_typing_in_one_statement_never_parses_much_more_than_it():
    text = "".join(f"def step_{n}():\n    return {n}\n\n" for n in range(500))
    edited = BufferOutline(language_for("python"), text.encode())
    with patch.object(outline, "parse", wraps=syntax.parse) as parse:
        for length in range(1, 60):
            edited.update(text.replace("return 250", f"return {'x' * length}").encode())
    assert max(len(call.args[1]) for call in parse.call_args_list) < 200


def test_deep_nesting_is_survived(workspace):
    text = "import 'zod'\nx = " + "[" * 20_000 + "$0" + "]" * 20_000
    workspace.stack("a.js", text)
    workspace.session.change("a.js", lambda: text.replace("$0", "1"))
    assert imported(workspace.stack("a.js")) == {"zod"}

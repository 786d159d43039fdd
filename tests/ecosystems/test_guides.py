import pytest

from lsp_search.installed.readers import files, guides
from lsp_search.markup.convert import to_markdown
from tests.ecosystems.support import lay_out

README = """\
# Tea

Brews tea.

## Using `Pot`

See [the manual].

```sh
# not a heading
```

Heat
----

### Green ###

Eighty degrees.

[the manual]: https://tea.test/manual
"""


@pytest.mark.parametrize("saved", [README, "\ufeff" + README.replace("\n", "\r\n")])
def test_sections_are_named_by_their_heading_path(saved):
    found = list(guides.sections(saved, "markdown", "tea", "README.md"))
    assert [(s.name, s.line) for s in found] == [
        ("tea", 0),
        ("tea › Using Pot", 4),
        ("tea › Heat › Green", 15),
    ]
    assert "[the manual](https://tea.test/manual)" in to_markdown(found[1].doc, "markdown")


def test_a_fence_on_a_list_items_line_hides_no_later_section():
    text = "# Tea\n\n## Install\n\n- ```sh\n  npm i tea\n  ```\n\n## Usage\n\nBrew it."
    assert [each.name for each in guides.sections(text, "markdown", "tea", "")] == [
        "tea › Install",
        "tea › Usage",
    ]


def test_rst_levels_follow_the_order_of_their_styles():
    text = "=====\nNews\n=====\n\n2.0\n---\n\nRemoved\n~~~~~~~\n\n``brew``\n\n1.0\n---\n\nFirst."
    assert [s.name for s in guides.sections(text, "rst", "tea", "")] == ["tea › 2.0 › Removed", "tea › 1.0"]


def test_readmes_and_changelogs_are_found_in_any_case(tmp_path):
    lay_out(
        tmp_path,
        {"Readme.MD": "Hello.", "CHANGELOG.md": "## 2.0\n\n### Fixed\n\nA leak.", "LICENSE": "Free."},
    )
    assert [s.name for s in guides.read_guides(tmp_path, "tea")] == ["tea › Changelog › 2.0 › Fixed", "tea"]


def test_a_long_changelog_keeps_its_newest_sections():
    text = "".join(f"## 0.{n}\n{'word ' * (5000 if n == 1000 else 1)}\n" for n in range(1000, 0, -1))
    found = list(guides.sections(text, "markdown", "tea", ""))
    assert len(found) <= guides.MAX_SECTIONS
    assert found[0].name == "tea › 0.1000"
    assert len(found[0].doc) <= guides.MAX_SECTION_CHARACTERS


def test_nothing_outside_the_package_is_read(tmp_path):
    lay_out(tmp_path, {"secret.md": "Secret.", "tea/a.md": "Mine."})
    package = files.PackageFiles(tmp_path / "tea")
    assert package.read("a.md") == b"Mine."
    assert [package.read(path) for path in ("../secret.md", str(tmp_path / "secret.md"), "a\0")] == [None] * 3
    try:
        (tmp_path / "tea" / "README.md").symlink_to(tmp_path / "secret.md")
    except OSError:
        pytest.skip("needs symbolic links")
    assert list(guides.read_guides(tmp_path / "tea", "tea")) == []


def test_huge_minified_and_too_many_files_are_skipped(tmp_path, monkeypatch):
    lay_out(tmp_path, {"huge": b"a\n" * files.MAX_FILE_BYTES, "minified": b"a" * 100_000, "plain": b"a"})
    monkeypatch.setattr(files, "MAX_FILES", 3)
    package = files.PackageFiles(tmp_path)
    assert [package.read(name) for name in ("huge", "minified", "plain", "plain")] == [None, None, b"a", None]

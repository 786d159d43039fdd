from lsp_search.installed.document import members_of, passage_of, reference_of
from lsp_search.installed.entry import Entry
from tests.ecosystems.support import entries_of, package_of, page_of
from tests.installed.support import install, lookup_of

TEA = {
    "tea/__init__.py": "from tea.pots import Pot, Vessel, brew\nfrom tea.cups import Cup",
    "tea/pots.py": '''
        def brew(
            leaves: Annotated[str | None, Doc("""
                The kind.

                Green by default.
                """)] = None,
            *, minutes: Annotated[int, Field(gt=0)] = 3,
        ):
            """Brews."""
        class Vessel:
            def __init__(self, litres=1): ...
            def pour(self):
                """Pours."""
        class Pot(Vessel):
            """Holds tea."""
            def __init__(self, *args, lid=True, **kwargs):
                super().__init__(*args, **kwargs)
            def warm(self):
                """Warms it."""
            def rinse(self): ...
        def helper(): ...
    ''',
    "tea/cups.py": "class Cup: ...",
    "tea/plugin.py": "def hook(): ...",
    "tea/timing.py": f'def steep():\n    """{"Waits. " * 40}"""',
    "tea/compat.py": "__all__ = ['text']\ndef text(): ...",
}


def test_annotated_parameters_become_a_list(tmp_path):
    content = page_of(install(tmp_path, "tea", TEA), "tea.brew", tmp_path).content
    assert "def brew(leaves: str | None = None, *, minutes: int = 3)" in content
    assert "`leaves`" in content
    assert "Green by default." in content
    assert "Annotated" not in content


def test_a_class_shows_its_arguments_and_then_its_own_members(tmp_path):
    content = page_of(install(tmp_path, "tea", TEA), "tea.Pot", tmp_path).content
    parts = [
        "class Pot(*args, lid=True, litres=1)",
        "Holds tea.",
        "Warms it.",
        "`rinse`",
        "`tea.Vessel`",
        "`pour`",
    ]
    assert sorted(parts, key=content.index) == parts


def test_a_typescript_class_shows_its_constructor_and_the_version_that_it_describes(tmp_path):
    source = "export class Pot { fill(): void; /** Makes one. */ constructor(litres: number) }"
    package = package_of(
        tmp_path / "a", "npm", "@types/tea", {"index.d.ts": source}, version="1.0", described_version="1.4"
    )
    content = page_of(package, "tea.Pot", tmp_path).content
    parts = ["**tea 1.4**", "constructor(litres: number)", "Makes one.", "`fill`"]
    assert sorted(parts, key=content.index) == parts


def test_an_object_shows_what_it_is_and_does(tmp_path):
    source = '''
        from tea.passed import Kettle
        __all__ = ["shelf", "skip", "Kettle"]
        class Shelf:
            """Holds cups."""
            def __init__(self):
                #: How many fit.
                self.room = 3
        class _Skip:
            """Skips a cup."""
            def __call__(self, reason): ...
        shelf: Shelf = Proxy()
        skip = _Skip()
    '''
    package = install(
        tmp_path, "tea", {"tea/__init__.py": source, "tea/passed.py": "from stove import Kettle"}
    )
    shelf, skip, kettle = (
        page_of(package, f"tea.{name}", tmp_path).content for name in ("shelf", "skip", "Kettle")
    )
    assert all(part in shelf for part in ("Holds cups.", "How many fit."))
    assert "def skip(reason)\n```\n\nSkips a cup." in skip
    assert "`stove.Kettle`" in kettle


def test_a_type_shows_its_undocumented_fields(tmp_path):
    source = "export interface Order {\n  /** In litres. */\n  size: number;\n  milk?: boolean;\n}\n"
    content = page_of(
        package_of(tmp_path / "a", "npm", "tea", {"index.d.ts": source}), "tea.Order", tmp_path
    ).content
    assert "interface Order {\n  size: number;\n  milk?: boolean;\n}\n```" in content


def test_only_what_a_package_does_not_present_is_internal(tmp_path):
    internal = {
        e.name for e in entries_of(install(tmp_path, "tea", TEA)) if e.internal and e.kind == "function"
    }
    assert internal == {"tea.pots.helper", "tea.plugin.hook", "tea.compat.text"}


def test_entries_stand_in_for_a_manuals_stubs(tmp_path):
    package = install(tmp_path, "tea", TEA)
    lookup = lookup_of({package: entries_of(package)}, tmp_path)
    assert members_of(lookup, "tea.pots.Pot") == ["tea.pots.Pot.pour", "tea.pots.Pot.warm"]
    warm = "```python\ndef warm()\n```\n\nWarms it."
    assert (
        reference_of(lookup, "tea.Pot.warm") == passage_of(lookup.find("tea.Pot.warm").entry, package) == warm
    )
    assert reference_of(lookup, "tea.Urn") is None


def test_a_passage_says_what_it_does_before_a_long_signature(tmp_path):
    signature = f"def brew({', '.join(f'leaf{n}=None' for n in range(30))})"
    entry = Entry(name="tea.brew", kind="function", signature=signature, doc="Brews.\n\nSlowly.")
    lines = passage_of(entry, install(tmp_path, "tea", {})).split("\n")
    assert (lines[0], lines[-1], len(lines) < 16) == ("Brews.", "Slowly.", True)


def test_a_generated_module_of_megabytes_is_read_and_a_larger_one_is_named(tmp_path):
    api = "class Api:\n    def list(self): ...\n"
    files = {
        "tea/__init__.py": "",
        "tea/big.py": api.ljust(5_000_000, "#"),
        "tea/huge.py": api.ljust(13_000_000, "#"),
    }
    found = {entry.name: entry.is_cut for entry in entries_of(install(tmp_path, "tea", files))}
    assert ("tea.big.Api.list" in found, found["tea.big"], found["tea.huge"]) == (True, False, True)

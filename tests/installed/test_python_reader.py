import sys
import sysconfig

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.context.stack import Package
from lsp_search.installed.readers.python import distribution, reader
from lsp_search.installed.readers.python.entries import entries
from lsp_search.installed.readers.python.model import PythonModule
from lsp_search.installed.readers.python.outline import outline
from lsp_search.installed.readers.python.usage import Usage
from tests.installed.support import install, lookup_of


@pytest.fixture
def read(tmp_path):
    """The entries of a package `lib` with these files, by name."""

    def read_files(files, kind=None, **fields):
        found = reader.read(install(tmp_path, "lib", files, **fields))
        return {e.name: e for e in found if (e.kind == kind if kind else e.kind not in ("error", "section"))}

    return read_files


@pytest.fixture
def look(tmp_path):
    def lookup(files):
        package = install(tmp_path, "lib", files)
        return lookup_of({package: reader.read(package)}, tmp_path)

    return lookup


def test_a_function_has_signature_docs_and_place(read):
    source = '''
        import os

        async def fetch(
            url: str,  # where
            *, retries=3,
        ) -> bytes:
            """Fetch a page.

            It\\ttries again.
            """
    '''
    fetch = read({"lib/__init__.py": source})["lib.fetch"]
    assert fetch.signature == "async def fetch(url: str, *, retries=3) -> bytes"
    assert fetch.doc.split() == ["Fetch", "a", "page.", "It", "tries", "again."]
    assert (fetch.kind, fetch.path, fetch.line) == ("function", "../lib/__init__.py", 3)


@pytest.mark.parametrize(
    "init",
    [
        "from .core.frame import Frame",
        "from lib.core.frame import *",
        "from .core import frame\nFrame = frame.Frame",
        "try:\n    from ._fast import Frame\nexcept ImportError:\n    from .core.frame import Frame",
        "if TYPE_CHECKING:\n    from .core.frame import Frame",
        "__all__ = ['Frame']\ndef __getattr__(name): return load(name)",
        "__getattr__, __dir__, __all__ = lazy.attach(__name__, submod_attrs={'core.frame': ['Frame']})",
    ],
)
def test_a_re_exported_name_is_the_public_one(read, init):
    found = read(
        {"lib/__init__.py": init, "lib/core/frame.py": "class Frame:\n    def merge(self, other): ..."}
    )
    assert found["lib.Frame"].aliases == ("lib.core.frame.Frame",)
    assert found["lib.Frame.merge"].signature == "def merge(other)"
    assert not found["lib.Frame.merge"].internal


def test_an_import_for_the_modules_own_use_is_no_public_name(read):
    found = read(
        {
            "lib/__init__.py": """
                from .deep.tools import helper
                __all__ = ["run"]
                def run(): ...
                def left(): ...
            """,
            "lib/deep/tools.py": "def helper(): ...",
            "lib/user.py": "from .deep.tools import helper",
            "lib/_private.py": "def hidden(): ...",
            "lib/tests/test_it.py": "def test_it(): ...",
        }
    )
    functions = {name for name, entry in found.items() if entry.kind == "function"}
    assert functions == {"lib.run", "lib.left", "lib.deep.tools.helper"}
    assert found["lib.left"].internal


def test_members_of_a_hidden_base_take_the_names_of_its_heirs(look):
    lookup = look(
        {
            "lib/__init__.py": "from .core import Frame, Series",
            "lib/core.py": '''
                class _Table:
                    def head(self):
                        """The first rows."""
                    def plot(self):
                        """Draw it."""
                class Frame(_Table):
                    def plot(self): ...
                class Series(_Table): ...
            ''',
        }
    )
    assert (
        lookup.find("lib.Frame.head").entry.doc
        == lookup.find("lib.core.Series.head").entry.doc
        == "The first rows."
    )
    assert lookup.find("lib.Frame.plot").entry.doc == "Draw it."


def test_methods_of_an_instance_or_accessor_are_named_as_they_are_called(read):
    found = read(
        {
            "lib/__init__.py": "from ._core import Series, sample",
            "lib/_core.py": """
                class Random:
                    def sample(self, count): ...
                _shared = Random()
                sample = _shared.sample
                class Strings:
                    def contains(self, pattern): ...
                class Series:
                    str = CachedAccessor("str", Strings)
            """,
        }
    )
    assert found["lib.sample"].signature == "def sample(count)"
    assert "lib.Series.str.contains" in found


@pytest.mark.parametrize(
    "source",
    [
        'def f(): ...\nf.__doc__ = "{doc}"',
        'def _g():\n    "{doc}"\ndef f(): ...\nf.__doc__ = _g.__doc__',
        'def _g():\n    "{doc}"\n@functools.wraps(_g)\ndef f(): ...',
        '_shared["f"] = "{doc}"\n_shared = dict()\n@Appender(_shared["f"] % names)\ndef f(): ...',
        '@doc(dedent("{doc}"))\ndef f(): ...',
        'def f(): ...\nadd_newdoc("lib._compiled", "f", "{doc}")',
        "#: {doc}\nf = 3",
        'f = 3\n"{doc}"',
    ],
)
def test_docs_from_outside_the_body(read, source):
    doc = "Spread the values evenly over the interval, which includes both of its ends."
    assert read({"lib/__init__.py": source.format(doc=doc)})["lib.f"].doc == doc


def test_a_compiled_module_is_read_from_its_stub_and_its_strings(read):
    found = read(
        {
            "lib/__init__.py": "from ._native import rand",
            "lib/_native.pyi": "def rand(size: int) -> float: ...",
            "lib/_native.abi3.so": b"\x7fELF\0\n    rand(size)\n\n    Random values.\n    \0other\0",
        }
    )
    assert (found["lib.rand"].signature, found["lib.rand"].doc) == (
        "def rand(size: int) -> float",
        "Random values.",
    )


def test_a_stub_adds_to_its_source(read):
    found = read(
        {
            "lib/__init__.py": 'class A:\n    "Docs."\n    def real(self): ...',
            "lib/__init__.pyi": "class A:\n    def real(self) -> int: ...\n    def made(self) -> str: ...",
        }
    )
    assert found["lib.A"].doc == "Docs."
    assert found["lib.A.real"].path.endswith(".py")
    assert found["lib.A.made"].signature == "def made() -> str"


def test_deprecations(read):
    source = '''
        @deprecated("Use new instead.")
        def decorated(): ...
        def warns():
            warnings.warn("warns is deprecated", DeprecationWarning)
        def noted():
            """Old.

            .. deprecated:: 2.0
            """
        def warns_sometimes(flag):
            if flag:
                warnings.warn("flag is deprecated", DeprecationWarning)
        @overload
        @deprecated("Pass a string.")
        def overloaded(x: int): ...
        def overloaded(x): ...
        def has_old_parameter(a):
            """New.

            Parameters
            ----------
            .. deprecated:: 2.0
            """
    '''
    found = read({"lib/__init__.py": source})
    assert {name for name, entry in found.items() if entry.deprecated} == {
        "lib.decorated",
        "lib.warns",
        "lib.noted",
    }
    assert "Use new instead." in found["lib.decorated"].doc


def test_raised_messages_belong_to_the_function_that_raises_them(read):
    source = """
        class Pool:
            def take(self, name):
                raise KeyError(
                    f"no connection named {name!r} "
                    "is in the pool"
                )
            def _check(self):
                msg = "pool of size %d is exhausted" % self.size
                raise RuntimeError(msg)
    """
    errors = read({"lib/__init__.py": source}, "error")
    assert {name: (entry.doc, entry.line) for name, entry in errors.items()} == {
        "lib.Pool.take": ("no connection named … is in the pool", 3),
        "lib.Pool._check": ("pool of size … is exhausted", 8),
    }


def test_a_class_in_a_stub_has_the_docs_of_its_implementation(read):
    found = read(
        {
            "lib/__init__.py": "",
            "lib/__init__.pyi": "class Logger:\n    def add(__self, sink: str) -> int: ...",
            "lib/_logger.py": 'class Logger:\n    "Logs."\n    def add(self, sink):\n        "Adds a sink."',
        }
    )
    add = found["lib.Logger.add"]
    assert (found["lib.Logger"].doc, add.doc) == ("Logs.", "Adds a sink.")
    assert add.signature == "def add(sink: str) -> int"


def test_skipping_the_bodies_of_functions_loses_nothing(read):
    source = '''
        class Pool:
            """For example:

            def use(pool):
                pool.fill()
            """
            def fill(self):
                self.size = query("""
        select 1
                """)
            def drain(
                self,
            ) -> None:
                self.is_dry = True
                raise ValueError("the pool is dry already")
        def after(): ...
    '''
    found = read({"lib/__init__.py": source})
    assert "pool.fill()" in found["lib.Pool"].doc
    assert {"size", "is_dry"} <= set(found["lib.Pool"].other_members)
    assert (found["lib.after"].line, found["lib"].is_open) == (16, False)
    assert list(read({"lib/__init__.py": source}, "error")) == ["lib.Pool.drain"]


def test_readme_and_changelog_come_by_section(read):
    files = {"lib/__init__.py": "", "lib/CHANGELOG.md": "## 2.0\nDropped `url`.\n## 1.0\nFirst."}
    sections = read(files, "section", readme="# Lib\nAbout.\n## Proxies\nSet the proxy.")
    assert sections["lib › Proxies"].doc == "Set the proxy."
    assert sections["lib › Changelog › 2.0"].path == "../lib/CHANGELOG.md"


def test_members_are_complete_or_unknown(look):
    lookup = look(
        {
            "lib/__init__.py": """
                import os
                from . import other
                LIMIT, _hidden = 1, 2
                class Plain:
                    size: int
                    def __init__(self):
                        self.name = ""
                Plain.added = 1
                class Child(Plain): ...
                class Foreign(os.PathLike): ...
                class Made(metaclass=Meta): ...
                @registered
                class Decorated: ...
            """,
            "lib/other.py": "from compiled import *",
        }
    )
    assert lookup.members("lib") >= {"os", "other", "LIMIT", "_hidden", "Plain"}
    assert lookup.members("lib.Child") == {"size", "name", "added", "__init__"}
    for unsure in ("lib.Foreign", "lib.Made", "lib.Decorated", "lib.other", "lib.absent"):
        assert lookup.members(unsure) is None


def test_syntax_newer_than_the_server_is_read(read):
    found = read(
        {"lib/__init__.py": 'type Pair[T] = tuple[T, T]\ndef first[T](pair: Pair[T]) -> T:\n    "One."'}
    )
    assert found["lib.first"].doc == "One."


@pytest.mark.parametrize("saved", [lambda s: b"\xef\xbb\xbf" + s, lambda s: s.replace(b"\n", b"\r\n")])
def test_a_byte_order_mark_and_line_endings_change_nothing(read, saved):
    source = b'"""Caf\xc3\xa9."""\n\ndef f():\n    """One.\n\n    Two."""\n'
    assert read({"lib/__init__.py": saved(source)}) == read({"lib/__init__.py": source})


def test_nothing_is_run_and_bad_files_are_skipped(read, tmp_path):
    found = read(
        {
            "lib/__init__.py": f"open({str(tmp_path / 'ran')!r}, 'w')\nfrom .a import *\ndef good(): ...",
            "lib/a.py": "from .b import *\nfrom .b import x\nclass A(A): ...\ny = y.z",
            "lib/b.py": "from .a import *\nfrom .a import x",
            "lib/binary.py": bytes(range(256)) * 20,
            "lib/deep.py": "x = " + "(" * 5000 + "'a'" + ")" * 5000,
            "lib/chain.py": "def f(): ...\na0 = f\n" + "".join(f"a{n + 1} = a{n}\n" for n in range(3000)),
            "lib/heirs.py": "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1500)),
            "lib/huge.py": "def big(): ...\n" + "#" * distribution.MAX_FILE_BYTES,
            "../outside.py": "def escaped(): ...",
        }
    )
    assert "lib.good" in found
    assert found["lib.huge"].is_open
    assert not any(name.endswith(("big", "escaped")) for name in found)
    assert not (tmp_path / "ran").exists()


def test_modules_past_the_size_limit_are_left_open(read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_SOURCE_CHARACTERS", 5)
    found = read({"lib/__init__.py": "def top(): ...", "lib/deep/more.py": "def deep(): ..."})
    assert "lib.top" in found
    assert "lib.deep.more.deep" not in found
    assert found["lib.deep.more"].is_open


@pytest.mark.parametrize("link", ["pth", "finder"])
def test_an_editable_install_is_read_where_it_lies(tmp_path, link):
    (tmp_path / "work" / "lib").mkdir(parents=True)
    (tmp_path / "work" / "lib" / "__init__.py").write_text("def edited(): ...")
    files = {
        "pth": {"_lib.pth": f"# made by a tool\n{tmp_path / 'work'}\n"},
        "finder": {
            "__editable___lib_1_0_finder.py": f"MAPPING = { {'lib': str(tmp_path / 'work' / 'lib')}!r}\n"
        },
    }
    assert "lib.edited" in {
        entry.name for entry in reader.read(install(tmp_path / "site", "lib", files[link]))
    }


FRAGMENTS = st.sampled_from(
    [
        *(
            "class ",
            "def ",
            "A",
            "B",
            "f",
            "(",
            ")",
            ":",
            "\n",
            "\n    ",
            " = ",
            ".",
            ",",
            "@",
            "'",
            '"""',
            "\\",
        ),
        *(
            "from ",
            "import ",
            "lib",
            " *",
            " as ",
            "if ",
            "else",
            "__all__",
            "__doc__",
            "add_newdoc(",
            "[",
            "]",
        ),
        *(
            "raise E('a b c')",
            "type ",
            "async ",
            "\\ud800",
            "é",
            "\0",
            "self",
            "#:",
            "Accessor(",
            "deprecated",
        ),
    ]
)


@given(st.lists(FRAGMENTS, max_size=40).map("".join))
def test_any_text_gives_entries_that_can_be_stored(source):
    module, usage = PythonModule("lib", is_package=True), Usage()
    outline(module, source, "lib.py")
    usage.count(module, source)
    for entry in entries({"lib": module}, usage):
        assert entry.name.startswith("lib")
        assert entry.doc.encode().decode() == entry.doc


def test_the_standard_library(tmp_path):
    version = ".".join(map(str, sys.version_info[:3]))
    python = Package(
        ecosystem="python",
        name="python",
        version=version,
        standard=True,
        location=sysconfig.get_path("stdlib"),
    )
    lookup = lookup_of({python: reader.read(python)}, tmp_path)
    assert lookup.find("posixpath.join").entry.name == "os.path.join"
    for in_c in ("builtins.str.replace", "builtins.dict.update", "os.getcwd", "itertools.chain", "math.sqrt"):
        entry = lookup.find(in_c).entry
        assert (entry.name, bool(entry.doc), bool(entry.signature)) == (in_c, True, True)
    assert lookup.find("random.sample").entry.name == "random.sample"
    assert bool(lookup.find("itertools.batched")) == (sys.version_info >= (3, 12))
    assert not {"antigravity", "this", "turtle", "idlelib"} & sys.modules.keys()

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.failures import Failure
from lsp_search.context.stack import Package, Stack
from lsp_search.installed.checks.check import MAX_CODE_CHARACTERS, MAX_FILE_CHARACTERS, check
from lsp_search.installed.checks.deprecation import is_deprecated
from lsp_search.installed.entry import Entry
from lsp_search.installed.lookup import Found, Lookup
from tests.ecosystems.support import entries_of, package_of
from tests.installed.support import install, shards_of

PANDAS = {
    "pandas/__init__.py": """
        from pandas.frame import DataFrame, Index, DatetimeIndex, Proxy, Factory, read_csv, make_index, old

        #: An object is no subclass that might have the method.
        empty = DataFrame()

        def __getattr__(name):
            if name == "legacy":
                return 1
            raise AttributeError(name)
    """,
    "pandas/frame.py": '''
        class DataFrame:
            def dropna(self) -> "DataFrame | None": ...
            def __getattr__(self, name):
                return self[name]
        class Index: ...
        class DatetimeIndex(Index):
            def normalize(self): ...
        class Proxy:
            def __getattr__(self, name):
                return getattr(self.target, name)
        class Factory:
            def __new__(cls): ...
        def read_csv(path) -> DataFrame: ...
        def make_index() -> Index: ...
        def old():
            """Old.

            .. deprecated:: 3.0
            """
    ''',
    "pandas/calls.py": '''
        def read(path, sep=",", *, verbose=False, dates=None):
            """Reads.

            Parameters
            ----------
            verbose : bool
                Says more.

                .. deprecated:: 2.2
                    This keyword will be removed. Use ``log_level`` instead.
            dates : list
                .. deprecated:: 2.2
                    Passing a nested list is deprecated.
            """
        def anything(**options): ...
        @renames("old", "new")
        def wrapped(new): ...
        def gone():
            warn("gone() is deprecated, use read() instead", DeprecationWarning)
        class Field:
            def __init__(self, null=False): ...
            def clean(self): ...
        class Text(Field):
            def __init__(self, *args, collation=None, **kwargs):
                super().__init__(*args, **kwargs)
            def clean(self, strip=True): ...
        class Greedy(Field):
            def __init__(self, **kwargs):
                self.size = kwargs.pop("size")
                super().__init__(**kwargs)
        def field() -> Field: ...
    ''',
    "pandas/magic.py": "for name in NAMES:\n    globals()[name] = 1",
    "pandas/stubbed.py": "for name in NAMES:\n    globals()[name] = 1",
    "pandas/stubbed.pyi": "from typing import Any\nmade: Any",
    "pandas/tests/__init__.py": "",
}
REACT_DOM = """
    export function createPortal(): void;
    export function root(): Root;
    export interface Root { /** @deprecated */ flush(): void }
    export class Store { constructor(options?: Partial<Options>); get(): void }
    interface Base { id?: string; /** @deprecated Use `id` instead. */ key?: string }
    export interface Options extends Omit<Base, "secret"> { strict?: boolean }
    export interface Headers { [name: string]: string }
    export function mount(node: Node, options?: Options & { late?: boolean } | string): void;
    export function send(headers: Headers, data: any, more: Record<string, Options>): void;
    export function keep<Options>(value: Options): void;
"""
KIT = "interface Kit { (): void; line(): void }\ndeclare const kit: Kit;\nexport default kit;"
APPEND = "DataFrame.append is not in your pandas 3.1"
RENDER = "react-dom.render is not in your react-dom 19.2"


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    types = {"version": "19.0.4", "describes": "react-dom", "described_version": "19.2.1"}
    packages = [
        install(folder / "site", "pandas", PANDAS, version="3.1.2"),
        package_of(folder / "types", "npm", "@types/react-dom", {"index.d.ts": REACT_DOM}, **types),
        package_of(folder / "kit", "npm", "kit", {"index.d.ts": KIT}),
    ]
    shards = shards_of({package: entries_of(package) for package in packages}, folder)
    yield lambda code, language, **how: check(code, language, Stack(language="python"), Lookup(shards), **how)
    for shard in shards:
        shard.close()


@pytest.fixture(scope="module")
def remarks(problems):
    return lambda code, language: list(dict.fromkeys(str(each.message) for each in problems(code, language)))


@pytest.mark.parametrize(
    ("code", "remark"),
    [
        ("df = pd.DataFrame()\nfor row in rows:\n    df = df.append(row)", APPEND),
        (">>> from pandas import read_csv as r\n>>> r('a').dropna(\n...   ).append(1)\n   a\n0  1", APPEND),
        ("In [1]: %time\r\nIn [2]: pd.DataFrame().append(1)\r\nOut[2]: 1", APPEND),
        ("    def add(df: pd.DataFrame):\n        df.append(1)", APPEND),
        ("from pandas import DataFrame, Panel", "pandas.Panel is not in your pandas 3.1"),
        ("import pandas.tools.plotting", "pandas.tools is not in your pandas 3.1"),
        ("from pandas.stubbed import made, Any", "pandas.stubbed.Any is not in your pandas 3.1"),
        ("import pandas as p\np.old()\np.old()", "pandas.old is deprecated in your pandas 3.1"),
        ("pd.calls.read('a', squeeze=True)", "pandas.calls.read(squeeze=…) is not in your pandas 3.1"),
        ("pd.calls.Text(null=True, size=3)", "pandas.calls.Text(size=…) is not in your pandas 3.1"),
        (
            "pd.calls.read('a', verbose=1)",
            "pandas.calls.read(verbose=…) is deprecated in your pandas 3.1; use log_level",
        ),
        ("pd.calls.gone()", "pandas.calls.gone is deprecated in your pandas 3.1; use read"),
    ],
)
def test_python_that_the_installed_version_cannot_run(remarks, code, remark):
    assert remarks(code, "python") == [remark]


@pytest.mark.parametrize(
    "code",
    [
        "df.append(1)",
        "df = pd.DataFrame()\ndf.price",
        "df = pd.DataFrame()\ndf = df.unknown\ndf.append(1)",
        "df = pd.DataFrame()\ndef f(df): df.append(1)\nlambda df: df.append(1)",
        "df = pd.DataFrame()\n[df.append(1) for df in lists]",
        "df = pd.DataFrame()\nwith open(a) as df: df.append(1)",
        "import polars as pd\npd.Panel",
        "try:\n    from pandas import Panel\nexcept ImportError:\n    pass",
        "if hasattr(pd, 'Panel'):\n    pd.Panel()",
        "pd.DataFrame.append = mine\npd.DataFrame().append(1)",
        "pd.legacy, pd.magic.anything, pd._private",
        "pd.Proxy().anything(), pd.Factory().anything(), pd.make_index().normalize()",
        "import pandas.tests",
        "# pd.Panel\nprint('pd.Panel')",
        "from unknown import anything",
        "from pandas.calls import *\nread(squeeze=1)",
        "pd.calls.anything(a=1), pd.calls.wrapped(old=1), pd.calls.Greedy(size=1), pd.calls.read(dates=[])",
        "pd.calls.field().clean(strip=False)",
        "df = []\nif big:\n    df = pd.DataFrame()\ndf.append(1)",
        "if big:\n    df = pd.DataFrame()\nelse:\n    df = rows\n    df.append(1)",
    ],
)
def test_python_that_may_be_right_gets_no_remark(remarks, code):
    assert remarks(code, "python") == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import ReactDOM from 'react-dom';\nReactDOM.render(<App />, root);", [RENDER]),
        ("import { render as r, createPortal } from 'react-dom';", [RENDER]),
        ("const { render } = require('react-dom');", [RENDER]),
        (
            "import { Store } from 'react-dom'; new Store().put();",
            [RENDER.replace("react-dom.render", "Store.put")],
        ),
        (
            "import * as d from 'react-dom'; d.root().flush(); d.root().addedByPlugin();",
            ["Root.flush is deprecated in your react-dom 19.2"],
        ),
        ("import d from 'react-dom'; (d) => d.render(); function f({ d }) { d.render() }", []),
        ("import d from 'react-dom'; if (d.render) d.render(); d.hydrate?.(); d.toString();", []),
        ("import { Panel } from 'pandas';", []),
        (
            "import { mount, Store } from 'react-dom'; mount(a, { id, sync: 1 }); new Store({ key() {} });",
            [
                "react-dom.mount({ sync }) is not in your react-dom 19.2",
                "react-dom.Store({ key }) is deprecated in your react-dom 19.2; use id",
            ],
        ),
        (
            "import d from 'react-dom'; d.mount({ a }, { late, strict, ...b, [c]: 1 }); d.mount(...e, {f});",
            [],
        ),
        ("import d from 'react-dom'; d.send({ a }, { b }, { c }); d.keep({ e });", []),
        ("import draw from 'react-dom'; draw();", [RENDER.replace("render", "default")]),
        ("import draw from 'kit'; draw.line(); draw.blink();", ["kit.blink is not in your kit"]),
    ],
)
def test_typescript(remarks, code, expected):
    assert remarks(code, "tsx") == expected


def test_unlabelled_code_counts_only_if_it_parses_as_the_users_language(remarks):
    assert len(remarks("pd.Panel()", None)) == 1
    assert remarks("pd.Panel()\nError: it failed at 3 o'clock", None) == remarks("pd.Panel()", "ruby") == []


def test_a_whole_file_gives_each_problem_with_its_line(problems):
    lines = ['\ufeff"""Doc.', ">>> pd.Gone", '"""', "import pandas", "(pandas", " .Panel)", "pandas.old()"]
    code = "\r\n".join([*lines, "pandas.Panel"])
    found = [
        (each.line, each.kind, each.name)
        for each in problems(code + "\nx = 1" * 10_000, "python", strict=True)
    ]
    assert found == [
        (5, "lacks", "pandas.Panel"),
        (6, "deprecates", "pandas.old"),
        (7, "lacks", "pandas.Panel"),
    ]


@pytest.mark.parametrize(
    ("code", "language", "cause"),
    [
        ("a", "ruby", "Only Python"),
        ("#" * (MAX_FILE_CHARACTERS + 1), "py", "too long"),
        ("(" * 5000 + "a" + ")" * 5000, "py", "nested"),
    ],
    ids=["language", "length", "depth"],
)
def test_own_code_that_cannot_be_checked_does_not_pass(problems, code, language, cause):
    with pytest.raises(Failure, match=cause):
        problems(code, language, strict=True)


def test_limits(remarks):
    assert remarks("pd.Panel\n" + "#" * MAX_CODE_CHARACTERS, "python") == []
    assert remarks("(" * 5000 + "pd.Panel" + ")" * 5000, "python") == []


@pytest.mark.parametrize(
    ("doc", "standard", "expected"),
    [
        (".. deprecated:: 1.4 It now requires an argument.", False, False),
        ("Deprecated: Deprecated since Python 3.9.", True, True),
        ("Deprecated: Deprecated since Python 3.12.", True, False),
        ("Deprecated: Will be removed in Python 3.16.", True, False),
        ("This function is deprecated.\n\nDeprecated: Use another.", True, True),
    ],
)
def test_a_deprecation_must_be_of_the_name_and_of_this_version(doc, standard, expected):
    package = Package(ecosystem="python", name="python", version="3.11.7", standard=standard)
    assert (
        is_deprecated(Found(Entry(name="a.b", kind="function", doc=doc, deprecated=True), package))
        is expected
    )


WORDS = (
    "pd.DataFrame~d.root~import~from~pandas~'react-dom'~as~def~class~lambda~for~in~if~else~try~except~with~const"
    "~function~new~require~=>~?.~>>>~\n    ~\ud800"
)


@given(st.lists(st.sampled_from([*WORDS.split("~"), *"a()[]{}<>.,:;=@*\n"]), max_size=20).map(" ".join))
def test_problems_lie_within_any_code(problems, code):
    for language in ("python", "ts"):
        assert all(0 <= each.line <= code.count("\n") for each in problems(code, language))

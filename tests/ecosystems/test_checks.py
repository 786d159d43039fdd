import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.context.stack import Package, Stack
from lsp_search.installed.checks.check import MAX_CODE_CHARACTERS, MAX_REMARKS, check
from lsp_search.installed.checks.deprecation import is_deprecated
from lsp_search.installed.entry import Entry
from lsp_search.installed.lookup import Found, Lookup
from tests.ecosystems.support import entries_of, package_of
from tests.installed.support import install, shards_of

PANDAS = {
    "pandas/__init__.py": """
        from pandas.frame import DataFrame, Index, DatetimeIndex, Proxy, Factory, read_csv, make_index, old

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
    "pandas/magic.py": "for name in NAMES:\n    globals()[name] = 1",
    "pandas/stubbed.py": "for name in NAMES:\n    globals()[name] = 1",
    "pandas/stubbed.pyi": "from typing import Any\nmade: Any",
    "pandas/tests/__init__.py": "",
}
REACT_DOM = """
    export function createPortal(): void;
    export function root(): Root;
    export interface Root { /** @deprecated */ flush(): void }
    export class Store { get(): void }
"""
APPEND = "DataFrame.append is not in your pandas 3.1"
RENDER = "react-dom.render is not in your @types/react-dom 19.0"


@pytest.fixture(scope="module")
def remarks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    packages = [
        install(folder / "site", "pandas", PANDAS, version="3.1.2"),
        package_of(folder / "types", "npm", "@types/react-dom", {"index.d.ts": REACT_DOM}, version="19.0.4"),
    ]
    shards = shards_of({package: entries_of(package) for package in packages}, folder)
    yield lambda code, language: list(
        map(str, check(code, language, Stack(language="python"), Lookup(shards)))
    )
    for shard in shards:
        shard.close()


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
            ["Root.flush is deprecated in your @types/react-dom 19.0"],
        ),
        ("import d from 'react-dom'; (d) => d.render(); function f({ d }) { d.render() }", []),
        ("import d from 'react-dom'; if (d.render) d.render(); d.hydrate?.(); d.toString();", []),
        ("import { Panel } from 'pandas';", []),
    ],
)
def test_typescript(remarks, code, expected):
    assert remarks(code, "tsx") == expected


def test_unlabelled_code_counts_only_if_it_parses_as_the_users_language(remarks):
    assert len(remarks("pd.Panel()", None)) == 1
    assert remarks("pd.Panel()\nError: it failed at 3 o'clock", None) == remarks("pd.Panel()", "ruby") == []


def test_limits(remarks):
    assert len(remarks("\n".join(f"pd.gone{n}" for n in range(50)), "python")) == MAX_REMARKS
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
def test_any_code_gives_a_few_remarks_at_most(remarks, code):
    assert all(len(remarks(code, language)) <= MAX_REMARKS for language in ("python", "ts"))

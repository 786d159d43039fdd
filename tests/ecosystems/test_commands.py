"""Each ecosystem as its tools lay it out, through the real server."""

import pytest

from tests.ecosystems.support import lay_out
from tests.support.client import Client
from tests.support.loopback import Reply

CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index"
PROJECTS = {
    "typescript": {
        "package.json": '{"dependencies": {"tea": "1"}}',
        "node_modules/tea/package.json": '{"name": "tea", "version": "1.2.0"}',
        "node_modules/tea/index.d.ts": "/** Steeps oolong leaves. */ export function brew(): void;",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "app"\n[dependencies]\ntea = "1"',
        "Cargo.lock": f'[[package]]\nname = "tea"\nversion = "1.2.0"\nsource = "{CRATES_IO}"',
        "cargo/registry/src/index/tea-1.2.0/src/lib.rs": "/// Steeps oolong leaves.\npub fn brew() {}",
    },
    "go": {
        "go.mod": "module app\nrequire tea.test/tea v1.2.0",
        "modules/tea.test/tea@v1.2.0/tea.go": "package tea\n\n// Steeps oolong leaves.\nfunc Brew() {}\n",
    },
}


@pytest.mark.parametrize(
    ("language", "file", "symbol"),
    [("typescript", "a.ts", "tea.brew"), ("rust", "a.rs", "tea.brew"), ("go", "a.go", "tea.test/tea.Brew")],
)
def test_a_dependency_is_found_and_read(home, tmp_path, language, file, symbol):
    lay_out(tmp_path, PROJECTS[language])
    environment = {"CARGO_HOME": str(tmp_path / "cargo"), "GOMODCACHE": str(tmp_path / "modules")}
    with Client(home, {"offline": True, "sources": ["installed"]}, environment=environment) as client:
        uri = client.open(tmp_path / file, "", language)
        client.command("index", uri=uri)
        best = client.command("search", query="steep oolong leaves", uri=uri)["results"][0]
        page = client.command("fetch", url=best["url"], uri=uri)
    assert (best["symbol"], best["version"].lstrip("v")) == (symbol, "1.2.0")
    assert "Steeps oolong leaves." in page["content"]


def test_a_fetched_pages_code_is_checked(home, tmp_path, web):
    lay_out(tmp_path, PROJECTS["typescript"])
    code = "import { brew, boil } from 'tea';"
    web.routes["/page"] = Reply(f"<main><p>Do it so.</p><pre><code class='language-ts'>{code}</code></pre>")
    with Client(home, {"endpoints": web.endpoints, "allowHosts": ["127.0.0.1"]}) as client:
        uri = client.open(tmp_path / "a.ts", "", "typescript")
        client.command("index", uri=uri)
        markdown = client.command("fetch", url=f"{web.url}/page", uri=uri)["markdown"]
    assert "tea.boil is not in your tea 1.2" in markdown
    assert "tea.brew is" not in markdown

import pytest

from tests.context.workspace import imported, versions

CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index"
CARGO = {
    "Cargo.toml": '[workspace]\nmembers = ["*"]\n'
    '[workspace.dependencies]\nweb = { package = "axum", version = "0.7" }',
    "api/Cargo.toml": """
        [package]
        name = "acme-api"
        rust-version = "1.75"
        [dependencies]
        web = { workspace = true }
        rand = { path = "../rand" }
        [target.'cfg(unix)'.dev-dependencies]
        vault-client = { version = "1", registry = "acme" }
        """,
    "Cargo.lock": f"""
        version = 4
        [[package]]
        name = "acme-api"
        version = "0.1.0"
        dependencies = ["axum 0.7.5", "rand", "vault-client"]
        [[package]]
        name = "axum"
        version = "0.7.5"
        source = "{CRATES_IO}"
        dependencies = ["obscure"]
        [[package]]
        name = "axum"
        version = "0.8.0"
        source = "{CRATES_IO}"
        [[package]]
        name = "clap"
        version = "4.0.0"
        source = "{CRATES_IO}"
        [[package]]
        name = "obscure"
        version = "1.0.0"
        source = "{CRATES_IO}"
        [[package]]
        name = "rand"
        version = "0.1.0"
        [[package]]
        name = "vault-client"
        version = "1.0.0"
        source = "sparse+https://crates.acme.example/"
        """,
}
GO_MOD = """
    module github.com/acme/shop // ours

    go 1.22.1

    require github.com/gin-gonic/gin v1.9.1
    require (
        github.com/Obscure/lib/v2 v2.0.0
        github.com/acme/vault v1.0.0
        github.com/spf13/cobra v1.0.0
        golang.org/x/sync v0.7.0 // indirect
    )
    replace github.com/spf13/cobra => ../cobra
    """


def test_a_crate_has_the_versions_that_it_reaches(workspace):
    assert workspace.write(CARGO).summary("api/src/main.rs") == {
        "axum": ("0.7.5", True),
        "obscure": ("1.0.0", True),
        "rand": ("0.1.0", False),
        "vault-client": ("1.0.0", False),
    }
    stack = workspace.stack("api/src/main.rs", "use web::Router;\nuse acme_api::Till;")
    assert (imported(stack), versions(stack)["rust"]) == ({"axum"}, "1.75")
    assert {"acme-api", "acme_api", "Till", "rand", "vault_client"} <= stack.private_names


def test_crates_are_found_in_the_registry_or_the_vendor_folder(workspace, home):
    workspace.write(CARGO | {"vendor/axum/Cargo.toml": '[package]\nversion = "0.8.0"'})
    assert workspace.packages("api/a.rs")["axum"].location is None
    unpacked = home / ".cargo/registry/src/index.crates.io-1/axum-0.7.5"
    workspace.write({f"{unpacked}/Cargo.toml": '[package]\nrepository = "https://github.com/tokio-rs/axum"'})
    workspace.write({"vendor/obscure/Cargo.toml": '[package]\nversion = "1.0.0"\n\n[lib]\nname = "obs"'})
    axum, obscure = map(workspace.packages("api/a.rs").get, ("axum", "obscure"))
    assert (axum.location, axum.repository_url) == (str(unpacked), "https://github.com/tokio-rs/axum")
    assert (obscure.location, obscure.modules) == (str(workspace.root / "vendor/obscure"), ("obs",))


def test_the_standard_library_is_that_of_the_chosen_toolchain(workspace, home):
    libraries = home / ".rustup/toolchains/nightly-x86_64/lib/rustlib"
    workspace.write(CARGO | {"rust-toolchain.toml": '[toolchain]\nchannel = "nightly"'})
    workspace.write(
        {f"{libraries}/multirust-channel-manifest.toml": '[pkg.rustc]\nversion = "1.90.0-nightly (a)"'}
    )
    workspace.write({f"{libraries}/src/rust/library/std/Cargo.toml": ""})
    rust = workspace.packages("api/a.rs")["rust"]
    assert (rust.version, rust.location) == ("1.90.0", str(libraries / "src/rust/library"))


def test_a_go_module_is_private_without_proof(workspace):
    assert workspace.write({"go.mod": GO_MOD}).summary("a.go") == {
        "github.com/gin-gonic/gin": ("v1.9.1", True),
        "github.com/Obscure/lib/v2": ("v2.0.0", False),
        "github.com/acme/vault": ("v1.0.0", False),
        "github.com/spf13/cobra": (None, False),
        "golang.org/x/sync": ("v0.7.0", True),
    }
    text = 'package a\nimport ("golang.org/x/sync/errgroup"; "github.com/acme/shop/payroll")'
    stack = workspace.stack("a.go", text)
    assert (imported(stack), versions(stack)["go"]) == ({"errgroup"}, "1.22.1")
    assert {"acme", "shop", "payroll", "github.com/acme/vault"} <= stack.private_names


@pytest.mark.parametrize(("private", "public"), [("", True), ("*.example,github.com/Obs*", False)])
def test_the_checksum_database_is_proof_unless_goprivate_says_otherwise(
    workspace, home, monkeypatch, private, public
):
    monkeypatch.setenv("GOPRIVATE", private)
    cache, stored = home / "go/pkg/mod", "github.com/!obscure/lib/v2@v2.0.0"
    workspace.write({"go.mod": GO_MOD, f"{cache}/{stored}/a.go": ""})
    workspace.write({f"{cache}/cache/download/sumdb/sum.golang.org/lookup/{stored}": ""})
    package = workspace.packages("a.go")["github.com/Obscure/lib/v2"]
    assert (package.public, package.location) == (public, str(cache / stored))


def test_vendor_go_work_and_goroot(workspace, monkeypatch):
    root = workspace.root
    monkeypatch.setenv("GOROOT", str(root / "sdk"))
    workspace.write({"sdk/VERSION": "go1.23.4\ntime 2024", "sdk/src/fmt/print.go": ""})
    workspace.write(
        {"go.work": "go 1.22\nuse (\n./shop\n./vault\n)", "vault/go.mod": "module github.com/acme/vault"}
    )
    workspace.write(
        {"shop/go.mod": GO_MOD, "shop/vendor/modules.txt": "", "shop/vendor/golang.org/x/sync/a.go": ""}
    )
    packages = workspace.packages("shop/a.go")
    assert (packages["go"].version, packages["go"].location) == ("1.23.4", str(root / "sdk/src"))
    assert packages["golang.org/x/sync"].location == str(root / "shop/vendor/golang.org/x/sync")
    assert packages["github.com/acme/vault"].location == str(root / "vault")


def test_a_module_that_is_downloaded_later_is_noticed(workspace, home):
    workspace.write({"go.mod": GO_MOD, f"{home}/go/pkg/mod/golang.org/x/text@v1/a.go": ""})
    assert workspace.packages("a.go")["golang.org/x/sync"].location is None
    workspace.write({f"{home}/go/pkg/mod/golang.org/x/sync@v0.7.0/a.go": ""})
    assert workspace.packages("a.go")["golang.org/x/sync"].location

"""A package is public only on evidence."""

import pytest

from lsp_search.context.ecosystems.npm import reader
from tests.context.workspace import Workspace, node_package

PNPM = {
    "package.json": {"dependencies": {"react": "*", "obscure": "*", "@vue/shared": "*"}},
    "pnpm-lock.yaml": "lockfileVersion: '9.0'\npackages:\n"
    + "".join(f"  '{name}@1.0.0':\n    resolution: {{}}\n" for name in ("react", "obscure", "@vue/shared")),
}
CARGO = {
    "Cargo.toml": '[package]\nname = "shop"',
    "Cargo.lock": "".join(
        f'[[package]]\nname = "{name}"\nversion = "1.0.0"\nsource = "sparse+https://index.crates.io/"\n'
        for name in ("tokio", "obscure")
    ),
}


def public(workspace, file):
    return {name for name, (_, is_public) in workspace.summary(file).items() if is_public}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("config/pnpm/rc", "registry=https://npm.acme.test/"),
        ("config/pnpm/auth.ini", "registry = https://npm.acme.test/"),
        ("config/pnpm/config.yaml", "registry: https://npm.acme.test/"),
        ("config/pnpm/config.yaml", "registries:\n  default: https://npm.acme.test/\n"),
        ("config/pnpm/config.yaml", 'registries:\n  https://npm.acme.test/:\n\n    scopes: ["@a", "@"]\n'),
        ("config/pnpm/config.yaml", "registries:\n  https://npm.acme.test/:\n    scopes:\n    - '@'\n"),
    ],
)
def test_behind_a_company_s_registry_only_well_known_packages_are_public(workspace, home, file, text):
    assert "obscure" in public(workspace.write(PNPM), "a.js")
    Workspace(home).write({file: text})
    assert public(workspace, "a.js") == {"react", "@vue/shared"}


def test_pnpm_routes_only_the_scopes_that_it_lists(workspace):
    routes = 'registries:\n  https://npm.acme.test/:\n    scopes: ["@vue"] # not "@"\n'
    packages = workspace.write(PNPM | {"pnpm-workspace.yaml": routes}).packages("a.js")
    assert (packages["@vue/shared"].origin, packages["obscure"].origin) == ("elsewhere", "registry")


def test_an_open_mirror_is_as_good_as_the_default_registry(workspace):
    workspace.write(PNPM | {".npmrc": "registry=https://registry.npmmirror.com"})
    workspace.write({"requirements.txt": "-i https://pypi.tuna.tsinghua.edu.cn/simple\nobscure"})
    assert "obscure" in public(workspace, "a.js") & public(workspace, "a.py")
    workspace.write({"requirements.txt": "-i https://mirrors.aliyun.com.acme.test/simple\nobscure"})
    assert not public(workspace, "a.py")


def test_an_unknown_scope_needs_more_than_the_default_registry(workspace):
    names = ("@acme/vault", "@acme/ui", "@tiny/helper", "obscure", "@types/obscure", "alias")
    entries = {f"node_modules/{name}": {"resolved": "https://registry.npmjs.org/a.tgz"} for name in names}
    entries["node_modules/alias"]["name"] = "@acme/hidden"
    workspace.write(
        {"package.json": {}, "package-lock.json": {"packages": entries}}
        | node_package(".", "@acme/vault", "1.0.0")
        | node_package(".", "@acme/ui", "1.0.0", publishConfig={"access": "public"})
        | node_package(".", "obscure", "1.0.0", dependencies={"@tiny/helper": "1"})
    )
    assert public(workspace, "a.js") == {"@acme/ui", "@tiny/helper", "obscure", "@types/obscure"}


@pytest.mark.parametrize(
    ("replacement", "expected"),
    [
        ('[source.ours]\nregistry = "sparse+https://crates.acme.test/"', {"tokio"}),
        ('[registries.ours]\nindex = "sparse+https://crates.acme.test/"', {"tokio"}),
        ('[source.ours]\nregistry = "sparse+https://rsproxy.cn/index/"', {"tokio", "obscure"}),
        ('[source.ours]\ndirectory = "vendor"', {"tokio", "obscure"}),
    ],
)
def test_cargo_s_replacement_for_crates_io_is_the_real_origin(workspace, replacement, expected):
    config = f'[source.crates-io]\nreplace-with = "ours"\n{replacement}'
    assert public(workspace.write(CARGO | {".cargo/config.toml": config}), "a.rs") == expected


def test_an_open_source_go_module_from_the_public_proxy_is_public(workspace, home, monkeypatch):
    cache = Workspace(home / "go/pkg/mod")
    names = ("github.com/a/open", "github.com/a/closed", "github.com/a/cloned")
    for name in names:
        licence = "All rights reserved" if "closed" in name else "Apache License"
        cache.write({f"cache/download/{name}/@v/v1.0.0.info": "{}", f"{name}@v1.0.0/LICENSE": licence})
    cache.write({"cache/vcs/ab.info": "git3:https://github.com/a/cloned"})
    workspace.write({"go.mod": "module shop\n" + "".join(f"require {name} v1.0.0\n" for name in names)})
    assert public(workspace, "a.go") == {"github.com/a/open"}
    monkeypatch.setenv("GOPROXY", "https://go.acme.test,direct")
    assert not public(workspace, "a.go")


def test_a_failure_of_ours_says_that_the_private_names_are_unread(workspace, monkeypatch):
    monkeypatch.setattr(reader, "aliases", None)
    assert "lsp-search failed" in str(workspace.write(PNPM).stack("a.js").private_names_error)


@pytest.mark.parametrize(("file", "is_unread"), [("package.json", True), ("pnpm-lock.yaml", False)])
def test_so_does_a_broken_manifest_but_not_a_broken_lockfile(workspace, file, is_unread):
    stack = workspace.write(PNPM | {file: "{"}).stack("a.js")
    assert (stack.private_names_error is not None, len(stack.problems)) == (is_unread, 1)

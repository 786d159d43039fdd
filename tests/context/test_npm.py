import pytest

from tests.context.workspace import imported, node_package, problems, versions

REGISTRY = "https://registry.npmjs.org"
WORKSPACE = {
    "package.json": {"name": "mono", "workspaces": ["apps/*"]},
    "apps/web/package.json": {
        "name": "web",
        "dependencies": {
            "react": "^19",
            "obscure": "^1",
            "@ourco/ui": "workspace:*",
            "vault": "git+ssh://g/v",
        },
    },
    "apps/admin/package.json": {"name": "admin", "dependencies": {"react": "^18", "z": "npm:zod@^3"}},
}
LOCKFILES = {
    "package-lock.json": {
        "lockfileVersion": 3,
        "packages": {
            "": {},
            "apps/web": {},
            "apps/admin": {},
            "node_modules/@ourco/ui": {"resolved": "apps/ui", "link": True},
            "node_modules/obscure": {"version": "1.2.0", "resolved": f"{REGISTRY}/obscure/-/o.tgz"},
            "node_modules/obscure/node_modules/react": {"version": "16.0.0"},
            "node_modules/react": {"version": "18.3.1", "resolved": f"{REGISTRY}/react/-/r.tgz"},
            "node_modules/vault": {"resolved": "git+ssh://g/v#1"},
            "node_modules/z": {"name": "zod", "version": "3.1.0", "resolved": f"{REGISTRY}/zod/-/z.tgz"},
            "apps/web/node_modules/react": {"version": "19.0.0", "resolved": f"{REGISTRY}/react/-/r.tgz"},
        },
    },
    "pnpm-lock.yaml": """\
        lockfileVersion: '9.0'

        importers:

          .: {}

          apps/admin:
            dependencies:
              react:
                specifier: ^18
                version: 18.3.1
              z:
                specifier: npm:zod@^3
                version: zod@3.1.0

          apps/web:
            dependencies:
              '@ourco/ui':
                specifier: workspace:*
                version: link:../ui
              obscure:
                specifier: ^1
                version: 1.2.0(react@19.0.0)
              react:
                specifier: ^19
                version: 19.0.0
              vault:
                specifier: git+ssh://g/v
                version: git+ssh://g/v#1

        packages:

          obscure@1.2.0:
            resolution: {integrity: sha512-a==}
            peerDependencies:
              react: '*'

          react@18.3.1:
            resolution: {integrity: sha512-a==}

          react@19.0.0:
            resolution: {integrity: sha512-a==}
        """,
    "yarn.lock": f"""\
        # yarn lockfile v1

        obscure@^1, obscure@^1.1:
          version "1.2.0"
          resolved "https://registry.yarnpkg.com/obscure/-/o.tgz#1"
          dependencies:
            version "^9"

        react@^18:
          version "18.3.1"
          resolved "{REGISTRY}/react/-/r.tgz"

        "react@>=16 <20", react@^19:
          version "19.0.0"
          resolved "{REGISTRY}/react/-/r.tgz"

        "z@npm:zod@^3":
          version "3.1.0"
          resolved "{REGISTRY}/zod/-/z.tgz"
        """,
    "./yarn.lock": """\
        __metadata:
          version: 8

        "obscure@npm:^1, obscure@npm:^1.1":
          version: 1.2.0
          resolution: "obscure@npm:1.2.0"

        "react@npm:^18":
          version: 18.3.1
          resolution: "react@npm:18.3.1"

        "react@npm:^19":
          version: 19.0.0
          resolution: "react@npm:19.0.0"

        "z@npm:zod@^3":
          version: 3.1.0
          resolution: "zod@npm:3.1.0"
        """,
    "bun.lock": """{
          "workspaces": {"": {}, "apps/web": {"name": "web",}, "apps/admin": {"name": "admin"},},
          "packages": {
            "@ourco/ui": ["@ourco/ui@workspace:apps/ui"],
            "obscure": ["obscure@1.2.0", "", {}, "sha512-a//b,]"],
            "react": ["react@18.3.1", "", {}, "sha512-a"],
            "web/react": ["react@19.0.0", "", {}, "sha512-a"],
            "z": ["zod@3.1.0", "", {}, "sha512-a"],
          }
        }""",
}


@pytest.mark.parametrize("lockfile", LOCKFILES)
def test_each_app_of_a_workspace_has_its_own_versions(workspace, lockfile):
    workspace.write(WORKSPACE | {lockfile: LOCKFILES[lockfile]})
    assert workspace.summary("apps/admin/a.ts") == {"react": ("18.3.1", True), "zod": ("3.1.0", True)}
    assert workspace.summary("apps/web/src/a.ts") == {
        "react": ("19.0.0", True),
        "obscure": ("1.2.0", True),
        "@ourco/ui": (None, False),
        "vault": (None, False),
    }
    stack = workspace.stack("apps/web/a.ts", "import {Knob} from '@ourco/ui'")
    assert {"mono", "web", "@ourco/ui", "ourco", "Knob", "vault"} <= stack.private_names
    assert not stack.problems


@pytest.mark.parametrize(
    "lock",
    [
        "lockfileVersion: 5.4\ndependencies:\n  obscure: 1.2.0_a@1\n"
        "packages:\n  /obscure/1.2.0_a@1:\n    dev: false",
        "lockfileVersion: '6.0'\ndependencies:\n  obscure:\n    version: 1.2.0(a@1)\n"
        "packages:\n  /obscure@1.2.0(a@1):",
    ],
)
def test_older_pnpm_lockfiles(workspace, lock):
    workspace.write({"package.json": {"dependencies": {"obscure": "^1"}}, "pnpm-lock.yaml": lock})
    assert workspace.summary("a.js") == {"obscure": ("1.2.0", True)}


@pytest.mark.parametrize(
    ("config", "public"),
    [
        ({}, {"obscure", "react"}),
        ({".npmrc": "; ours\n@acme:registry = https://npm.acme.example/"}, {"obscure", "react"}),
        ({".npmrc": "registry=https://npm.acme.example/"}, {"react"}),
        ({"~/.npmrc": "registry=https://npm.acme.example/"}, {"react"}),
        ({".yarnrc.yml": "npmScopes:\n  acme:\n    npmAlwaysAuth: true"}, {"obscure", "react"}),
        ({".yarnrc.yml": 'npmRegistryServer: "https://npm.acme.example"'}, {"react"}),
        ({"bunfig.toml": '[install.scopes]\nacme = "https://npm.acme.example"'}, {"obscure", "react"}),
        ({"package.json": {"name": "@acme/shop"}}, {"obscure", "react"}),
    ],
)
def test_another_registry_makes_a_package_private(workspace, home, config, public):
    lock = "lockfileVersion: '9.0'\npackages:\n  '@acme/vault@1.0.0':\n  obscure@1.0.0:\n  react@19.0.0:\n"
    workspace.write({"package.json": {}, "pnpm-lock.yaml": lock})
    workspace.write({name.replace("~", str(home)): content for name, content in config.items()})
    assert {name for name, (_, is_public) in workspace.summary("a.js").items() if is_public} == public


@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
def test_a_pnpm_lockfile_that_a_formatter_has_touched(workspace, indent):
    lock = "lockfileVersion: '9.0'\npackages:\n>obscure@1.0.0:\n>vault@1.0.0:\n>>resolution:\n>>>{\n"
    lock += ">>>>tarball: https://npm.acme.example/v.tgz,\n>>>}\n"
    workspace.write({"package.json": {}, "pnpm-lock.yaml": lock.replace(">", indent)})
    assert workspace.summary("a.js") == {"obscure": ("1.0.0", True), "vault": ("1.0.0", False)}


def test_installed_packages_are_found_as_node_finds_them(workspace):
    app = {"dependencies": {"react": "*", "express": "*"}, "devDependencies": {"@types/react": "*"}}
    workspace.write({"package.json": {"workspaces": ["*"], "devDependencies": {"typescript": "*"}}})
    workspace.write({"web/package.json": app, ".nvmrc": "v22.1.0\n"})
    links = {
        "homepage": "https://expressjs.example",
        "repository": {"url": "git+ssh://git@github.com/e/x.git"},
    }
    workspace.write(node_package(".", "express", "4.0.0", dependencies={"qs": "*"}, **links))
    for name, version in {
        "react": "18.0.0",
        "qs": "5.0.0",
        "typescript": "5.4.2",
        "@types/react": "19.1.0",
    }.items():
        workspace.write(node_package(".", name, version))
    workspace.write(
        node_package("web", "react", "19.0.0") | node_package("node_modules/express", "qs", "6.0.0")
    )
    workspace.write(node_package(".", "next", "15.0.0"))
    stack = workspace.stack("web/a.tsx", "import 'react'\nimport 'fs'")
    assert versions(stack) == {
        "typescript": "5.4.2",
        "react": "19.0.0",
        "fs": "22.1.0",
        "@types/react": "19.1.0",
        "express": "4.0.0",
    }
    packages = workspace.packages("web/a.tsx")
    assert "next" not in packages
    assert packages["qs"].location == str(workspace.root / "node_modules/express/node_modules/qs")
    assert packages["express"].repository_url == "https://github.com/e/x"
    assert packages["@types/react"].modules == ("react",)


def test_pnpm_s_links_are_followed(workspace):
    store = "node_modules/.pnpm/express@4.0.0"
    workspace.write({"package.json": {"dependencies": {"express": "*", "react": "*"}}})
    workspace.write(
        node_package(store, "express", "4.0.0", dependencies={"qs": "*"}) | node_package(store, "qs", "6.0.0")
    )
    workspace.write({"libs/react/package.json": {"name": "react", "version": "0.0.1"}})
    try:
        (workspace.root / "node_modules/express").symlink_to(
            workspace.root / store / "node_modules/express", True
        )
        (workspace.root / "node_modules/react").symlink_to(workspace.root / "libs/react", True)
    except OSError:
        pytest.skip("needs the right to make symbolic links")
    summary = workspace.summary("a.js")
    assert (summary["express"], summary["qs"][0], summary["react"]) == (
        ("4.0.0", True),
        "6.0.0",
        ("0.0.1", False),
    )


def test_an_install_is_noticed_and_a_stale_lockfile_is_named(workspace):
    workspace.write(WORKSPACE | {"yarn.lock": LOCKFILES["yarn.lock"]})
    assert workspace.summary("apps/admin/a.js")["react"] == ("18.3.1", True)
    workspace.write(node_package(".", "react", "18.2.0"))
    assert workspace.summary("apps/admin/a.js")["react"] == ("18.2.0", True)
    assert (
        "react 18.2.0 is installed, but yarn.lock has 18.3.1"
        in problems(workspace.stack("apps/admin/a.js"))[0]
    )


def test_tsconfig_aliases_are_the_workspace_s_own(workspace):
    config = '{"compilerOptions": {/* ours */ "baseUrl": "src", "paths": {"@app/*": ["*"],}}}'
    workspace.write({"package.json": {}, "tsconfig.json": config, "src/redux/store.ts": ""})
    stack = workspace.stack("src/a.ts", "import {Till} from '@app/till'\nimport 'redux/store'\nimport 'zod'")
    assert imported(stack) == {"zod"}
    assert {"Till", "redux"} <= stack.private_names


SPLIT_LOCKFILES = {
    "package-lock.json": {
        "packages": {
            "node_modules/@ourco/ui": {"resolved": "ui", "link": True},
            "node_modules/@types/react": {"version": "18.2.1"},
            "node_modules/zod": {"version": "3.1.0"},
            "ui/node_modules/@types/react": {"version": "19.0.2"},
            "ui/node_modules/zod": {"version": "3.2.0"},
        }
    },
    "pnpm-lock.yaml": """\
        lockfileVersion: '9.0'
        importers:
          web:
            dependencies:
              '@ourco/ui':
                version: link:../ui
              '@types/react':
                version: 18.2.1
          ui:
            dependencies:
              '@types/react':
                version: 19.0.2
        """,
    "yarn.lock": """\
        "@ourco/ui@workspace:*, @ourco/ui@workspace:ui":
          version: 0.0.0-use.local
          resolution: "@ourco/ui@workspace:ui"
        "@types/react@npm:^18":
          version: 18.2.1
        "@types/react@npm:^19":
          version: 19.0.2
        """,
    "bun.lock": {
        "workspaces": {"web": {"name": "web"}, "ui": {"name": "@ourco/ui"}},
        "packages": {
            "@ourco/ui": ["@ourco/ui@workspace:ui"],
            "@types/react": ["@types/react@18.2.1"],
            "@ourco/ui/@types/react": ["@types/react@19.0.2"],
        },
    },
}


@pytest.mark.parametrize("lockfile", SPLIT_LOCKFILES)
def test_a_member_with_another_major_version_is_noted(workspace, lockfile):
    web = {"@ourco/ui": "workspace:*", "@types/react": "^18", "zod": "^3"}
    workspace.write(
        {
            "package.json": {"workspaces": ["*"]},
            "web/package.json": {"name": "web", "dependencies": web},
            "ui/package.json": {"name": "@ourco/ui", "dependencies": {"@types/react": "^19", "zod": "^3"}},
            lockfile: SPLIT_LOCKFILES[lockfile],
        }
    )
    assert [(split.library, str(split.note)) for split in workspace.stack("web/a.tsx", "").splits] == [
        ("react", "This package resolves @types/react 18.2.1, but @ourco/ui, which it uses, resolves 19.0.2.")
    ]
    assert not workspace.stack("ui/a.tsx", "").splits


@pytest.mark.parametrize(
    "text", ['{"compilerOptions": {"paths": {"redux": ["./state.ts"]}, // ours\n /* , */ },}', "// empty\n"]
)
def test_tsconfig_may_have_comments_anywhere(workspace, text):
    stack = workspace.write({"package.json": {}, "tsconfig.json": text}).stack("a.ts", "import 'redux'")
    assert (stack.problems, "redux" in stack.private_names) == ((), "redux" in text)


def test_type_declarations_have_the_version_of_what_they_describe(workspace):
    workspace.write({"package.json": {}} | node_package(".", "@types/react", "19.0.7"))
    assert workspace.packages("a.ts")["@types/react"].api_version is None
    assert (
        workspace.write(node_package(".", "react", "19.1.0")).packages("a.ts")["@types/react"].api_version
        == "19.1.0"
    )


def test_yarn_s_placeholder_is_no_version(workspace):
    lock = '"b@workspace:*":\n  version: 0.0.0-use.local\n  resolution: "b@workspace:b"\n'
    workspace.write({"package.json": {"dependencies": {"b": "workspace:*"}}, "yarn.lock": lock})
    assert workspace.summary("a.js") == {"b": (None, False)}

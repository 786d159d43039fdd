import json

import pytest

from lsp_search.installed.readers import symbols
from lsp_search.installed.readers.npm import program, reader
from tests.ecosystems.support import entries_of, errors, lay_out, package_of, page_of, read


def test_entry_points_and_re_exports_give_public_names(tmp_path):
    exports = {".": {"import": {"types": "./dist/index.d.mts"}}, "./pots": "./dist/pot.js", "./*": "./*"}
    found = read(tmp_path, "npm", "tea", {
        "package.json": json.dumps({"exports": exports}),
        "dist/index.d.mts": """
            export * from "./pot.js";
            export { b as brew } from "./chunk.mjs";
            export * as cups from "./cups";
        """,
        "dist/pot.d.ts": """
            declare class Vessel { /** Empties it. */ pour(): void }
            /**
             * Holds tea.
             */
            export declare class Pot<out T = string> extends Vessel {
                private lid;
                size: number;
                /** @deprecated */ fill(litres: number): this;
            }
            export {};
        """,
        "dist/chunk.d.mts": "/** Brews. */ declare function b(): void; declare const c: 1; export { b };",
        "dist/cups/index.d.ts": "export declare const count: (all: boolean) => number;",
    })  # fmt: skip
    assert set(found) == {
        "tea", "tea/pots", "tea.Pot", "tea.Pot.fill", "tea.Pot.pour", "tea.brew", "tea.cups",
        "tea.cups.count",
    }  # fmt: skip
    pot = found["tea.Pot"]
    assert (pot.kind, pot.doc, pot.path, pot.line) == ("class", "Holds tea.", "dist/pot.d.ts", 4)
    assert (pot.aliases, pot.other_members, pot.is_open) == (("tea/pots.Pot",), ("size",), False)
    assert found["tea.Pot.fill"].deprecated
    assert found["tea.Pot.fill"].signature == "fill(litres: number): this"
    assert found["tea.cups.count"].kind == "function"


def test_a_types_package_is_named_after_what_it_describes(tmp_path):
    found = read(tmp_path, "npm", "@types/cafe__tea", {"index.d.ts": """
        import * as core from "tea-core";
        export = Tea;
        declare namespace Tea {
            /** @deprecated Give a size. */
            function brew(): void;
            /** Brews. */
            function brew(size: number): void;
            interface Pot extends core.Pot {}
        }
    """})  # fmt: skip
    brew = found["@cafe/tea.brew"]
    assert (brew.doc, brew.deprecated, brew.signature.count("\n")) == ("Brews.", False, 1)
    assert found["@cafe/tea.Pot"].bases == ("tea-core.Pot",)
    assert not found["@cafe/tea"].is_open


def test_ambient_modules_and_globals(tmp_path):
    found = read(tmp_path, "npm", "@types/node", {
        "index.d.ts": '/// <reference path="process.d.ts" />',
        "process.d.ts": """
            declare module "node:process" {
                global {
                    var process: NodeJS.Process;
                    namespace NodeJS { interface Process { /** The folder. */ cwd(): string } }
                }
                export = process;
            }
            declare module "process" { import process = require("node:process"); export = process; }
        """,
    })  # fmt: skip
    assert found["process.cwd"].doc == "The folder."
    assert "node.NodeJS.Process" in found


def test_other_files_add_to_an_exported_value(tmp_path):
    found = read(tmp_path, "npm", "@types/tea", {
        "index.d.ts": """
            /// <reference path="./more.d.ts" />
            export = _;
            declare const _: _.Static;
            declare namespace _ { interface Static {} }
        """,
        "more.d.ts": 'import _ = require("."); declare module "./index" { interface Static { a(): 1 } }',
    })  # fmt: skip
    assert found["tea.a"].aliases == ("tea.Static.a",)


def test_plain_javascript_gives_what_has_jsdoc(tmp_path):
    found = read(tmp_path, "npm", "tea", {
        "package.json": '{"main": "lib/tea"}',
        "lib/tea.js": """
            var pot = require('./pot');
            /** Brews. */
            function brew(leaves) { return 1 }
            module.exports = { brew, pot: pot, undocumented() {} };
        """,
        "lib/pot.js": """
            var pot = exports = module.exports = {};
            /** Fills it. */
            pot.fill = pot.top = function fill(litres) {};
        """,
    })  # fmt: skip
    assert set(found) == {"tea.brew", "tea.pot.fill"}
    assert found["tea.brew"].signature == "function brew(leaves)"
    assert found["tea.pot.fill"].aliases == ("tea.pot.top",)


def test_other_packages_are_named_but_never_read(tmp_path):
    lay_out(tmp_path, {"outside.d.ts": "export declare function secret(): void;"})
    source = 'export * from "../outside"; export * from "kettle"; export { boil } from "stove";'
    found = read(tmp_path / "tea", "npm", "tea", {"index.d.ts": source, "package.json": '{"types": 3}'})
    assert set(found) == {"tea", "tea.boil"}
    assert "kettle" in found["tea"].bases
    assert found["tea.boil"].bases == ("stove.boil",)


def test_cycles_and_endless_chains_end(tmp_path):
    files = {f"{n}.d.ts": f'export {{ a }} from "./{n + 1}";' for n in range(symbols.MAX_DEPTH * 10)}
    index = 'export * from "."; export { a } from "./0"; export { b } from "."; export class C extends C {}'
    found = read(tmp_path, "npm", "tea", files | {"index.d.ts": index})
    assert (set(found), found["tea"].other_members) == ({"tea", "tea.C"}, ("a", "b"))


def test_names_past_the_limit_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(symbols, "MAX_NAMES", 2)
    found = read(tmp_path, "npm", "tea", {"index.d.ts": "export class A { b(): 1 }"})
    assert {name: entry.is_open for name, entry in found.items()} == {"tea": False, "tea.A": True}


def test_a_module_that_passes_on_an_unreadable_file_may_have_any_name(tmp_path):
    files = {"index.d.ts": 'export * from "./minified";', "minified.d.ts": "export class A {};" * 1000}
    assert read(tmp_path, "npm", "tea", files)["tea"].is_open


def test_files_that_no_exports_map_names_are_subpaths(tmp_path):
    found = read(tmp_path, "npm", "tea", {
        "index.d.ts": "export declare function brew(): void;",
        "brew.d.ts": 'export { brew as default } from ".";',
        "server.d.ts": 'export { Urn } from "tea/dist/urn";',
        "cups/china/index.d.ts": "export declare function wash(): void;",
        "dist/urn.d.ts": "/** Large. */ export declare class Urn {}",
    })  # fmt: skip
    named = {name for name, entry in found.items() if entry.kind != "module"}
    assert named == {"tea.brew", "tea/server.Urn", "tea/cups/china.wash"}
    assert (found["tea/server.Urn"].doc, "tea/brew" in found) == ("Large.", False)


@pytest.mark.parametrize(
    "manifest",
    [
        {"exports": {".": "./out/index.js", "./*": {"types": "./out/*.d.ts"}, "./hidden/*": None}},
        {"types": "index.d.ts", "typesVersions": {"<4": {"*": ["old/*"]}, ">=4": {"*": ["out/*"]}}},
    ],
)
def test_wildcards_give_subpaths(tmp_path, manifest):
    files = {
        f"out/{name}.d.ts": "export declare function brew(): void;" for name in ("index", "green/sencha")
    }
    hidden = {"out/hidden/a.d.ts": "export declare function b(): void;"} if "exports" in manifest else {}
    found = read(tmp_path, "npm", "tea", files | hidden | {"package.json": json.dumps(manifest)})
    assert {name for name in found if "." in name} == {"tea.brew", "tea/green/sencha.brew"}


@pytest.mark.parametrize("folder", ["typescript", "@typescript/typescript-linux-x64"])
def test_built_ins_come_from_the_projects_typescript(tmp_path, folder):
    lay_out(tmp_path / folder / "lib", {
        "lib.es5.d.ts": "interface Promise<T> { then(): void }",
        "lib.es2015.promise.d.ts": """
            interface PromiseConstructor { /** Waits for each. */ all(values: unknown[]): void }
            declare var Promise: PromiseConstructor;
        """,
        "lib.webworker.d.ts": "declare function importScripts(): void;",
    })  # fmt: skip
    found = read(tmp_path / "typescript", "npm", "typescript", {"package.json": "{}"})
    assert set(found) == {f"globalThis{name}" for name in ("", ".Promise", ".Promise.then", ".Promise.all")}
    assert (tmp_path / "typescript" / found["globalThis.Promise.all"].path).is_file()


def test_the_usual_overload_comes_first(tmp_path):
    found = read(tmp_path, "npm", "tea", {"index.d.ts": """
        /** With leaves at hand. */ export function brew(options: OptionsWithLeaves, pot: Pot): Tea;
        /** @deprecated */ export function brew(a: 1): Tea;
        /** Brews a pot of tea. */ export function brew(options: Options, pot?: Pot): Tea;
    """})  # fmt: skip
    brew = found["tea.brew"]
    assert (brew.signature.split("\n")[0], brew.doc) == (
        "function brew(options: Options, pot?: Pot): Tea",
        "Brews a pot of tea.",
    )


def test_a_huge_package_keeps_every_method_and_says_what_it_cut(tmp_path, monkeypatch):
    api = "export interface Schema { /** A field. */ id: 1 }\n"
    api += "export class Files {\n/**\n * Lists.\n * @example a()\n */\nlist(): 1 }"
    index = "".join(f'export * as {name} from "./dist/{name}";' for name in "abz")
    monkeypatch.setattr(program, "MAX_WHOLE_BYTES", len(api))
    package = package_of(
        tmp_path / "tea", "npm", "tea", {"index.d.ts": index} | {f"dist/{name}.d.ts": api for name in "abz"}
    )
    found = {entry.name: entry for entry in entries_of(package)}
    assert (found["tea.z.Files.list"].doc, found["tea.z"].other_members) == ("Lists.", ("Schema",))
    assert "too large to index whole" in str(page_of(package, "tea", tmp_path).notes[0])
    assert "a()" in page_of(package, "tea.z.Files.list", tmp_path).content


def test_thrown_messages_lead_to_their_function(tmp_path, monkeypatch):
    files = {
        "index.d.ts": "export class Pot { fill(): void }",
        "index.js": """
            class Pot {
              fill(litres) {
                function helper() {
                }
                // throw new Error("this one is only a comment");
                if (litres > 2) throw new RangeError(`the pot holds ${size} at most`);
              }
            }
        """,
        "later.js": 'throw new Error("past the limit of the scan");',
        "a.min.js": 'throw new Error("this file is minified");',
    }
    monkeypatch.setattr(reader, "MAX_SCANNED_BYTES", 100)
    assert errors(tmp_path, "npm", "tea", files) == [("tea.Pot.fill", "the pot holds ${size} at most", 5)]


def test_a_variable_that_can_be_called_is_shown_as_a_function(tmp_path):
    source = """
        interface Create {
            /** Makes a store. */
            <T>(start: T): T;
        }
        declare function text$2(): string;
        declare const create: Create, quick: typeof text$2 & { sync: boolean };
        export { create, quick, text$2 as text };
    """
    found = read(tmp_path, "npm", "kit", {"index.d.ts": source})
    assert [found[f"kit.{name}"].signature for name in ("create", "quick", "text")] == [
        "function create<T>(start: T): T",
        "function quick(): string",
        "function text(): string",
    ]
    assert found["kit.create"].doc == "Makes a store."

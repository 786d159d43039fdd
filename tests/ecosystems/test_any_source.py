"""What holds for every reader, whatever is in the file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ecosystems.support import entries_of, package_of

# The ecosystem, the start of the file, a sound declaration, and the words of the language.
FILES = {
    "index.d.ts": (
        "npm", "", "/**\n * Brews.\n */\nexport function brew(): void;\n",
        "export~import~declare~namespace~module~global~default~class~interface~extends~type~const~enum~function"
        "~from~as~require~typeof~'.'~'b'~&~export =~export *~export class A {~export const a:~import a =",
    ),
    "index.js": (
        "npm", "", "/**\n * Brews.\n */\nexports.brew = function () {};\n",
        "module.exports~exports.a~require('.')~function~class~extends~var~var {a, b: c} =~export~default"
        "~import~a.prototype.b~=>~...~throw Error('one two three four')",
    ),
    "src/lib.rs": (
        "cargo", "", "/// Brews.\npub fn brew() {\n    1\n}\n",
        "pub~mod~use~impl~for~fn~struct~enum~trait~self~super~crate~::~as~a!~a! {~macro_rules!~#[~#!["
        "~doc =~if~pub use~extern crate~//! a\n~#[macro_export]"
        "~macro_rules! a { (~) => {~$a:ident~$a~$(#[$m:meta])*~a!(a);",
    ),
    "a.go": (
        "go", "package a\n", "// Brews.\nfunc Brew() {\n\ta()\n}\n",
        "func~type~struct~interface~const~var~import~type A struct {~func (a A)~type A interface {~// a\n~`",
    ),
}  # fmt: skip
COMMON = [*'aA{}()[]<>;:,.=*\n"\0é', "/** a */"]


@pytest.mark.parametrize("path", FILES)
def test_a_bom_and_crlf_change_nothing(tmp_path, path):
    ecosystem, start, sound, _ = FILES[path]
    clean = entries_of(package_of(tmp_path, ecosystem, "a", {path: (start + sound).encode()}))
    saved = (start + sound).replace("\n", "\r\n").encode("utf-8-sig")
    assert entries_of(package_of(tmp_path, ecosystem, "a", {path: saved})) == clean
    assert clean[-1].doc == "Brews."


@pytest.mark.parametrize("path", FILES)
@given(data=st.data())
def test_broken_source_gives_entries_within_the_file(tmp_path, path, data):
    ecosystem, start, sound, words = FILES[path]
    pieces = st.sampled_from([*words.split("~"), *COMMON, sound])
    source = start + " ".join(data.draw(st.lists(pieces, max_size=25)))
    for entry in entries_of(package_of(tmp_path, ecosystem, "a", {path: source.encode()})):
        assert entry.path in (path, "")
        assert 0 <= entry.line <= source.count("\n")

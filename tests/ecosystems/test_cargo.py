from lsp_search.installed.readers.cargo import items
from tests.ecosystems.support import errors, lay_out, read


def test_items_get_their_shortest_public_path(tmp_path):
    found = read(tmp_path, "cargo", "green-tea", {
        "src/lib.rs": """
            //! Brews tea.
            pub mod prelude { pub use crate::kitchen::*; }
            pub mod kitchen;
            pub use kitchen::{brew as make};
            pub use kettle::Kettle;
            #[doc(hidden)]
            pub mod private { pub fn hidden() {} }
            #[cfg(test)]
            pub fn only_in_tests() {}
        """,
        "src/kitchen.rs": "mod brew; mod pot; pub use self::{brew::brew, pot::*};",
        "src/kitchen/brew.rs": """
            /// Brews.
            #[deprecated(since = "2.0", note = "use a pot")]
            pub async fn brew(
                leaves: u8, // in grams
            ) -> u8 {
                leaves
            }
            impl super::Pot { /** Pours. */ pub fn pour(&self) {} fn private(&self) {} }
        """,
        "src/kitchen/pot/mod.rs": """
            pub struct Pot { /** Litres. */ pub size: u8, lid: bool }
            pub(crate) struct Shelf;
            pub trait Steep { fn steep(&self); }
            pub enum Leaf { /** Unoxidised. */ Green, Black }
        """,
    })  # fmt: skip
    assert {name.removeprefix("green_tea") for name in found} == {
        "", ".prelude", ".kitchen", ".make", ".Kettle", ".kitchen.Pot", ".kitchen.Pot.size",
        ".kitchen.Pot.pour", ".kitchen.Steep", ".kitchen.Steep.steep", ".kitchen.Leaf", ".kitchen.Leaf.Green",
    }  # fmt: skip
    make = found["green_tea.make"]
    assert make.signature == "pub async fn brew(leaves: u8) -> u8"
    assert (make.doc, make.deprecated) == ("Brews.\n\n> **Deprecated**: use a pot", True)
    assert make.aliases == ("green_tea.kitchen.brew", "green_tea.prelude.brew")
    assert (found["green_tea.kitchen.Pot.pour"].path, found["green_tea.kitchen.Pot.pour"].line) == (
        make.path,
        7,
    )
    assert found["green_tea"].doc == "Brews tea."
    assert found["green_tea.Kettle"].bases == ("kettle.Kettle",)


def test_macros_and_the_items_within_them(tmp_path):
    found = read(tmp_path, "cargo", "tea", {"src/lib.rs": """
        cfg_hot! {
            pub struct Pot;
            impl Pot { cfg_big! { /** Fills. */ pub fn fill(&self) {} } }
        }
        cfg_if::cfg_if! { if #[cfg(unix)] { pub fn a() {} } else { pub fn b() {} } }
        mod macros {
            macro_rules! doc {
                ($item:item) => {
                    /// Picks one.
                    #[macro_export]
                    $item
                };
            }
            doc! { macro_rules! pick { () => {} } }
        }
        #[proc_macro_derive(Brew)]
        pub fn derive_brew(input: TokenStream) -> TokenStream {}
    """})  # fmt: skip
    assert set(found) == {"tea", "tea.Pot", "tea.Pot.fill", "tea.a", "tea.b", "tea.pick", "tea.Brew"}
    assert (found["tea.Pot.fill"].doc, found["tea.Pot.fill"].line) == ("Fills.", 2)
    assert (found["tea.pick"].kind, found["tea.pick"].doc) == ("macro", "Picks one.")
    assert found["tea.Brew"].signature == "#[derive(Brew)]"


def test_items_that_a_macro_makes_from_a_template(tmp_path):
    found = read(tmp_path, "cargo", "tea", {"src/lib.rs": """
        macro_rules! brewer {
            ($name:ident) => { brewer!(#[doc = concat!("Brews ", stringify!($name), ".")] $name, u8); };
            ($(#[$m:meta])+ $name:ident, $size:ty $(,)?) => { $(#[$m])+ pub fn $name(size: $size) {} };
        }
        brewer!(green);
        brewer!(
            /// Strong.
            black, Map<u8, u8>,
        );
        macro_rules! endless { ($a:expr) => { endless!($a $a $a $a $a $a $a $a $a $a $a $a $a $a); } }
        endless!(a_very_long_name_that_grows_with_each_round);
    """})  # fmt: skip
    assert [(entry.signature, entry.doc, entry.line) for entry in found.values()][1:] == [
        ("pub fn green(size: u8)", "Brews green.", 4),
        ("pub fn black(size: Map<u8, u8>)", "Strong.", 5),
    ]


def test_included_docs_and_their_sections(tmp_path):
    lay_out(tmp_path, {"secret.md": "Secret."})
    found = read(tmp_path / "tea", "cargo", "tea", {
        "Cargo.toml": '[lib]\nname = "cha"\npath = "lib/top.rs"',
        "lib/top.rs": """
            #[doc = include_str!("../docs/pick.md")]
            pub fn pick() {}
            #[doc = include_str!("../../secret.md")]
            pub fn peek() {}
        """,
        "docs/pick.md": f"Picks.\n# Cancellation safety\n{'It is safe. ' * 200}\n# Examples\nNone.",
    })  # fmt: skip
    assert set(found) == {"cha", "cha.pick", "cha.pick › Cancellation safety", "cha.peek"}
    assert found["cha.peek"].doc == ""


def test_the_standard_library_is_seen_through_std(tmp_path):
    found = read(tmp_path, "cargo", "rust", {
        "core/src/lib.rs": "pub mod str { impl str { pub fn trim(&self) {} } }",
        "alloc/src/lib.rs": "pub mod vec { pub struct Vec; }",
        "std/src/lib.rs": "extern crate alloc as heap; pub use heap::vec; pub use core::str;",
    }, standard=True)  # fmt: skip
    assert set(found) == {"std", "std.vec", "std.vec.Vec", "std.str", "std.str.trim"}


def test_cycles_end_and_paths_past_the_limit_lead_nowhere(tmp_path, monkeypatch):
    source = '#[path = "lib.rs"] mod again; pub use a::*; mod a { pub use super::*; pub fn brew() {} }'
    assert set(read(tmp_path, "cargo", "tea", {"src/lib.rs": source})) == {"tea", "tea.brew"}
    monkeypatch.setattr(items, "MAX_STEPS", 0)
    assert set(read(tmp_path, "cargo", "tea", {"src/lib.rs": source})) == {"tea"}


def test_raised_messages_lead_to_their_function(tmp_path):
    source = """
        pub struct Pot;
        impl Pot {
            /// panic!("this one is only an example");
            pub fn fill(
                &self,
            ) {
                assert!(self.is_warm(), "the pot must \\
                    be warm first");
            }
        }
        #[cfg(test)]
        mod tests { fn a() { panic!("this one is in a test"); } }
    """
    assert errors(tmp_path, "cargo", "tea", {"src/lib.rs": source}) == [
        ("tea.Pot.fill", "the pot must be warm first", 6)
    ]

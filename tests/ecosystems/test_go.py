from tests.ecosystems.support import errors, read

POT = """\
// Copyright the tea makers.

// Package pot holds tea.
package pot

import heat "example.com/stove"

// Sizes of pot.
const (
	Small = 1 // one cup
	Large = 2
)

const Undocumented = 3

// A Pot holds tea.
type Pot struct {
	vessel
	*heat.Plate
	// Size is in litres.
	Size int
	lid  bool
}

type vessel struct{}

// Pour empties it.
//
// Deprecated: use a ladle.
//
//go:noinline
func (v *vessel) Pour() error {
	return errors.New("pot: there is nothing to pour")
}

type Cup struct{ vessel }

type Steeper interface {
	// Steep waits.
	Steep()
}

func Fill[T any](p *Pot) {}
func private()           {}
"""


def test_exported_declarations(tmp_path):
    found = read(tmp_path, "go", "example.com/tea", {"pot/pot.go": POT.encode()})
    found = {name.removeprefix("example.com/tea/"): entry for name, entry in found.items()}
    assert set(found) == {
        "pot", "pot.Small", "pot.Large", "pot.Pot", "pot.Pot.Size", "pot.Pot.Pour", "pot.Cup", "pot.Cup.Pour",
        "pot.Steeper", "pot.Steeper.Steep", "pot.Fill",
    }  # fmt: skip
    assert (found["pot"].doc, found["pot"].aliases) == ("Package pot holds tea.", ("pot",))
    assert found["pot"].other_members == ("Undocumented",)
    assert found["pot.Small"].doc == "one cup\n\nSizes of pot."
    assert found["pot.Pot"].bases == ("example.com/stove.Plate",)
    pour = found["pot.Pot.Pour"]
    assert (pour.doc, pour.deprecated) == ("Pour empties it.\n\nDeprecated: use a ladle.", True)
    assert (found["pot.Fill"].signature, found["pot.Fill"].line) == ("func Fill[T any](p *Pot)", 42)


def test_only_what_can_be_imported_here_is_read(tmp_path):
    source = "package tea\nfunc {}() {{}}\n".format
    found = read(tmp_path, "go", "go", {
        "tea/tea.go": source("Brew"),
        "tea/tea_test.go": source("TestBrew"),
        "tea/tea_plan9.go": source("Elsewhere"),
        "tea/generate.go": "//go:build ignore\n\n" + source("Generate"),
        "tea/internal/a.go": source("Internal"),
        "tea/testdata/a.go": source("Data"),
        "tea/tool/a.go": "package main\nfunc Run() {}\n",
        "cmd/go.mod": "module cmd",
        "cmd/a.go": source("Other"),
    }, standard=True)  # fmt: skip
    assert set(found) == {"tea", "tea.Brew"}


def test_uses_are_counted_by_file(tmp_path):
    user = "package tea\nvar a, b = pot.Fill, pot.Fill\n"
    found = read(tmp_path, "go", "tea", {"pot/pot.go": POT.encode(), "a.go": user, "b.go": user})
    assert (found["tea/pot.Fill"].uses, found["tea/pot.Pot"].uses) == (2, 0)


def test_raised_messages_lead_to_their_function(tmp_path):
    assert errors(tmp_path, "go", "tea", {"pot.go": POT.encode()}) == [
        ("tea.vessel.Pour", "pot: there is nothing to pour", 32)
    ]

package builtins

import (
	"flag"
	"go/token"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

// The tests in e2e run the page's examples.
func TestReference(t *testing.T) {
	const path = "../docs/reference.md"
	if *update {
		if err := os.WriteFile(path, []byte(Reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || string(page) != Reference() {
		t.Errorf("docs/reference.md is out of date (%v); run go generate ./builtins", err)
	}
	for _, op := range Ops() {
		if token.IsExported(op.Name) && (op.Group == "" || op.Help == "" || op.Example == "" || op.Output == "") {
			t.Errorf("%s lacks a group, help, an example or its output", op.Name)
		}
	}
}

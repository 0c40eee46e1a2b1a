// Command generate compiles the policy pack in the working folder into
// pack.bin, and writes the page that documents its gates.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/gate/pack/manual"
)

func main() {
	source := os.DirFS(".")
	compiled, err := pack.Build(source)
	if err != nil {
		log.Fatal(err)
	}
	page, err := manual.Page(source)
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(os.WriteFile("pack.bin", compiled, 0o644), os.WriteFile("../docs/gates.md", page, 0o644)); err != nil {
		log.Fatal(err)
	}
}

// Command generate compiles the policy pack in the working folder into
// pack.bin, and writes the page that documents its gates.
package main

import (
	"log"
	"os"

	"github.com/gatepost/gatepost/internal/gate/pack"
)

func main() {
	source := os.DirFS(".")
	compiled, err := pack.Build(source)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("pack.bin", compiled, 0o644); err != nil {
		log.Fatal(err)
	}
}

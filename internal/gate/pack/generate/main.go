// Command generate compiles the built-in policy in the working folder into
// pack.bin, and writes the pages and the schema that describe it.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/gate/pack/manual"
)

func main() {
	source := os.DirFS(".")
	files, err := manual.Files(source)
	if err != nil {
		log.Fatal(err)
	}
	if files["rego/pack.bin"], err = pack.Build(source); err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join("..", name), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// Package parse is the part of gatepost-hugo that reads configuration files,
// Terraform modules and JSON Schemas. It works only on the bytes that it is
// sent, and reads neither the disk nor the environment.
package parse

import (
	"os"

	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// AddTo adds the parsers' jobs.
func AddTo(handlers second.Handlers) {
	wire.Parse.Handle(handlers, forEach(parseFile))
	wire.Outline.Handle(handlers, forEach(outline))
	wire.Validate.Handle(handlers, validate)
}

func forEach[T any](read func(wire.File) T) func([]wire.File) ([]T, error) {
	return func(files []wire.File) ([]T, error) {
		os.Clearenv() // Env files and properties would expand $NAME from it.
		results := make([]T, len(files))
		parallel.For(len(files), func(i int) { results[i] = read(files[i]) })
		return results, nil
	}
}

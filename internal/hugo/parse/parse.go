// Package parse is the part of gatepost-hugo that reads configuration files,
// Terraform modules and JSON Schemas. It works only on the bytes that it is
// sent, and reads neither the disk nor the environment.
package parse

import (
	"encoding/json"
	"io"
	"os"

	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// Handler returns the function that serves a mode, or nil if there is no such mode.
func Handler(mode string) func(in io.Reader, out io.Writer) error {
	switch mode {
	case wire.ModeParse:
		return serve(forEach(parseFile))
	case wire.ModeOutline:
		return serve(forEach(outline))
	case wire.ModeValidate:
		return serve(validate)
	}
	return nil
}

func serve[Request, Response any](answer func(Request) (Response, error)) func(io.Reader, io.Writer) error {
	return func(in io.Reader, out io.Writer) error {
		os.Clearenv() // Env files and properties would expand $NAME from it.
		var request Request
		if err := json.NewDecoder(in).Decode(&request); err != nil {
			return err
		}
		response, err := answer(request)
		if err != nil {
			return err
		}
		return json.NewEncoder(out).Encode(response)
	}
}

func forEach[T any](read func(wire.File) T) func([]wire.File) ([]T, error) {
	return func(files []wire.File) ([]T, error) {
		results := make([]T, len(files))
		parallel.For(len(files), func(i int) { results[i] = read(files[i]) })
		return results, nil
	}
}

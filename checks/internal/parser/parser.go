// Package parser reaches the parsers in gatepost-hugo. They are kept there
// because linking them would slow the start of every hook.
package parser

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

const maxResponseBytes = 1 << 30

// Parse reads each file with the conftest parser that it names.
func Parse(ctx context.Context, files []wire.File) ([]wire.Parsed, error) {
	if len(files) == 0 {
		return nil, nil
	}
	return ask[[]wire.Parsed](ctx, wire.ModeParse, files)
}

// Outline returns the blocks of each Terraform file.
func Outline(ctx context.Context, files []wire.File) ([][]wire.Block, error) {
	if len(files) == 0 {
		return nil, nil
	}
	return ask[[][]wire.Block](ctx, wire.ModeOutline, files)
}

// Validate returns how each document breaks a JSON Schema. read returns the
// schema, and any file that it refers to, as JSON.
func Validate(
	ctx context.Context, schema string, read func(name string) ([]byte, error), documents []json.RawMessage,
) ([][]wire.Violation, error) {
	request := wire.Validation{Schema: schema, Files: map[string]json.RawMessage{}, Documents: documents}
	for missing := schema; ; {
		var err error
		if request.Files[missing], err = read(missing); err != nil {
			return nil, err
		}
		response, err := ask[wire.Validated](ctx, wire.ModeValidate, request)
		if missing = response.Missing; err != nil || missing == "" {
			return response.Violations, err
		}
	}
}

func ask[Response any](ctx context.Context, mode string, request any) (response Response, err error) {
	program, err := site.Program()
	if err != nil {
		return response, err
	}
	input, err := json.Marshal(request)
	if err != nil {
		return response, err
	}
	result, err := proc.Run(ctx, proc.Spec{
		Argv: []string{program, mode, version.Version}, Stdin: bytes.NewReader(input), MaxOutput: maxResponseBytes,
	})
	switch {
	case err != nil:
		return response, err
	case result.ExitCode != 0:
		cause, _, _ := strings.Cut(string(result.Stderr), "\n")
		return response, errors.New(strings.TrimPrefix(cause, "gatepost-hugo: "))
	case result.Truncated:
		return response, fmt.Errorf("the parsed files are larger than the limit of %d MiB", maxResponseBytes>>20)
	}
	return response, json.Unmarshal(result.Stdout, &response)
}

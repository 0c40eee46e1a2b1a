// Package parser reaches the parsers in gatepost-hugo. They are kept there
// because linking them would slow the start of every hook.
package parser

import (
	"context"
	"encoding/json"

	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// Parse reads each file with the conftest parser that it names.
func Parse(ctx context.Context, files []wire.File) ([]wire.Parsed, error) {
	if len(files) == 0 {
		return nil, nil
	}
	return wire.Parse.Ask(ctx, files)
}

// Outline returns the blocks of each Terraform file.
func Outline(ctx context.Context, files []wire.File) ([][]wire.Block, error) {
	if len(files) == 0 {
		return nil, nil
	}
	return wire.Outline.Ask(ctx, files)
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
		response, err := wire.Validate.Ask(ctx, request)
		if missing = response.Missing; err != nil || missing == "" {
			return response.Violations, err
		}
	}
}

package policyfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/checks"
)

// Parse returns the value of one file, for parse_config. An empty format means the one that
// the name suggests. Several documents make a list.
func Parse(ctx context.Context, name, format string, content []byte) (any, error) {
	if format == "yml" {
		format = "yaml"
	}
	if format = cmp.Or(format, formatOf(name)); !slices.Contains(formats(), format) {
		return nil, fmt.Errorf("there is no parser for %q", cmp.Or(format, name))
	}
	pass := &checks.Pass{
		Tree:  &checks.Tree{Overlay: map[string][]byte{name: append([]byte{}, content...)}},
		Check: &checks.Check{}, Files: []string{name},
	}
	files, err := readFiles(ctx, pass, format)
	if err != nil {
		return nil, err
	} else if files[0].broken {
		return nil, errors.New(pass.Outcome().Findings[0].Message)
	}
	if !files[0].isList {
		return files[0].documents[0].value, nil
	}
	values := []any{}
	for _, d := range files[0].documents {
		values = append(values, d.value)
	}
	return values, nil
}

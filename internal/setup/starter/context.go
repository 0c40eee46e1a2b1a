package starter

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/yamledit"
	"github.com/gatepost/gatepost/internal/config"
)

// AddContext returns the configuration with those entries that it lacks after
// the ones that it has. Comments and line endings are kept.
func AddContext(content []byte, entries []config.Context, catalog []*checks.Check) ([]byte, error) {
	current, err := config.Parse(project.ConfigFile, content, catalog)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry config.Context) bool {
		return slices.ContainsFunc(
			current.Context,
			func(had config.Context) bool { return reflect.DeepEqual(had, entry) },
		)
	})
	if len(entries) == 0 {
		return content, nil
	}
	extended, err := yamledit.Append(content, entries, "context")
	if err != nil {
		return nil, fmt.Errorf("context is %w", err)
	}
	_, err = config.Parse(project.ConfigFile, extended, catalog)
	return extended, err
}

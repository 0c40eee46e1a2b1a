// Package exceptions adds entries to before_tool.allow in a gatepost.yaml. It
// only inserts text, so comments, layout and line endings stay as they were.
package exceptions

import (
	"fmt"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/yamledit"
	"github.com/gatepost/gatepost/internal/config"
)

// Add returns the content with the exceptions at the head of the list.
func Add(content []byte, added []config.Exception, catalog []*checks.Check) ([]byte, error) {
	if _, err := config.Parse(project.ConfigFile, content, catalog); err != nil {
		return nil, err
	}
	edited, err := yamledit.Prepend(content, added, "before_tool", "allow")
	if err != nil {
		return nil, fmt.Errorf("before_tool.allow is %w", err)
	}
	_, err = config.Parse(project.ConfigFile, edited, catalog)
	return edited, err
}

// Block returns the exceptions as the lines of a YAML list.
func Block(list []config.Exception) []string { return yamledit.Block(list) }

// Inline returns an exception as YAML on one line.
func Inline(exception config.Exception) string { return yamledit.Flow(exception) }

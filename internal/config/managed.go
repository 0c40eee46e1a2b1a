package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gatepost/gatepost/internal/event"
)

// ManagedVariable names a file of managed settings that adds to the system's.
const ManagedVariable = "GATEPOST_MANAGED"

// SystemFile returns the file of managed settings on this system. No variable moves it.
func SystemFile() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/gatepost/gatepost.yaml"
	case "windows":
		return `C:\ProgramData\gatepost\gatepost.yaml`
	default:
		return "/etc/gatepost/gatepost.yaml"
	}
}

// WithManaged returns the result of [Merge] under the managed settings. Its error
// names a file that is broken, or one that [ManagedVariable] names and that is missing.
func WithManaged(cfg *Config) (*Config, error) {
	named := os.Getenv(ManagedVariable)
	for _, file := range slices.Compact([]string{named, SystemFile()}) {
		if file == "" {
			continue
		}
		absolute, err := filepath.Abs(file)
		if err == nil {
			_, err = os.Lstat(absolute)
		}
		if errors.Is(err, fs.ErrNotExist) && file != named {
			continue
		}
		if _, err := os.Stat(absolute); err != nil {
			err = fmt.Errorf("the managed settings cannot be read: %w", errors.Unwrap(err))
			return nil, &Error{File: file, Err: err}
		}
		managed, err := readOutside(absolute, cfg.Catalog)
		if err != nil {
			return nil, err
		}
		cfg = cfg.Under(managed)
	}
	return cfg, nil
}

// Under returns the configuration with one more file of managed settings above
// it. What that file sets wins, unless the rest is stricter. Its exceptions, lists
// and policies stay in [Config.Sources], where the gate keeps them apart.
func (c *Config) Under(managed *Config) *Config {
	for i := range managed.AfterTool {
		managed.AfterTool[i].Personal, managed.AfterTool[i].Managed = true, true
	}
	merged := overlay(c, managed)
	merged.Catalog, merged.OwnRules, merged.BeforeTool = c.Catalog, c.OwnRules, c.BeforeTool
	merged.Sources = slices.Concat([]Source{sourceOf(Managed, managed)}, c.Sources)
	if c.Mode == Enforce || c.Mode == Observe && managed.Mode == "" && len(managed.AfterTool) > 0 {
		merged.Mode = Enforce
	}
	if len(managed.AfterTool) > 0 {
		merged.StopRounds = managed.StopRounds // With none, failing work would not be sent back.
	}
	if len(managed.Scopes) > 0 {
		merged.Scopes = managed.Scopes // A run could otherwise name a wider scope from another file.
	}
	gate := &merged.BeforeTool
	if wanted := managed.BeforeTool.UnknownPrograms; wanted != "" {
		own := cmp.Or(event.Decision(gate.UnknownPrograms), event.Allow)
		gate.UnknownPrograms = Decision(event.Stricter(event.Decision(wanted), own))
	}
	if slices.Contains(managed.BeforeTool.RequireApprovalFor, event.OutOfScope) {
		gate.Writable = nil
	}
	gate.Writable = slices.Concat(gate.Writable, managed.BeforeTool.Writable)
	return merged
}

// Observing reports whether mode: observe is in force for the gate. It can differ
// from Mode, which also keeps the managed checks enforced.
func (c *Config) Observing() bool {
	var mode Mode
	for _, source := range c.Sources {
		if source.Kind == Managed && source.Mode == Enforce {
			return false
		}
		mode = cmp.Or(source.Mode, mode)
	}
	return cmp.Or(mode, c.Mode) == Observe
}

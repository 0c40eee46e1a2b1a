// Package config reads gatepost.yaml. A [Config] that it returns is valid:
// every key is known, every check exists and has its typed options.
package config

import (
	"fmt"

	"github.com/gatepost/gatepost/checks"
)

// Config is one gatepost.yaml, or several of them merged.
type Config struct {
	// Requires names the releases of gatepost that can read the file, such as >=0.2.
	Requires Requirement `yaml:"requires"`
	// Mode is enforce, or observe to record and report. The gate applies it itself.
	Mode       Mode             `yaml:"mode"`
	BeforeTool BeforeTool       `yaml:"before_tool"`
	Scopes     map[string]Scope `yaml:"scopes"`
	AfterTool  List[Rule]       `yaml:"after_tool"`
	Hugo       Hugo             `yaml:"hugo"`
	// StopRounds is how often an agent is sent back to fix its work.
	StopRounds    *int          `yaml:"stop_rounds"`
	ApprovalOwner ApprovalOwner `yaml:"approval_owner"`
	Approvals     Approvals     `yaml:"approvals"`
	Vault         Vault         `yaml:"vault"`
	Notify        Notify        `yaml:"notify"`
	Context       List[Context] `yaml:"context"`
	Audit         Audit         `yaml:"audit"`

	// AuditFiles holds the audit file of every source that names one.
	AuditFiles []string `yaml:"-"`
	// Sources lists the files that were merged, the managed ones first.
	Sources []Source `yaml:"-"`
	// File is where personal or managed settings were read from.
	File string `yaml:"-"`

	// Catalog holds the checks that the file's rules could name.
	Catalog []*checks.Check `yaml:"-"`
	// OwnRules is set by [Merge] when the project has an after_tool key, which
	// replaces the default rules.
	OwnRules bool `yaml:"-"`
}

// Validate refuses values that are out of range.
func (c *Config) Validate() error {
	if c.StopRounds != nil && *c.StopRounds < 0 {
		return fmt.Errorf("stop_rounds is %d; use 0 or more", *c.StopRounds)
	}
	return nil
}

// Mode says whether decisions are enforced.
type Mode string

// The modes. The zero value enforces.
const (
	Enforce Mode = "enforce"
	Observe Mode = "observe"
)

// Values implements [Enum].
func (Mode) Values() []string { return []string{string(Enforce), string(Observe)} }

package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/event"
)

// DefaultPolicies is the folder of a project's own Rego.
const DefaultPolicies = ".gatepost/policy"

// BeforeTool holds the gate's settings.
type BeforeTool struct {
	// RequireApprovalFor lists the classes that stop an action. Unset means all.
	RequireApprovalFor List[Class] `yaml:"require_approval_for"`
	// Policies are folders of Rego or OPA bundles. The project's are relative
	// to its root; the person's are made absolute when they are loaded.
	Policies List[string] `yaml:"policies"`
	// Allow holds the exceptions.
	Allow List[Exception] `yaml:"allow"`
	// UnknownPrograms decides programs that no policy knows. Unset means allow.
	UnknownPrograms Decision `yaml:"unknown_programs"`
	// Writable lists further folders that are in scope.
	Writable List[string] `yaml:"writable"`
}

// Exception lets matching actions through. Every field that is set must match.
type Exception struct {
	// Command is a pattern of words, matched against one parsed command.
	Command string `yaml:"command,omitempty"`
	// Line is a whole command line, matched letter for letter.
	Line string `yaml:"line,omitempty"`
	// Path is a glob of files, relative to the project, absolute or under ~.
	Path string `yaml:"path,omitempty"`
	// MCP is a pattern for server/tool.
	MCP string `yaml:"mcp,omitempty"`
	// Tool is the name of a tool, such as one that gatepost does not know.
	Tool string `yaml:"tool,omitempty"`
	// URL is a pattern for the address that a tool fetches.
	URL string `yaml:"url,omitempty"`
	// Rule is the gate whose objections are lifted. Alone, it switches that gate off.
	Rule string `yaml:"rule,omitempty"`
}

// Validate implements [checks.Validator].
func (e *Exception) Validate() error {
	switch {
	case *e == Exception{}:
		return errors.New("the exception is empty; give a command, line, path, mcp, tool, url or rule")
	case e.Command != "" && !isOneCommand(e.Command):
		return fmt.Errorf("command %q is not one plain command; list each command by itself, or use line for the exact text", e.Command)
	}
	return validGlob(e.Path)
}

func isOneCommand(pattern string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(pattern), "")
	if err != nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) > 0 {
		return false
	}
	switch file.Stmts[0].Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		return true
	}
	return false
}

func validGlob(glob string) error {
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob", glob)
	}
	return nil
}

// Scope limits what a run may do. It only ever narrows the default scope: a
// list that is left out limits nothing.
type Scope struct {
	// Tools lists the tools that the run may use.
	Tools List[string] `yaml:"tools"`
	// Write lists globs of the project's files that it may change; ! excludes.
	Write List[string] `yaml:"write"`
	// Hosts lists the hosts that it may request; *.example.com covers subdomains.
	Hosts List[string] `yaml:"hosts"`
}

// Validate implements [checks.Validator].
func (s *Scope) Validate() error {
	for _, glob := range s.Write {
		if err := validGlob(glob); err != nil {
			return err
		}
	}
	return nil
}

// Class is a class of risk.
type Class string

// Values implements [Enum].
func (Class) Values() []string {
	return []string{event.ExternalWrite, event.Destructive, event.SecretAccess, event.OutOfScope, event.Opaque, event.Tamper}
}

// Decision is a decision that a setting may name.
type Decision event.Decision

// Values implements [Enum].
func (Decision) Values() []string {
	return []string{string(event.Allow), string(event.NeedsApproval), string(event.Deny)}
}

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
	// Ask and Deny hold the actions that need approval, and those that are refused.
	Ask  List[Restriction] `yaml:"ask"`
	Deny List[Restriction] `yaml:"deny"`
	// Observe names the gates whose objections are recorded and stop nothing.
	Observe List[string] `yaml:"observe"`
	// SigningKey, if set, admits as this file's policies only bundles that are signed with it.
	SigningKey *SigningKey `yaml:"signing_key"`
	// UnknownPrograms decides programs that no policy knows. Unset means allow.
	UnknownPrograms Decision `yaml:"unknown_programs"`
	// Writable lists further folders that are in scope.
	Writable List[string] `yaml:"writable"`
}

// SigningKey says how the signatures of bundles are verified.
type SigningKey struct {
	// File holds the public key in PEM form.
	File string `yaml:"file"`
	// Algorithm is as for opa build --signing-alg. Unset means RS256.
	Algorithm string `yaml:"algorithm"`
	// Scope, if set, is the scope that a signature must claim.
	Scope string `yaml:"scope"`
}

// Validate refuses a key that names no file.
func (k *SigningKey) Validate() error {
	if k.File == "" {
		return errors.New("signing_key needs the file of the public key")
	}
	return nil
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
	// Push is a glob of the branches that a git push resolves to.
	Push string `yaml:"push,omitempty"`
	// KubeContext is a pattern for the context that a cluster command resolves to.
	KubeContext string `yaml:"kube_context,omitempty"`
	// Target is a pattern for whatever else a command resolves to, such as a database's host.
	Target string `yaml:"target,omitempty"`
	// Rule is the gate whose objections are lifted. Alone, it switches that gate off.
	Rule string `yaml:"rule,omitempty"`
	// Grant also answers the client's own permission prompt.
	Grant bool `yaml:"grant,omitempty"`
}

// Restriction is an entry of ask or deny. It has the fields of an [Exception].
type Restriction struct {
	Exception `yaml:",inline"`
	// Message tells the agent why, or what to do instead.
	Message string `yaml:"message,omitempty"`
}

// Validate refuses an entry that could match nothing.
func (r *Restriction) Validate() error {
	if r.Grant {
		return errors.New("grant belongs under allow")
	}
	return r.Exception.Validate()
}

// Validate refuses an exception that could match nothing.
func (e *Exception) Validate() error {
	switch {
	case *e == Exception{Grant: e.Grant}:
		return errors.New("the entry is empty; give a field such as command, path, push, mcp or rule")
	case e.Grant && *e == Exception{Rule: e.Rule, Grant: true}:
		return errors.New("grant needs to know what it covers; give a command, line, path, mcp, tool or url")
	case e.Command != "" && !isOneCommand(e.Command):
		return fmt.Errorf(
			"command %q is not one plain command; list each command by itself, or use line for the exact text",
			e.Command,
		)
	}
	return errors.Join(validGlob(e.Path), validGlob(e.Push))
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

// Validate refuses a malformed glob.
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
	return []string{
		event.ExternalWrite, event.Destructive, event.SecretAccess, event.OutOfScope, event.Opaque, event.Tamper,
	}
}

// Decision is a decision that a setting may name.
type Decision event.Decision

// Values implements [Enum].
func (Decision) Values() []string {
	return []string{string(event.Allow), string(event.NeedsApproval), string(event.Deny)}
}

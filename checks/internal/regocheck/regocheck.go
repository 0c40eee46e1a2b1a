// Package regocheck holds what the checks that run a project's Rego share: how
// policies are named and loaded, and how a violation becomes a finding.
package regocheck

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/policy"
)

// Source says where a check's policies are, and which of their packages apply.
type Source struct {
	Policies, Data []string
	// Namespaces is empty for package main.
	Namespaces    []string
	AllNamespaces bool
	Parsing       policy.Parsing
}

// Validate refuses a source that cannot be loaded, whatever the project holds.
func (s Source) Validate() error {
	if len(s.Policies) == 0 {
		return errors.New("policies is empty; name the folder that holds the Rego")
	}
	if s.AllNamespaces && len(s.Namespaces) > 0 {
		return errors.New("give namespace or all_namespaces, not both")
	}
	return nil
}

// Clean gives paths, written with either separator, the form of a project's names.
func Clean(written ...string) []string {
	names := make([]string, len(written))
	for i, name := range written {
		names[i] = checks.CleanName(name)
	}
	return names
}

// Compile loads the policies from the tree's settings.
func (s Source) Compile(tree *checks.Tree) (*policy.Rules, error) {
	set, err := policy.Load(tree.Root, tree.SettingsFS(), s.Policies, false)
	for _, location := range Clean(s.Data...) {
		if err == nil {
			err = set.AddDataFiles(tree.SettingsFS(), location)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(set.Modules) == 0 {
		return nil, fmt.Errorf("%s holds no Rego, so nothing would be checked", strings.Join(s.Policies, ", "))
	}
	set.Parsing = s.Parsing
	if len(s.Namespaces) == 0 && !s.AllNamespaces {
		return policy.CompileRules(set, "main")
	}
	return policy.CompileRules(set, s.Namespaces...)
}

// Finding returns a violation as a finding. Its file and line are set only if
// the policy gave them, as file (or path) and line, or in conftest's _loc.
func Finding(v policy.Violation) checks.Finding {
	location := cast.ToStringMap(v.Fields["_loc"])
	text := func(key string) string { s, _ := v.Fields[key].(string); return s }
	finding := checks.Finding{
		File:    cmp.Or(cast.ToString(location["file"]), text("file"), text("path")),
		Line:    max(0, cmp.Or(cast.ToInt(location["line"]), cast.ToInt(v.Fields["line"]))),
		Rule:    strings.TrimPrefix(v.Namespace+"."+v.Rule, "main."),
		Help:    text("help"),
		Message: cmp.Or(v.Message, "the rule "+v.Rule+" of package "+v.Namespace+" objects, and gives no message"),
	}
	if v.Warning {
		finding.Severity = checks.Warning
	}
	return finding
}

// Mention returns the offset at which text first holds name as a whole, not as
// a part of a longer word, or -1.
func Mention(text, name string) int {
	joins := func(at int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		c := text[at] | 0x20
		return 'a' <= c && c <= 'z' || '0' <= text[at] && text[at] <= '9' || text[at] == '_'
	}
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(name)
		if (!joins(start-1) || !joins(start)) && (!joins(end) || !joins(end-1)) {
			return start
		}
		from = start + 1
	}
	return -1
}

// Named returns the longest of names that a message mentions, or "".
func Named(message string, names []string) string {
	longest := ""
	for _, name := range names {
		if len(name) > len(longest) && Mention(message, name) >= 0 {
			longest = name
		}
	}
	return longest
}

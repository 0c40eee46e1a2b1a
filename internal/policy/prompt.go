package policy

import (
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/event"
)

// promptRules returns the set with the objections that are not about prompts
// switched off. A rule written for tool calls, such as one that objects to every
// tool but a few, would otherwise stop what the person types.
func promptRules(set *Set, compiled *ast.Compiler) *Set {
	kept := &Set{Modules: map[string]*ast.Module{}, Data: set.Data}
	for file, module := range set.Modules {
		module = module.Copy()
		kept.Modules[file] = module
		if _, isGate := GateName(module); !isGate {
			continue
		}
		for i, rule := range module.Rules {
			if isEntry(rule) && !aboutPrompts(compiled.Modules[file].Rules[i], compiled.Graph, map[*ast.Rule]bool{}) {
				switchOff(rule)
			}
		}
	}
	return kept
}

// switchOff makes a rule yield no objection.
func switchOff(rule *ast.Rule) {
	if rule.Head.RuleKind() == ast.MultiValue {
		rule.Head.Key = ast.NullTerm()
		rule.Body = ast.NewBody(ast.NewExpr(ast.BooleanTerm(false)))
		return
	}
	rule.Head.Value, rule.Else = ast.SetTerm(), nil
	rule.Body = ast.NewBody(ast.NewExpr(ast.BooleanTerm(true)))
}

// aboutPrompts reports whether a rule, or one that it uses, reads input.prompt
// or names the prompt_submit event.
func aboutPrompts(rule *ast.Rule, graph *ast.Graph, seen map[*ast.Rule]bool) (found bool) {
	if seen[rule] {
		return false
	}
	seen[rule] = true
	ast.WalkTerms(rule, func(term *ast.Term) bool {
		switch value := term.Value.(type) {
		case ast.String:
			found = found || value == ast.String(event.PromptSubmit)
		case ast.Ref:
			found = found || Dotted(value) == "input.prompt"
		}
		return found
	})
	for used := range graph.Dependencies(rule) {
		if used, ok := used.(*ast.Rule); ok && !found {
			found = aboutPrompts(used, graph, seen)
		}
	}
	return found
}

package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/policy"
)

// The limits on what a verdict says.
const (
	maxMessageBytes = 600
	maxObjections   = 20
)

// objection is an objection with what it is about.
type objection struct {
	event.Objection
	// command is the command objected to, and path the file. Either may be unset.
	command *facts.Command
	path    string
	// own is set for an objection of the project's gates.
	own bool
	// excused is set when a setting removes it, and held when an exception would
	// but for the run's artifacts.
	excused, held bool
}

func builtinObjections(byGate ast.Value, in *facts.Input) (objections []*objection, err error) {
	gates, ok := byGate.(ast.Object)
	if !ok {
		return nil, errors.New("the built-in gates gave no answer")
	}
	err = gates.Iter(func(key, value *ast.Term) error {
		name, _ := key.Value.(ast.String)
		found, err := decodeObjections(policy.Result{Gate: string(name), Fix: pack.Fix(string(name)), Objections: value.Value}, in)
		objections = append(objections, found...)
		return err
	})
	return objections, err
}

func ownObjections(results []policy.Result, in *facts.Input) (objections []*objection, err error) {
	for _, result := range results {
		result.Fix = cmp.Or(result.Fix, "do what the message asks, or ask the person")
		found, err := decodeObjections(result, in)
		if err != nil {
			return nil, fmt.Errorf("%s: gate %s: %w", result.Where, result.Gate, err)
		}
		for _, o := range found {
			o.own = true
		}
		objections = append(objections, found...)
	}
	return objections, nil
}

func decodeObjections(result policy.Result, in *facts.Input) (objections []*objection, err error) {
	items, ok := result.Objections.(interface {
		Iter(func(*ast.Term) error) error
	})
	if !ok {
		return nil, errors.New("objections is not a set; write: objections contains {...} if { ... }")
	}
	err = items.Iter(func(item *ast.Term) error {
		field := func(name string) ast.Value {
			if term := item.Get(ast.StringTerm(name)); term != nil {
				return term.Value
			}
			return nil
		}
		textOf := func(name string) string {
			value, _ := field(name).(ast.String)
			return string(value)
		}
		o := &objection{path: textOf("path"), Objection: event.Objection{
			Rule: result.Gate, Class: textOf("class"), Decision: event.Decision(textOf("decision")),
			Message: textOf("message"), Fix: cmp.Or(textOf("fix"), result.Fix),
		}}
		if o.Class == "" || o.Message == "" || o.Decision != event.NeedsApproval && o.Decision != event.Deny {
			return errors.New("an objection needs a class, a message, and a decision of needs_approval or deny")
		}
		if number, ok := field("command").(ast.Number); ok {
			if i, ok := number.Int(); ok && i >= 0 && i < len(in.Commands) {
				o.command = &in.Commands[i]
			}
		}
		objections = append(objections, o)
		return nil
	})
	return objections, err
}

// verdict sums up the hearing, with the gravest objection first.
func (h *hearing) verdict() event.Verdict {
	slices.SortStableFunc(h.objections, func(a, b *objection) int { return cmp.Compare(a.rank(), b.rank()) })
	verdict := event.Verdict{Decision: event.Allow}
	for _, o := range h.objections {
		if o.excused {
			verdict.Excused = report(verdict.Excused, o, func() string { return "" })
			continue
		}
		verdict.Decision = event.Stricter(verdict.Decision, o.Decision)
		verdict.Reason = cmp.Or(verdict.Reason, o.Class)
		verdict.Objections = report(verdict.Objections, o, func() string { return h.advice(o) })
	}
	return verdict
}

// report adds an objection to a list, unless it is there already or the list is
// full. A full list still takes the first objection of each class.
func report(list []event.Objection, o *objection, allow func() string) []event.Objection {
	if len(list) >= maxObjections && slices.ContainsFunc(list, func(l event.Objection) bool { return l.Class == o.Class }) {
		return list
	}
	shown := o.Objection
	shown.Message, shown.Fix, shown.Allow = presentable(o.Message), presentable(o.Fix), presentable(allow())
	if slices.Contains(list, shown) {
		return list
	}
	return append(list, shown)
}

func presentable(s string) string { return text.Line(text.Clip(secret.Redact(s), maxMessageBytes)) }

// rank orders objections: denials first, then by how much the class says.
// Nearly anything under sudo is also out of scope, so that class comes last.
func (o *objection) rank() int {
	order := []string{event.Tamper, event.SecretAccess, event.ExternalWrite, event.Destructive, event.Opaque, event.OutOfScope}
	rank := slices.Index(order, o.Class)
	if rank < 0 {
		rank = len(order)
	}
	if o.Decision != event.Deny {
		rank += len(order) + 1
	}
	return rank
}

package gate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/pack"
)

// The limits on what a verdict says.
const (
	maxMessageBytes = 600
	maxObjections   = 20
)

// ownFix is the advice for an objection of someone's own that gives none.
const ownFix = "do what the message asks, or ask the person"

// objection is an objection with what it is about.
type objection struct {
	event.Objection
	// command is the command objected to, and path the file. Either may be unset.
	command *facts.Command
	path    string
	// from is the source that makes it, or nil for a built-in gate.
	from *source
	// entry is the entry of ask or deny that makes it, if one does.
	entry *entry
	// excused is set when a setting removes it.
	excused bool
}

func decodeObjection(value ast.Value, result pack.Result, from *source, in *facts.Input) (*objection, error) {
	field := func(name string) ast.Value {
		if term := ast.NewTerm(value).Get(ast.StringTerm(name)); term != nil {
			return term.Value
		}
		return nil
	}
	textOf := func(name string) string {
		value, _ := field(name).(ast.String)
		return string(value)
	}
	o := &objection{path: textOf("path"), from: from, Objection: event.Objection{
		Rule: result.Gate, Class: textOf("class"), Decision: event.Decision(textOf("decision")),
		Message: textOf("message"), Fix: cmp.Or(textOf("fix"), result.Fix, ownFix),
	}}
	if o.Class == "" || o.Message == "" || o.Decision != event.NeedsApproval && o.Decision != event.Deny {
		return nil, errors.New("an objection needs a class, a message, and a decision of needs_approval or deny")
	}
	if number, ok := field("command").(ast.Number); ok {
		if i, ok := number.Int(); ok && i >= 0 && i < len(in.Commands) {
			o.command = &in.Commands[i]
		}
	}
	o.nameScript(in)
	return o, nil
}

// nameScript says in the message which script the command or file comes from,
// since the call itself does not show them.
func (o *objection) nameScript(in *facts.Input) {
	var script string
	if o.command != nil {
		script = o.command.Script
	}
	if at := slices.IndexFunc(in.Paths, func(p facts.Path) bool { return p.Path == o.path }); at >= 0 {
		script = cmp.Or(script, in.Paths[at].Script)
	}
	if !strings.Contains(o.Message, script) {
		o.Message += " (in " + script + ")"
	}
}

// verdict sums up an evaluation, with the gravest objection first.
func (g *Gate) verdict(e *evaluation) event.Verdict {
	slices.SortStableFunc(e.objections, func(a, b *objection) int { return cmp.Compare(a.rank(), b.rank()) })
	verdict, wouldBe := event.Verdict{Decision: event.Allow}, event.Allow
	for _, o := range e.objections {
		o.Command = facts.NoCommand
		for i := range e.input.Commands {
			if o.command == &e.input.Commands[i] {
				o.Command = i
			}
		}
		if o.excused {
			verdict.Excused = report(verdict.Excused, o, func() string { return "" })
			continue
		}
		advice := func() string { return g.advice(o, e.input) }
		if wouldBe = event.Stricter(wouldBe, o.Decision); g.onlyObserves(o) {
			verdict.Unenforced = report(verdict.Unenforced, o, advice)
			continue
		}
		verdict.Decision = event.Stricter(verdict.Decision, o.Decision)
		verdict.Reason = cmp.Or(verdict.Reason, o.Class)
		verdict.Objections = report(verdict.Objections, o, advice)
	}
	if len(verdict.Unenforced) > 0 {
		verdict.Observed = wouldBe
	}
	verdict.Grant = wouldBe == event.Allow && e.input != nil && g.grants(e.input)
	return verdict
}

// report adds an objection to a list, unless it is there already or the list is
// full. A full list still takes the first objection of each class, and each command
// that an exception lets through, since the hook checks what those would send.
func report(list []event.Objection, o *objection, allow func() string) []event.Objection {
	if len(list) >= maxObjections && !o.ByException &&
		slices.ContainsFunc(list, func(l event.Objection) bool { return l.Class == o.Class }) {
		return list
	}
	shown := o.Objection
	shown.Message, shown.Fix, shown.Allow = presentable(o.Message), presentable(o.Fix), presentable(allow())
	if slices.ContainsFunc(list, func(l event.Objection) bool {
		if !o.ByException {
			l.Command = shown.Command
		}
		return l == shown
	}) {
		return list
	}
	return append(list, shown)
}

func presentable(s string) string { return text.Line(text.Clip(secret.Redact(s), maxMessageBytes)) }

// rank orders objections: denials first, then by how much the class says.
// Nearly anything under sudo is also out of scope, so that class comes last.
func (o *objection) rank() int {
	order := []string{
		event.Tamper,
		event.SecretAccess,
		event.ExternalWrite,
		event.Destructive,
		event.Opaque,
		event.OutOfScope,
	}
	rank := slices.Index(order, o.Class)
	if rank < 0 {
		rank = len(order)
	}
	if o.Decision != event.Deny {
		rank += len(order) + 1
	}
	return rank
}

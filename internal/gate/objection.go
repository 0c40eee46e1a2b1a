package gate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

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

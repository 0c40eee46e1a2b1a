package gate

import (
	"cmp"
	"slices"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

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
		wouldBe = event.Stricter(wouldBe, o.Decision)
		if g.onlyObserves(o) {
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
		event.Tamper, event.SecretAccess, event.ExternalWrite, event.Destructive, event.Opaque, event.OutOfScope,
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

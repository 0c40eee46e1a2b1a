package event

import (
	"cmp"
	"slices"
)

// Decision is the gate's answer.
type Decision string

// The decisions, from the most lenient to the strictest.
const (
	Allow         Decision = "allow"
	NeedsApproval Decision = "needs_approval"
	Deny          Decision = "deny"
)

// Stricter returns whichever of the two decisions stops more. Anything that is
// not a known decision counts as Deny.
func Stricter(a, b Decision) Decision {
	switch {
	case a == Allow && b == Allow:
		return Allow
	case (a == Allow || a == NeedsApproval) && (b == Allow || b == NeedsApproval):
		return NeedsApproval
	default:
		return Deny
	}
}

// The classes of risk that the built-in gates report.
const (
	ExternalWrite = "external_write"
	Destructive   = "destructive"
	SecretAccess  = "secret_access"
	OutOfScope    = "out_of_scope"
	Opaque        = "opaque"
	Tamper        = "tamper"
)

// Objection is one rule's reason to stop an event.
type Objection struct {
	Rule     string   `json:"rule"`
	Class    string   `json:"class"`
	Decision Decision `json:"decision"`
	Message  string   `json:"message"`
	// Fix tells the agent what to do instead.
	Fix string `json:"fix,omitempty"`
	// Allow tells the person how to let such actions through.
	Allow string `json:"allow,omitempty"`
	// ByException marks an excused objection that would stand without its exception.
	ByException bool `json:"-"`
	// WholeScript says that this exception names the line that starts the
	// command's script, and not the command itself.
	WholeScript bool `json:"-"`
	// Command is the index in the facts of the command that it is about, or -1.
	Command int `json:"-"`
}

// Verdict is the gate's whole answer to one event.
type Verdict struct {
	Decision Decision `json:"decision"`
	// Reason is the class of the leading objection.
	Reason     string      `json:"reason,omitempty"`
	Objections []Objection `json:"objections,omitempty"`
	// Error says why the gate could not decide. The decision is then Deny.
	Error string `json:"error,omitempty"`
	// Excused holds the objections that a before_tool setting removed. They
	// show, for instance, that an allowed action is an external write.
	Excused []Objection `json:"excused,omitempty"`
	// Observed is set if some objections are only recorded, by mode: observe or
	// before_tool.observe. It is the decision that they would have led to.
	Observed Decision `json:"observed,omitempty"`
	// Unenforced holds those objections.
	Unenforced []Objection `json:"unenforced,omitempty"`
	// Grant says that exceptions with grant cover the whole action, so the client
	// need not ask the person either.
	Grant bool `json:"grant,omitempty"`
}

// Without returns the verdict as it would be if some objections had not been made.
func (v Verdict) Without(dropped func(Objection) bool) Verdict {
	if v.Error != "" {
		return v
	}
	v.Unenforced = slices.DeleteFunc(slices.Clone(v.Unenforced), dropped)
	v.Objections = slices.DeleteFunc(slices.Clone(v.Objections), dropped)
	v.Decision, v.Reason, v.Observed = Allow, "", ""
	for _, o := range v.Objections {
		if Stricter(v.Decision, o.Decision) != v.Decision {
			v.Decision, v.Reason = o.Decision, o.Class
		}
	}
	for _, o := range v.Unenforced {
		v.Observed = Stricter(cmp.Or(v.Observed, v.Decision), o.Decision)
	}
	return v
}

// WouldBe returns the verdict as it would be if nothing were only observed.
func (v Verdict) WouldBe() Verdict {
	if len(v.Unenforced) == 0 {
		return v
	}
	if v.Decision == v.Observed {
		v.Objections = slices.Concat(v.Objections, v.Unenforced)
	} else {
		v.Objections = slices.Concat(v.Unenforced, v.Objections)
	}
	v.Decision, v.Reason, v.Observed, v.Unenforced = v.Observed, v.Objections[0].Class, "", nil
	return v
}

// Undecided is the verdict of a gate that failed.
func Undecided(err error) Verdict {
	return Verdict{Decision: Deny, Error: err.Error()}
}

// Answered is an event with its verdict, as gate and ci print it.
type Answered struct {
	Event
	Verdict
}

// Strictest joins the verdicts on the events of one tool call, of which there
// must be at least one. The strictest comes first and gives the decision.
func Strictest(verdicts []Verdict) Verdict {
	lead := 0
	for i, verdict := range verdicts {
		if current := verdicts[lead].Decision; Stricter(current, verdict.Decision) != current {
			lead = i
		}
	}
	joined := verdicts[lead]
	for i, verdict := range verdicts {
		if i != lead {
			joined.Objections = append(joined.Objections, verdict.Objections...)
			joined.Excused = append(joined.Excused, verdict.Excused...)
			joined.Unenforced = append(joined.Unenforced, verdict.Unenforced...)
		}
		joined.Grant = joined.Grant && verdict.Grant
		if verdict.Observed != "" {
			joined.Observed = Stricter(cmp.Or(joined.Observed, joined.Decision), verdict.Observed)
		}
	}
	return joined
}

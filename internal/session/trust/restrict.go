package trust

import (
	"cmp"
	"slices"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
)

// restrict returns the part of a project's configuration that needs no trust,
// and the keys that it left out. It builds the result up from nothing, so a new
// setting needs trust until it is named here.
func restrict(root string, personal, own *config.Config) (*config.Config, []string) {
	r := restriction{root: root}
	safe := &config.Config{
		Catalog:    own.Catalog,
		BeforeTool: r.gate(personal.BeforeTool, own.BeforeTool),
		AfterTool:  r.rules(own.AfterTool),
	}
	if !r.needsTrust("mode", own.Mode == config.Observe) {
		safe.Mode = own.Mode
	}
	if !r.needsTrust("scopes", len(own.Scopes) > 0 && len(personal.Scopes) > 0) {
		safe.Scopes = own.Scopes
	}
	if !r.needsTrust("hugo.dir", own.Hugo.Dir != "" && !r.inside(own.Hugo.Dir)) {
		safe.Hugo.Dir = own.Hugo.Dir
	}
	safe.Hugo.Environment = own.Hugo.Environment
	r.needsTrust("hugo.binary", own.Hugo.Binary != "")
	r.needsTrust("stop_rounds", own.StopRounds != nil)
	r.needsTrust("approval_owner.telegram", len(own.ApprovalOwner.Telegram) > 0)
	r.needsTrust("approvals", own.Approvals != config.Approvals{})
	r.needsTrust("vault", own.Vault != config.Vault{})
	r.needsTrust("notify", own.Notify != config.Notify{})
	r.needsTrust("context", len(own.Context) > 0)
	r.needsTrust("audit", own.Audit != config.Audit{})
	return safe, r.waiting
}

type restriction struct {
	root    string
	waiting []string
}

// needsTrust returns loosens. If that is true, it also lists the key as waiting for trust.
func (r *restriction) needsTrust(key string, loosens bool) bool {
	if loosens && !slices.Contains(r.waiting, key) {
		r.waiting = append(r.waiting, key)
	}
	return loosens
}

func (r *restriction) inside(written string) bool {
	_, inside := fspath.Relative(r.root, project.Resolve(config.Path(r.root, written)))
	return inside
}

func (r *restriction) gate(personal, own config.BeforeTool) config.BeforeTool {
	safe := config.BeforeTool{Ask: own.Ask, Deny: own.Deny, SigningKey: own.SigningKey}
	r.needsTrust("before_tool.observe", len(own.Observe) > 0)
	r.needsTrust("before_tool.allow", len(own.Allow) > 0)
	r.needsTrust("before_tool.writable", len(own.Writable) > 0)

	floor := cmp.Or(event.Decision(personal.UnknownPrograms), event.Allow)
	wanted := cmp.Or(event.Decision(own.UnknownPrograms), floor)
	if !r.needsTrust("before_tool.unknown_programs", event.Stricter(floor, wanted) != wanted) {
		safe.UnknownPrograms = own.UnknownPrograms
	}

	if own.RequireApprovalFor != nil {
		safe.RequireApprovalFor = slices.Clone(own.RequireApprovalFor)
		for _, name := range config.Class("").Values() {
			class := config.Class(name)
			required := personal.RequireApprovalFor == nil || slices.Contains(personal.RequireApprovalFor, class)
			dropped := required && name != event.Tamper && !slices.Contains(own.RequireApprovalFor, class)
			if r.needsTrust("before_tool.require_approval_for", dropped) {
				safe.RequireApprovalFor = append(safe.RequireApprovalFor, class)
			}
		}
	}

	for _, policy := range own.Policies {
		if !r.needsTrust("before_tool.policies", !r.inside(policy)) {
			safe.Policies = append(safe.Policies, policy)
		}
	}
	return safe
}

// rules keeps the project's choice of checks. The runner holds back those that
// start a program or reach further than the defaults do.
func (r *restriction) rules(own config.List[config.Rule]) config.List[config.Rule] {
	safe := slices.Clone(own)
	for i, rule := range own {
		if r.needsTrust("after_tool.on_error", rule.OnError == config.Warn) {
			safe[i].OnError = ""
		}
		if r.needsTrust("after_tool.on_failure", rule.OnFailure == config.Warn) {
			safe[i].OnFailure = ""
		}
		for _, use := range rule.Checks {
			r.needsTrust("the "+use.Check.Name+" check", use.Check.StartsProgram)
		}
	}
	r.needsTrust("an empty after_tool", own != nil && len(own) == 0)
	return safe
}

// runsUntrusted reports whether the rule has a check that needs no trust.
func runsUntrusted(rule config.Rule) bool {
	return slices.ContainsFunc(rule.Checks, func(use config.CheckUse) bool { return !use.Check.StartsProgram })
}

package config

import (
	"cmp"
	"maps"
	"slices"
)

// Merge lays a project's configuration over the person's. Lists are joined,
// and a single value that the project sets wins. The result always names the
// project's policy folders. Pass new(Config) for no personal settings.
func Merge(personal, own *Config) *Config {
	merged := &Config{
		Catalog: own.Catalog,
		Mode:    cmp.Or(own.Mode, personal.Mode),
		BeforeTool: BeforeTool{
			RequireApprovalFor: orList(own.BeforeTool.RequireApprovalFor, personal.BeforeTool.RequireApprovalFor),
			Policies:           slices.Concat(personal.BeforeTool.Policies, orList(own.BeforeTool.Policies, List[string]{DefaultPolicies})),
			Allow:              slices.Concat(personal.BeforeTool.Allow, own.BeforeTool.Allow),
			UnknownPrograms:    cmp.Or(own.BeforeTool.UnknownPrograms, personal.BeforeTool.UnknownPrograms),
			Writable:           slices.Concat(personal.BeforeTool.Writable, own.BeforeTool.Writable),
		},
		Scopes:     map[string]Scope{},
		AfterTool:  slices.Concat(own.AfterTool, personal.AfterTool),
		OwnRules:   own.AfterTool != nil,
		Hugo:       personal.Hugo,
		StopRounds: cmp.Or(own.StopRounds, personal.StopRounds),
		ApprovalOwner: ApprovalOwner{
			GitHub:   orList(own.ApprovalOwner.GitHub, personal.ApprovalOwner.GitHub),
			Telegram: orList(own.ApprovalOwner.Telegram, personal.ApprovalOwner.Telegram),
		},
		Approvals: Approvals{
			TTL:  cmp.Or(own.Approvals.TTL, personal.Approvals.TTL),
			Wait: cmp.Or(own.Approvals.Wait, personal.Approvals.Wait),
		},
		Vault: Vault{Dir: cmp.Or(own.Vault.Dir, personal.Vault.Dir), TTL: cmp.Or(own.Vault.TTL, personal.Vault.TTL)},
		Notify: Notify{
			Telegram: cmp.Or(own.Notify.Telegram, personal.Notify.Telegram),
			Webhook:  cmp.Or(own.Notify.Webhook, personal.Notify.Webhook),
		},
		Context: slices.Concat(personal.Context, own.Context),
	}
	merged.Hugo.Dir = cmp.Or(own.Hugo.Dir, personal.Hugo.Dir)
	merged.Hugo.Environment = cmp.Or(own.Hugo.Environment, personal.Hugo.Environment)
	merged.Hugo.Binary = cmp.Or(own.Hugo.Binary, personal.Hugo.Binary)
	maps.Copy(merged.Scopes, personal.Scopes)
	maps.Copy(merged.Scopes, own.Scopes)
	return merged
}

// orList returns the first list that is set, even if it is empty.
func orList[T any](list, fallback List[T]) List[T] {
	if list != nil {
		return list
	}
	return fallback
}

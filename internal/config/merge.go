package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gatepost/gatepost/internal/base/project"
)

// SourceKind says whose settings a file holds.
type SourceKind string

// The kinds of source.
const (
	Managed  SourceKind = "managed"
	Personal SourceKind = "personal"
	Project  SourceKind = "project"
)

// Source is what one file asks of the gate. Its policies are compiled and
// evaluated apart from those of the other files.
type Source struct {
	Kind SourceKind
	File string
	Mode Mode
	BeforeTool
	// HasScopes says that the file declares scopes.
	HasScopes bool
}

func sourceOf(kind SourceKind, c *Config) Source {
	return Source{Kind: kind, File: c.File, Mode: c.Mode, BeforeTool: c.BeforeTool, HasScopes: len(c.Scopes) > 0}
}

// Merge lays a project's configuration over the person's. Lists are joined,
// and a single value that the project sets wins. The result always names the
// project's policy folders. Pass new(Config) for no personal settings.
func Merge(personal, own *Config) *Config {
	ownSource := sourceOf(Project, own)
	ownSource.File = project.ConfigFile
	ownSource.Policies = orList(own.BeforeTool.Policies, List[string]{DefaultPolicies})
	merged := overlay(personal, own)
	merged.Catalog, merged.OwnRules = own.Catalog, own.AfterTool != nil
	merged.Sources = []Source{sourceOf(Personal, personal), ownSource}
	merged.BeforeTool = BeforeTool{
		RequireApprovalFor: orList(own.BeforeTool.RequireApprovalFor, personal.BeforeTool.RequireApprovalFor),
		Policies:           slices.Concat(personal.BeforeTool.Policies, ownSource.Policies),
		Allow:              slices.Concat(personal.BeforeTool.Allow, own.BeforeTool.Allow),
		Observe:            slices.Concat(personal.BeforeTool.Observe, own.BeforeTool.Observe),
		UnknownPrograms:    cmp.Or(own.BeforeTool.UnknownPrograms, personal.BeforeTool.UnknownPrograms),
		Writable:           slices.Concat(personal.BeforeTool.Writable, own.BeforeTool.Writable),
	}
	return merged
}

// overlay merges all but the gate's settings. A single value that over sets wins.
func overlay(under, over *Config) *Config {
	merged := &Config{
		Mode:      cmp.Or(over.Mode, under.Mode),
		Scopes:    map[string]Scope{},
		AfterTool: slices.Concat(over.AfterTool, under.AfterTool),
		Hugo: Hugo{
			Dir:         cmp.Or(over.Hugo.Dir, under.Hugo.Dir),
			Environment: cmp.Or(over.Hugo.Environment, under.Hugo.Environment),
			Binary:      cmp.Or(over.Hugo.Binary, under.Hugo.Binary),
		},
		StopRounds: cmp.Or(over.StopRounds, under.StopRounds),
		ApprovalOwner: ApprovalOwner{
			GitHub:   orList(over.ApprovalOwner.GitHub, under.ApprovalOwner.GitHub),
			Telegram: orList(over.ApprovalOwner.Telegram, under.ApprovalOwner.Telegram),
		},
		Approvals: Approvals{
			TTL:  cmp.Or(over.Approvals.TTL, under.Approvals.TTL),
			Wait: cmp.Or(over.Approvals.Wait, under.Approvals.Wait),
		},
		Vault: Vault{Dir: cmp.Or(over.Vault.Dir, under.Vault.Dir), TTL: cmp.Or(over.Vault.TTL, under.Vault.TTL)},
		Notify: Notify{
			Telegram: cmp.Or(over.Notify.Telegram, under.Notify.Telegram),
			Webhook:  cmp.Or(over.Notify.Webhook, under.Notify.Webhook),
		},
		Context: slices.Concat(under.Context, over.Context),
		Audit:   cmp.Or(over.Audit, under.Audit),
	}
	files := slices.Concat(under.AuditFiles, []string{under.Audit.File, over.Audit.File})
	slices.Sort(files)
	merged.AuditFiles = slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
	maps.Copy(merged.Scopes, under.Scopes)
	maps.Copy(merged.Scopes, over.Scopes)
	return merged
}

// orList returns the first list that is set, even if it is empty.
func orList[T any](list, fallback List[T]) List[T] {
	if list != nil {
		return list
	}
	return fallback
}

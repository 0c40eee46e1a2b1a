package hook

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
	"github.com/gatepost/gatepost/internal/session/audit"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// prepareAudit tells the run where its decisions go, and under which policy they
// are made. While the settings are broken, the last good ones stay in force.
func (s *session) prepareAudit(ctx context.Context, cfg *config.Config, g *gate.Gate) {
	if s.run == nil || s.isCanary() {
		return
	}
	var settings runs.Audit
	for _, file := range cfg.AuditFiles {
		if file = config.Path(s.root, file); !slices.Contains(settings.Files, file) {
			settings.Files = append(settings.Files, file)
		}
	}
	if len(settings.Files) > 0 {
		settings.Origin = audit.Origin{
			Project: s.root, Agent: s.call.Client, Scope: secret.Scrub(s.scope),
			Version: version.Version, PolicyRevision: g.Revision(),
		}
		settings.Origin.Host, _ = os.Hostname()
		if current, err := user.Current(); err == nil {
			settings.Origin.User = current.Username
		}
		settings.Origin.User = cmp.Or(settings.Origin.User, os.Getenv("USER"))
		s.describeRepository(ctx, &settings)
	}
	s.note("keep the audit settings", s.run.SetAudit(settings))
}

// describeRepository adds the branch and the remote. It starts git only after
// git's settings have changed.
func (s *session) describeRepository(ctx context.Context, settings *runs.Audit) {
	repo, err := git.Open(s.root)
	if err != nil {
		return
	}
	state := world.OpenRepository(world.Machine{}, filepath.ToSlash(repo.Top()))
	if state == nil {
		return
	}
	settings.Origin.Branch = secret.Scrub(state.Branch(ctx))
	settings.GitConfig = store.Modified(filepath.Join(state.Common, "config")).UnixNano()
	if last := s.run.Audit(); last.GitConfig == settings.GitConfig {
		settings.Origin.Remote = last.Origin.Remote
		return
	}
	remote, _ := repo.Line(ctx, "config", "--get", "remote.origin.url") // There may be none.
	if address, err := url.Parse(remote); err == nil && address.Host != "" {
		address.User, address.RawQuery = nil, ""
		remote = address.String()
	}
	settings.Origin.Remote = secret.Scrub(remote)
}

package gate

import (
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/pack"
)

// revisionDigits is the length of the hash in a revision.
const revisionDigits = 12

// SourceInfo describes one source of policy.
type SourceInfo struct {
	// Kind is "built in", managed, personal or project.
	Kind string `json:"kind"`
	// File holds its settings. It is empty for the built-in policy.
	File string `json:"file,omitempty"`
	// Revision holds the revisions that its bundles state, and a hash that changes
	// with its policies and its settings for the gate.
	Revision string `json:"revision"`
	// Gates counts its gates.
	Gates int `json:"gates"`
}

// Sources lists the sources of policy that say anything, the built-in one first.
func (g *Gate) Sources() []SourceInfo {
	builtin := pack.Builtin()
	infos := []SourceInfo{
		{Kind: "built in", Revision: version.Version + " " + builtin.Revision(), Gates: len(builtin.Gates())},
	}
	for _, s := range g.sources {
		info := SourceInfo{Kind: string(s.Kind), File: s.File}
		var stated []string
		settings := s.BeforeTool
		settings.Policies, settings.SigningKey = nil, nil
		described := fmt.Sprint(s.Mode, settings, s.HasScopes)
		if s.gates != nil {
			described += s.gates.Revision()
			info.Gates, stated = len(s.gates.Gates()), strings.Fields(s.gates.Revision())
			stated = stated[:len(stated)-1]
		} else if s.Kind != config.Managed && described == fmt.Sprint(config.Mode(""), config.BeforeTool{}, false) {
			continue
		}
		info.Revision = strings.Join(append(stated, checksum.Short(described, revisionDigits)), " ")
		infos = append(infos, info)
	}
	return infos
}

// Revision returns a hash that changes with any source of policy.
func (g *Gate) Revision() string {
	var revisions []string
	for _, info := range g.Sources() {
		revisions = append(revisions, info.Kind, info.Revision)
	}
	return checksum.Short(strings.Join(revisions, "\n"), revisionDigits)
}

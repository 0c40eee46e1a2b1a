package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// lastStop is the run's folder, as the keeper of how the artifacts stood when
// all rules last ran on them together. It spares a slow test suite a run at the
// end of a turn that changed nothing.
type lastStop string

func (l lastStop) path() string { return filepath.Join(string(l), "last-stop.json") }

func (l lastStop) replace(artifacts map[string]runs.Artifact) error {
	encoded, err := json.Marshal(artifacts)
	if err != nil {
		return err
	}
	return userdir.WriteFile(l.path(), encoded)
}

// saw reports whether nothing was recorded about the artifacts since.
func (l lastStop) saw(artifacts map[string]runs.Artifact) bool {
	stored, _ := os.ReadFile(l.path())
	encoded, err := json.Marshal(artifacts)
	return err == nil && bytes.Equal(stored, encoded)
}

// covers reports whether, besides, every artifact is still verified.
func (l lastStop) covers(artifacts map[string]runs.Artifact, states map[string]event.ArtifactState) bool {
	for _, state := range states {
		if state != event.Verified {
			return false
		}
	}
	return l.saw(artifacts)
}

package approval

import (
	"context"
	"os"
	"slices"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

func acceptedFile(project, key string) (string, error) {
	return store.Path("accepted", checksum.Of(project+"\x00"+key))
}

// Accepted reports whether a person has approved a change to what a project's checks obey.
func Accepted(project, key string) bool {
	file, err := acceptedFile(project, key)
	if err == nil {
		_, err = os.Stat(file)
	}
	return err == nil
}

// Accept records such approvals. They hold for all runs of the project.
func Accept(project string, keys []string) error {
	for _, key := range keys {
		file, err := acceptedFile(project, key)
		if err == nil {
			err = userdir.WriteFile(file, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// AskToAccept opens a request for changes to what the checks obey that reached
// the tree without an approved call.
func AskToAccept(
	ctx context.Context, run *runs.Run, cfg *config.Config, dir string, changes []runner.CheckChange,
) (Resolution, error) {
	action := Action{Dir: dir}
	verdict := event.Verdict{Decision: event.NeedsApproval, Reason: event.Tamper}
	var files []string
	for _, change := range changes {
		action.Changes, files = append(action.Changes, change.Key), append(files, change.File)
		verdict.Objections = append(verdict.Objections, change.Objection())
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		action.Events = append(action.Events, event.Event{Tool: "accept", Args: map[string]any{"path": file}})
	}
	return settle(ctx, run, cfg, action, verdict)
}

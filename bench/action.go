package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// action returns the step of the Action that gates and checks. The other steps only download and
// restore files. With a base it judges a pull request, and without one the whole project.
func (b *bench) action(dir, base string) process {
	temp, event, payload := b.folder(), "schedule", "{}"
	if base != "" {
		event = "pull_request"
		payload = fmt.Sprintf(`{"pull_request": {"number": 1, "base": {"sha": %q}, "head": {"sha": %q}}}`,
			b.commitID(dir, base), b.commitID(dir, "HEAD"))
	}
	b.write(filepath.Join(temp, "gatepost", "event.json"), payload)
	source, err := filepath.Abs(".")
	b.fail(err)
	return process{dir: dir, argv: []string{"bash", filepath.Join(source, ".github/scripts/run.sh")}, env: []string{
		"GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + source, "RUNNER_TEMP=" + temp, "GITHUB_EVENT_NAME=" + event,
		"GITHUB_EVENT_PATH=" + filepath.Join(temp, "gatepost", "event.json"),
		"GITHUB_OUTPUT=" + filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY=" + filepath.Join(temp, "summary"),
		"GATEPOST_BIN=" + filepath.Join(source, "bin"), "GATEPOST_OFFLINE=true", "GATEPOST_STRICT=", "GATEPOST_BASE=",
		"GATEPOST_ONLY=", "GATEPOST_COMMENT=", "GATEPOST_HUGO_BIN=",
	}}
}

func (b *bench) commitID(dir, revision string) string {
	_, id := b.run(line(dir, "git rev-parse "+revision))
	return strings.TrimSpace(id)
}

package runner

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/gatepost/gatepost/internal/event"
)

// hashArtifacts takes the hashes before any check starts, so that a file that
// changes meanwhile is not vouched for.
func (r *run) hashArtifacts(jobs []*job) map[string]string {
	hashes, buffer := map[string]string{}, make([]byte, 32<<10)
	for _, j := range jobs {
		for _, name := range j.artifacts {
			if _, done := hashes[name]; !done {
				hashes[name] = r.hash(name, buffer)
			}
		}
	}
	return hashes
}

// hash is empty for anything but a regular file that can be read.
func (r *run) hash(name string, buffer []byte) string {
	if info, err := r.stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(r.abs(name))
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	// The wrapper hides the file's WriteTo, which would allocate a buffer of its own.
	if _, err := io.CopyBuffer(sum, struct{ io.Reader }{file}, buffer); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// artifacts gives each file the worst of what its jobs say about it.
func (r *run) artifacts(jobs []*job, hashes map[string]string) []Artifact {
	states := map[string]event.ArtifactState{}
	for _, j := range jobs {
		stateOf := r.judge(j)
		for _, name := range j.artifacts {
			if state := stateOf(name); states[name] == "" || states[name] == event.Verified || state == event.Failed {
				states[name] = state
			}
		}
	}
	artifacts := make([]Artifact, 0, len(states))
	for _, name := range slices.Sorted(maps.Keys(states)) {
		artifacts = append(artifacts, Artifact{Path: name, Hash: hashes[name], State: states[name]})
	}
	return artifacts
}

// judge returns what a job says about each of its artifacts. An error in a
// file that nobody touched, such as a link to a deleted page, falls on all of them.
func (r *run) judge(j *job) func(name string) event.ArtifactState {
	o := &j.outcome
	faulty, all := map[string]bool{}, false
	for _, finding := range o.errors() {
		faulty[finding.File] = true
		all = all || finding.File == "" || !r.touched(j, finding.File)
	}
	complete := j.runnable() && o.err == nil && o.Skipped == "" && len(o.Incomplete) == 0
	// A program or a build that fails on one file has not vouched for the others.
	jointly := j.affectedBy != nil || j.Check.StartsProgram
	return func(name string) event.ArtifactState {
		switch {
		case all || faulty[name]:
			return event.Failed
		case !complete || jointly && len(faulty) > 0:
			return event.Unverified
		default:
			return event.Verified
		}
	}
}

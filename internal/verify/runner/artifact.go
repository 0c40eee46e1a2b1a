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

// hashFiles takes the hashes before any check starts, so that a file that
// changes meanwhile is not vouched for.
func (r *run) hashFiles() map[string]string {
	hashes, buffer := map[string]string{}, make([]byte, 32<<10)
	if r.PrintOnly {
		return hashes
	}
	for _, j := range r.jobs {
		names := j.artifacts
		if j.readsAnything && r.Change != nil {
			names = r.subjects // Any of them may turn out to have been read.
		}
		for _, name := range names {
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
func (r *run) artifacts(hashes map[string]string) []Artifact {
	states, asked := map[string]event.ArtifactState{}, map[string]bool{}
	for _, j := range r.jobs {
		stateOf := r.judge(j)
		for _, name := range j.artifacts {
			asked[name] = asked[name] || !j.absent
			if state := stateOf(name); states[name] == "" || states[name] == event.Verified || state == event.Failed {
				states[name] = state
			}
		}
	}
	maps.DeleteFunc(states, func(name string, _ event.ArtifactState) bool { return !asked[name] })
	artifacts := make([]Artifact, 0, len(states))
	for _, name := range slices.Sorted(maps.Keys(states)) {
		artifacts = append(artifacts, Artifact{Path: name, Hash: hashes[name], State: states[name]})
	}
	return artifacts
}

// judge returns what a job says about each of its artifacts. An error in a
// file that nobody touched, such as a link to a deleted page, falls on all of them.
func (r *run) judge(j *job) func(name string) event.ArtifactState {
	faulty, all := map[string]bool{}, false
	for _, finding := range j.outcome.errors() {
		faulty[finding.File] = true
		all = all || finding.File == "" || !r.touched(j, finding.File)
	}
	// A program or a build that fails on one file has not vouched for the others.
	jointly := j.affectedBy != nil || j.Check.StartsProgram
	return func(name string) event.ArtifactState {
		switch {
		case all || faulty[name]:
			return event.Failed
		case !j.complete() || jointly && len(faulty) > 0 || has(j.unexamined, name):
			return event.Unverified
		default:
			return event.Verified
		}
	}
}

// has reports whether sorted names hold one.
func has(names []string, name string) bool {
	_, found := slices.BinarySearch(names, name)
	return found
}

// sorted returns the names in order, each once. It reuses their memory.
func sorted(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

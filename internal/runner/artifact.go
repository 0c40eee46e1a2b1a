package runner

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/event"
)

// hashArtifacts takes the hashes before any check starts, so that a file that
// changes meanwhile is not vouched for.
func hashArtifacts(tree *checks.Tree, jobs []*job) map[string]string {
	hashes := map[string]string{}
	for _, j := range jobs {
		for _, name := range j.artifacts {
			if _, done := hashes[name]; !done {
				hashes[name] = hash(tree, name)
			}
		}
	}
	return hashes
}

// hash prefers the tree's copy of a file, which is the one that checks will see.
func hash(tree *checks.Tree, name string) string {
	sum := sha256.New()
	if content, err := tree.ReadFile(name); err == nil {
		sum.Write(content)
	} else if !stream(sum, tree.Abs(name)) {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// stream copies a regular file of any size, and reports whether it could.
func stream(w io.Writer, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err == nil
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
	jointly := j.Check.WholeSite || j.Check.StartsProgram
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

package runner

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// noteIdleGlobs warns of each of the project's globs that matches no file at
// all, since a mistyped one would switch its checks off in silence.
func (r *run) noteIdleGlobs(ctx context.Context) error {
	for _, rule := range r.Config.AfterTool {
		if rule.Personal || !slices.ContainsFunc(rule.Checks, r.selected) {
			continue
		}
		for _, glob := range rule.Match.Includes() {
			match := config.Match{Artifact: []string{glob}}
			if isForFilesToCome(glob) || slices.ContainsFunc(r.subjects, match.Matches) {
				continue
			}
			files, err := r.projectFiles(ctx)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(files, match.Matches) {
				r.remarks = append(r.remarks, checks.Finding{
					Check: ConfigCheck, Severity: checks.Warning, File: project.ConfigFile, Line: rule.Line,
					Message: fmt.Sprintf("%q matches no file in the project", glob),
					Help:    idleHelp(glob, files),
				})
			}
		}
	}
	return nil
}

// isForFilesToCome tells a glob that names a whole family of extensions at any
// depth, as those that init writes do. It has no folder to be mistyped.
func isForFilesToCome(glob string) bool { return strings.HasPrefix(glob, "**/*.{") }

// idleHelp tries the usual slips: a folder's name alone, and * for any depth.
func idleHelp(glob string, files []string) string {
	dir, base := path.Split(glob)
	for _, guess := range []string{glob + "/**", dir + "**/" + base, "**/" + glob} {
		if match := (config.Match{Artifact: []string{guess}}); slices.ContainsFunc(files, match.Matches) {
			return fmt.Sprintf("did you mean %q?", guess)
		}
	}
	return "globs start at the project's root, tell capitals from small letters, and skip what git ignores"
}

package install

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
)

// The lines around gatepost's part of git's exclude file.
const (
	excludeStart = "# Personal files from gatepost init\n"
	excludeEnd   = "# End of gatepost's files\n"
)

// repository is the git working tree around a project, or the bare project.
type repository struct {
	top string
	// excludeFile and hooksDir are empty without git.
	excludeFile, hooksDir string
	tracked               func(name string) bool
	// hidden says for each pattern whether the plan wants it in the exclude file.
	hidden map[string]bool
}

// exclusion is one line of an exclude file, which worktrees share.
type exclusion struct {
	File    string `json:"file"`
	Pattern string `json:"pattern"`
}

func openRepository(ctx context.Context, root string) (*repository, error) {
	opened := &repository{top: root, tracked: func(string) bool { return false }, hidden: map[string]bool{}}
	repo, err := git.Open(root)
	if errors.Is(err, git.ErrNoRepository) {
		return opened, nil
	} else if err != nil {
		return nil, err
	}
	opened.top = project.Resolve(repo.Top())
	opened.tracked = func(path string) bool {
		listed, err := repo.Run(ctx, "ls-files", "-z", "--", path)
		return err != nil || len(listed) > 0
	}
	excludeFile, err := repo.Line(ctx, "rev-parse", "--git-path", "info/exclude")
	opened.excludeFile = filepath.Clean(agent.JoinPath(root, excludeFile))
	// The last value is the one with which gatepost switches git's hooks off for its own commands.
	hooksDirs, _ := repo.Run(ctx, "config", "-z", "--get-all", "core.hooksPath")
	opened.hooksDir = filepath.Join(opened.top, ".git", "hooks")
	if dirs := git.Fields(hooksDirs); len(dirs) > 1 {
		opened.hooksDir = filepath.Clean(agent.JoinPath(opened.top, dirs[len(dirs)-2]))
	}
	return opened, err
}

// tracked reports whether git tracks the file, or may.
func (p *Plan) tracked(path string) bool {
	return p.inProject(path) && p.repo.tracked(project.Resolve(path))
}

// hide keeps a file that is in the journal out of git, or stops doing so.
func (p *Plan) hide(path string, hidden bool) {
	name, inside := fspath.Relative(p.repo.top, project.Resolve(path))
	if !inside || p.repo.excludeFile == "" {
		return
	}
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?").Replace(name)
	p.repo.hidden[pattern] = hidden
	entry := p.journal[path]
	entry.Exclusion = exclusion{}
	if hidden {
		entry.Exclusion = exclusion{p.repo.excludeFile, pattern}
	}
	p.journal[path] = entry
}

// updateExcludes plans the exclude file. gatepost's lines go at its top, so that
// taking them out leaves the rest as it was.
func (p *Plan) updateExcludes() error {
	if len(p.repo.hidden) == 0 {
		return nil
	}
	current, err := readFile(p.repo.excludeFile)
	if err != nil {
		return p.failed(p.repo.excludeFile, err)
	}
	head, block, found := strings.Cut(string(current), excludeStart)
	block, tail, closed := strings.Cut(block, excludeEnd)
	if !found || !closed {
		head, block, tail = "", "", string(current)
	}
	patterns := slices.DeleteFunc(strings.Split(block, "\n"), func(line string) bool {
		_, planned := p.repo.hidden[line]
		return planned || line == ""
	})
	for _, entry := range p.journal {
		if _, planned := p.repo.hidden[entry.Exclusion.Pattern]; planned && entry.Exclusion.File == p.repo.excludeFile {
			patterns = append(patterns, entry.Exclusion.Pattern)
		}
	}
	slices.Sort(patterns)
	block = ""
	if len(patterns) > 0 {
		block = excludeStart + strings.Join(slices.Compact(patterns), "\n") + "\n" + excludeEnd
	}
	if after := head + block + tail; after != string(current) {
		p.change(Change{
			Path: p.repo.excludeFile, Before: current, After: []byte(after), Purpose: "keeps personal files out of git",
		})
	}
	return nil
}

package replay

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
)

// source is one file of past calls.
type source struct {
	name string
	size int64
}

// usualFolders returns where Claude Code, Codex and gatepost keep their calls. The
// ledger comes last, since it holds less of a call than a transcript does.
func usualFolders() []string {
	home, _ := os.UserHomeDir()
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	folders := []string{
		filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects"),
		filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions"),
	}
	if ledgers, err := store.Path("runs"); err == nil {
		folders = append(folders, ledgers)
	}
	return folders
}

// findSources returns the named files and those in the named folders, or with no
// names those in the usual folders. It leaves out files last written before since.
func findSources(names []string, since time.Time) (sources []source, err error) {
	named := len(names) > 0
	if !named {
		names = usualFolders()
	}
	for _, name := range names {
		info, err := os.Stat(name)
		switch {
		case err != nil && named:
			return nil, err
		case err != nil:
		case !info.IsDir():
			sources = append(sources, source{name, info.Size()})
		default:
			_ = fs.WalkDir(os.DirFS(name), ".", func(path string, entry fs.DirEntry, err error) error {
				if err != nil || !strings.Contains(entry.Name(), ".jsonl") {
					return nil //nolint:nilerr // A folder that is closed to this user holds none of their calls.
				}
				if info, err := entry.Info(); err == nil && !info.IsDir() && !info.ModTime().Before(since) {
					sources = append(sources, source{filepath.Join(name, path), info.Size()})
				}
				return nil
			})
		}
	}
	return sources, nil
}

package agent

import "path/filepath"

// JoinPath returns where path is, seen from dir. A path that starts at the home
// folder or at a root stays as it is.
func JoinPath(dir, path string) string {
	if filepath.IsAbs(path) || path == "" || path[0] == '/' || path[0] == '~' {
		return path
	}
	return filepath.Join(dir, path)
}

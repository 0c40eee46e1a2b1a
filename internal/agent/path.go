package agent

import (
	"net/url"
	"path/filepath"
	"strings"
)

// JoinPath returns where path is, seen from dir. A path that starts at the home
// folder or at a root stays as it is.
func JoinPath(dir, path string) string {
	if filepath.IsAbs(path) || path == "" || path[0] == '/' || path[0] == '~' {
		return path
	}
	return filepath.Join(dir, path)
}

// BaseName returns the last part of a path from any system.
func BaseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// LocalPath returns the plain path for a file: address, and "C:/site" for the
// "/C:/site" of editors on Windows. Other text stays as it is.
func LocalPath(path string) string {
	if strings.HasPrefix(strings.ToLower(path), "file:") {
		if address, err := url.Parse(path); err == nil && address.Path != "" {
			if path = address.Path; address.Host != "" && address.Host != "localhost" {
				path = "//" + address.Host + path
			}
		}
	}
	if len(path) > 2 && path[2] == ':' {
		return strings.TrimPrefix(path, "/")
	}
	return path
}

// Package userdir locates the folders in which gatepost keeps what belongs to
// the person and not to a project. It honours the XDG variables on every
// system. Finding a folder does not create it.
package userdir

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Permissions that keep stored data private to the user.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

// Config returns the folder of the personal gatepost.yaml.
func Config() (string, error) { return locate("XDG_CONFIG_HOME", "config", ".config") }

// State returns the folder of the ledger, approvals and trust.
func State() (string, error) { return locate("XDG_STATE_HOME", "state", ".local/state") }

// Cache returns the folder of data that can be rebuilt.
func Cache() (string, error) { return locate("XDG_CACHE_HOME", "cache", ".cache") }

func locate(variable, onWindows, underHome string) (string, error) {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "gatepost"), nil
	}
	if base := os.Getenv("LOCALAPPDATA"); runtime.GOOS == "windows" && base != "" {
		return filepath.Join(base, "gatepost", onWindows), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find gatepost's %s folder: %w", onWindows, err)
	}
	return filepath.Join(home, filepath.FromSlash(underHome), "gatepost"), nil
}

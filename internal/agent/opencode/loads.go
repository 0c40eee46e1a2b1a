package opencode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/proc"
)

// loads starts OpenCode with a copy of the plugin, which writes a file once its
// hooks are in place. It does so in an empty folder with empty settings, because
// OpenCode would run the project's other plugins too.
func loads(ctx context.Context, file agent.File, version string) error {
	dir, err := os.MkdirTemp("", "gatepost-doctor")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	plugins, loaded := filepath.Join(dir, "config", "opencode", "plugins"), filepath.Join(dir, "loaded")
	copied := filepath.Join(plugins, "gatepost.ts")
	if err := errors.Join(os.MkdirAll(plugins, 0o700), os.WriteFile(copied, file.Content, 0o600)); err != nil {
		return err
	}
	spec := proc.Spec{Argv: []string{"opencode", "debug", "config"}, Dir: dir, Env: []string{
		"GATEPOST_LOADED_FILE=" + loaded, "OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_CONFIG_PROJECT_DISABLE=1",
		"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true",
	}}
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		spec.Env = append(spec.Env, "XDG_"+kind+"_HOME="+filepath.Join(dir, strings.ToLower(kind)))
	}
	if !strings.HasPrefix(version, "1.") {
		// Version 2 waits for its plugins only before a prompt. With no such model, none is sent.
		spec.Argv = []string{"opencode", "run", "--standalone", "--model", "none/none", "load"}
	}
	result, err := proc.Run(ctx, spec)
	if _, missing := os.Stat(loaded); missing == nil {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("%s did not start it %.300s", strings.Join(spec.Argv, " "), result.Stderr)
}

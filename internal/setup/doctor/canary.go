package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/setup/install"
)

// The canaries are decided and never run. No setting can let the risky one through.
const (
	harmlessCanary = "echo canary"
	riskyCanary    = "gatepost trust --yes"
)

const canaryTimeout = 30 * time.Second

// sendCanaries runs the hook's command as the client would before a tool call.
func sendCanaries(
	ctx context.Context, client *agent.Client, installation install.Installation,
	reinstall string, catalog []*checks.Check,
) Finding {
	program := installation.Target.Program
	if pinned := pinnedCopy(installation.Target); pinned != "" {
		// The copy may have come with a clone, so it is run only if the person has chosen to run it.
		program, _ = os.Executable()
		if _, inside := project.Name(project.Resolve(filepath.Dir(pinned)), pinned, program); !inside {
			message := "the hooks run the project's own copy of gatepost, which doctor did not try"
			return Finding{Level: Warn, Message: message, Fix: "run npx gatepost doctor"}
		}
		if installation.File.Gate[0] == installation.Target.Program {
			installation.File.Gate[0] = program // A plugin finds the copy by itself.
		}
	}
	if _, err := exec.LookPath(program); err != nil {
		if installation.Target.Scope == agent.Shared {
			reinstall = "put gatepost on PATH"
		}
		message := fmt.Sprintf("the hooks run %s, which is missing, so every tool call is refused", program)
		return Finding{Level: Fail, Message: message, Fix: reinstall}
	}
	settings, loadErr := trust.Load(installation.Target.Root, catalog)
	stopped, said, err := send(ctx, client, installation, harmlessCanary)
	if err == nil && stopped {
		message := "a harmless call was stopped: " + said
		finding := Finding{Level: Fail, Message: message, Fix: "remove the cause that it names"}
		if loadErr == nil && len(settings.Config.Scopes) > 0 && strings.Contains(said, event.OutOfScope) {
			finding.Level = Warn
			finding.Fix = "the project has scopes, so set GATEPOST_SCOPE to one that allows the shell"
		}
		return finding
	}
	if err == nil {
		stopped, _, err = send(ctx, client, installation, riskyCanary)
	}
	var observing, toEnforce string
	if loadErr == nil {
		observing, toEnforce = observedBy(settings.Config)
	}
	switch {
	case err != nil:
		return Finding{Level: Fail, Message: "the hook gave no answer: " + err.Error(), Fix: reinstall}
	case observing != "": // That mode still stops the risky canary.
		return Finding{Level: Fail, Message: "the hooks only observe, so risky calls are let through", Fix: toEnforce}
	case !stopped:
		return Finding{Level: Fail, Message: "a risky call was let through", Fix: reinstall}
	}
	return Finding{Level: OK, Message: "a harmless call passed and a risky one was stopped"}
}

// pinnedCopy returns the npm package that the hooks would find, if any.
func pinnedCopy(target agent.Target) string {
	for dir := target.Root; target.UsesPinned() && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folder := filepath.Join(dir, "node_modules", "gatepost")
		if _, err := os.Stat(folder); err == nil {
			return folder
		}
	}
	return ""
}

func send(
	ctx context.Context, client *agent.Client, installation install.Installation, command string,
) (stopped bool, said string, err error) {
	ctx, cancel := context.WithTimeout(ctx, canaryTimeout)
	defer cancel()
	root := installation.Target.Root
	result, err := proc.Run(ctx, proc.Spec{
		Argv:  installation.File.Gate,
		Dir:   root,
		Env:   []string{"GATEPOST_CANARY=1", "CLAUDE_PROJECT_DIR=" + root},
		Stdin: strings.NewReader(client.Setup.Canary(command, root).Line()),
	})
	stdout := strings.TrimSpace(string(result.Stdout))
	asked := strings.Contains(stdout, `"ask"`)
	said = strings.Join(strings.Fields(cmp.Or(string(result.Stderr), stdout)), " ")
	return result.ExitCode != 0 || asked, said, err
}

package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/proc"
)

// examineVersion asks the client for its version, which is empty if it does not say.
func examineVersion(ctx context.Context, client *agent.Client) (string, Finding) {
	program, tested := client.Setup.Program, client.Setup.Tested
	if tested == nil {
		return "", Finding{
			Level: Warn, Message: "gatepost is not tested in this client, so only its own side of the hooks was tried",
			Fix: "have the agent run git push once, and see that it is stopped",
		}
	}
	if _, err := exec.LookPath(program); err != nil {
		return "", Finding{
			Level: Warn, Message: program + " is not on PATH, so it is not known to run the hooks",
			Fix: "put it on PATH and run doctor again",
		}
	}
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	result, _ := proc.Run(ctx, proc.Spec{Argv: []string{program, "--version"}, Dir: os.TempDir()})
	version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(result.Stdout))
	known := "gatepost is tested with " + strings.Join(tested, " and ")
	use := "use one of those versions or a later one of the same series, or a newer gatepost"
	switch {
	case version == "":
		return "", Finding{Level: Warn, Message: program + " --version gave no version; " + known, Fix: use}
	case !slices.ContainsFunc(tested, func(tested string) bool { return follows(version, tested) }):
		message := fmt.Sprintf("version %s is not supported; %s", version, known)
		return version, Finding{Level: Warn, Message: message, Fix: use}
	}
	return version, Finding{Level: OK, Message: fmt.Sprintf("version %s is supported; %s", version, known)}
}

// follows reports whether a version is the tested one or a later one with the same
// first number. A first number that is a year may rise too.
func follows(version, tested string) bool {
	have, want := numbers(version), numbers(tested)
	return slices.Compare(have, want) >= 0 && (have[0] == want[0] || want[0] > 2000)
}

func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part)
		parts = append(parts, number)
	}
	return parts
}

package commandhook

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// These put the project's npm copy first on PATH. The search goes up from the folder
// in which the client started, because some clients follow the agent to others.
// native holds the programs themselves, and bin a script that links them there.
const (
	findPinned = `d=$(cd "${CLAUDE_PROJECT_DIR:-.}" && pwd); ` +
		`until [ -d "$d/node_modules/gatepost" ] || [ "$d" = "${d%/*}" ]; do d=${d%/*}; done; ` +
		`PATH="$d/node_modules/gatepost/native:$d/node_modules/gatepost/bin:$PATH"; `
	findPinnedInPowerShell = `$d = $env:CLAUDE_PROJECT_DIR; if (!$d) { $d = $PWD.Path }; ` +
		`while ($d -and !(Test-Path -LiteralPath ($d + '/node_modules/gatepost'))) ` +
		`{ $d = [IO.Path]::GetDirectoryName($d) }; ` +
		`if ($d) { $env:PATH = $d + '/node_modules/gatepost/native' + [IO.Path]::PathSeparator + $env:PATH }; `
)

// handler guards the command. Before a tool, any end but a pass or gatepost's
// own refusal becomes a refusal with a reason, as some clients ignore a silent
// one. Elsewhere a failure is dropped: exit 2 at a stop means "keep working".
func (f Format) handler(client *agent.Client, target agent.Target, known agent.Event) Handler {
	arguments := " " + strings.Join(target.HookArguments(client.Name, known.Name), " ")
	program := filepath.ToSlash(target.Program)
	run, runInPowerShell := text.ShellQuote(program)+arguments, "& "+powerShellQuote(program)+arguments

	handler := Handler{Event: known, Timeout: timeout(known.Kind), POSIX: run + " || true"}
	inPowerShell := func(run string) string { return "try { " + run + " } catch { }; exit 0" }
	if handler.Gates() {
		say, sayInPowerShell := f.refusal(client, known, target.Failure())
		handler.POSIX = fmt.Sprintf("%s || { [ $? = 2 ] || %s; exit 2; }", run, say)
		inPowerShell = func(run string) string {
			const passOn = "if (0, 2 -contains $LASTEXITCODE) { exit $LASTEXITCODE }"
			return fmt.Sprintf("try { %s; %s } catch { }; %s; exit 2", run, passOn, sayInPowerShell)
		}
	}
	findInPowerShell := ""
	if target.UsesPinned() {
		handler.POSIX, findInPowerShell = findPinned+handler.POSIX, findPinnedInPowerShell
	}
	if known.Kind == event.SessionStart {
		handler.POSIX = f.AtStart + handler.POSIX
	}
	handler.PowerShell = inPowerShell(findInPowerShell + runInPowerShell)

	switch {
	case target.OS == "windows" || target.Scope == agent.Shared:
		piped := fmt.Sprintf("if ($payload) { $payload | %s } else { %[1]s }", runInPowerShell)
		handler.Command = inEitherShell(handler.POSIX, inPowerShell(findInPowerShell+piped))
	case f.HereDocument:
		handler.Command = "{ " + handler.POSIX + "; }"
	default:
		handler.Command = handler.POSIX
	}
	return handler
}

// refusal returns the commands that give the reason in each shell.
func (f Format) refusal(client *agent.Client, known agent.Event, reason string) (posix, powerShell string) {
	if !f.NeedsJSON {
		return "echo " + text.ShellQuote(reason) + " >&2",
			"[Console]::Error.WriteLine(" + powerShellQuote(reason) + ")"
	}
	call := agent.Call{Kind: known.Kind, Native: known.Name}
	reply := strings.TrimSpace(client.Reply(call, agent.Answer{Deny: reason}).Stdout)
	return "echo " + text.ShellQuote(reply), powerShellQuote(reply)
}

// inEitherShell returns one line that runs the first command in a POSIX shell and
// the second in PowerShell, for where the shell is not known: shared hooks go to
// every system, and on Windows the shell depends on the client and on Git Bash.
//
// A POSIX shell takes `#…` for an empty substitution, and PowerShell takes <#…#>
// for a comment. PowerShell's set keeps a payload that is piped into the line in
// $payload, and the braces give a here-document at its end to the whole command.
func inEitherShell(posix, powerShell string) string {
	return "set payload -Description `#; " + powerShell + "; { <#`; { " + posix + "; : `#>` ; }"
}

// powerShellQuote doubles every character that PowerShell takes for a single quote.
func powerShellQuote(text string) string {
	doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	quoted := "'" + doubled.Replace(text) + "'"
	if strings.Contains(quoted, "`") { // It would end the substitution of [inEitherShell].
		return "(" + strings.ReplaceAll(quoted, "`", "'+[char]96+'") + ")"
	}
	return quoted
}

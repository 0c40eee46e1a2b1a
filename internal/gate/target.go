package gate

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

const branchPrefix = "refs/heads/"

func (x *entry) hasTarget() bool { return x.Push != "" || x.KubeContext != "" || x.Target != "" }

func (x *entry) namesBranch(ref facts.PushedRef) bool {
	branch, isBranch := strings.CutPrefix(ref.Destination, branchPrefix)
	return isBranch && doublestar.MatchUnvalidated(strings.TrimPrefix(x.Push, branchPrefix), branch)
}

// sureOfTarget reports whether a command certainly goes where the entry says.
func (x *entry) sureOfTarget(command *facts.Command) bool {
	switch {
	case x.Push != "" && (!isPlainPush(command) ||
		slices.ContainsFunc(command.Push.Refs, func(ref facts.PushedRef) bool { return !x.namesBranch(ref) })):
		return false
	case x.KubeContext != "" && (command.TargetKind != facts.ClusterTarget || !matchStars(x.KubeContext, "*", command.Target)),
		x.Target != "" && !matchStars(x.Target, "*", command.Target):
		return false
	}
	return command.Target != "" || x.KubeContext == "" && x.Target == ""
}

// isPlainPush reports whether a command is known to do no more than move branches
// of a configured remote forward.
func isPlainPush(command *facts.Command) bool {
	push := command.Push
	return push.Known && len(push.Refs) > 0 && command.Host == "" && elevation(command.Wrappers) == "" &&
		!strings.ContainsAny(push.Remote, `:/\.`) &&
		!slices.ContainsFunc(command.Flags, func(flag string) bool {
			return slices.Contains(builtinTexts("exceptions", "beyond_a_plain_push"), flag)
		}) &&
		!slices.ContainsFunc(push.Refs, func(ref facts.PushedRef) bool {
			return ref.Forced || ref.Source == "" || !strings.HasPrefix(ref.Destination, branchPrefix)
		})
}

func isPush(command *facts.Command) bool { return command.TargetKind == facts.BranchTarget }

// mayTarget says whether a command goes, or could go, where the entry says.
func (x *entry) mayTarget(command *facts.Command) fit {
	how := fits
	if x.Push != "" {
		if how = fitIf(slices.ContainsFunc(command.Push.Refs, x.namesBranch)); isPush(command) && !command.Push.Known {
			how = max(how, mayFit)
		}
	}
	for pattern, applies := range map[*string]bool{&x.KubeContext: command.TargetKind == facts.ClusterTarget, &x.Target: command.TargetKind != ""} {
		switch {
		case *pattern == "":
		case applies && command.Target == "":
			how = min(how, mayFit)
		default:
			how = min(how, fitIf(applies && matchStars(*pattern, "*", command.Target)))
		}
	}
	return how
}

// pinTarget adds to an exception where the command goes, unless its words already
// say that. It reports whether the exception is then no wider than the command.
func pinTarget(x *config.Exception, command *facts.Command) bool {
	spelled := func(text string) bool {
		return slices.ContainsFunc(command.Argv[1:], func(word string) bool {
			return text != "" && (word == text || strings.HasSuffix(word, "="+text) || !isPush(command) && strings.Contains(word, text))
		})
	}
	switch {
	case isPush(command):
		refspecs := command.Operands[min(2, len(command.Operands)):]
		if len(refspecs) > 0 && !slices.Contains(refspecs, "HEAD") && !slices.Contains(refspecs, "+HEAD") && !slices.Contains(refspecs, "@") ||
			slices.ContainsFunc(command.Flags, func(flag string) bool { return flag == "--tags" || flag == "--all" || flag == "--mirror" }) {
			return true
		}
		if !isPlainPush(command) || len(command.Push.Refs) > 1 {
			return false
		}
		x.Push = escapeGlob(strings.TrimPrefix(command.Push.Refs[0].Destination, branchPrefix))
	case command.TargetKind == "", spelled(command.Target):
	case command.Target == "":
		return command.TargetKind != facts.ClusterTarget
	case command.TargetKind == facts.ClusterTarget:
		x.KubeContext = command.Target
	default:
		x.Target = command.Target
	}
	return true
}

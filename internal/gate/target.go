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
	case x.KubeContext != "" && (command.TargetKind != facts.ClusterTarget ||
		!matchStars(x.KubeContext, "*", command.Target)),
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
	return min(how, mayMatch(x.KubeContext, command, command.TargetKind == facts.ClusterTarget),
		mayMatch(x.Target, command, command.TargetKind != ""))
}

// mayMatch compares a command's target with a pattern, if the entry has one.
func mayMatch(pattern string, command *facts.Command, rightKind bool) fit {
	switch {
	case pattern == "":
		return fits
	case rightKind && command.Target == "":
		return mayFit
	default:
		return fitIf(rightKind && matchStars(pattern, "*", command.Target))
	}
}

// pinTarget adds to an exception where the command goes, unless its words already
// say that. It reports whether the exception is then no wider than the command.
func pinTarget(x *config.Exception, command *facts.Command) bool {
	namesTarget := func(word string) bool { return command.Target != "" && strings.Contains(word, command.Target) }
	switch {
	case isPush(command):
		if namesRefs(command) {
			return len(command.Unknown) == 0
		}
		if !isPlainPush(command) || len(command.Push.Refs) > 1 {
			return false
		}
		x.Push = escapeGlob(strings.TrimPrefix(command.Push.Refs[0].Destination, branchPrefix))
	case command.TargetKind == "",
		slices.ContainsFunc(command.Argv[1:], namesTarget) && command.TargetKind != facts.ClusterTarget:
	case slices.Contains(command.Flags, "--context"), slices.Contains(command.Flags, "--kube-context"):
	case command.Target == "":
		return command.TargetKind != facts.ClusterTarget
	case command.TargetKind == facts.ClusterTarget:
		x.KubeContext = command.Target
	default:
		x.Target = command.Target
	}
	return true
}

// namesRefs reports whether a push sends the same refs whichever branch is checked out.
func namesRefs(command *facts.Command) bool {
	refspecs := command.Operands[min(2, len(command.Operands)):]
	isCurrent := func(refspec string) bool { return slices.Contains([]string{"HEAD", "+HEAD", "@", "+@"}, refspec) }
	namesAll := func(flag string) bool { return flag == "--tags" || flag == "--all" || flag == "--mirror" }
	return len(refspecs) > 0 && !slices.ContainsFunc(refspecs, isCurrent) ||
		slices.ContainsFunc(command.Flags, namesAll)
}

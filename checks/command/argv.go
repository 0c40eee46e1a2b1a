package command

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

// maxCommandLine is how many bytes of file names one start of a program gets.
func maxCommandLine() int {
	if runtime.GOOS == "windows" {
		return 6 << 10 // Many tools there are batch files, whose limit is 8 KiB.
	}
	return 96 << 10
}

// arguments names the matched files from dir, so that none reads as an option.
func arguments(pass *checks.Pass, dir string) []string {
	args := make([]string, len(pass.Files))
	for i, name := range pass.Files {
		args[i] = pass.Abs(name)
		if relative, err := filepath.Rel(dir, args[i]); err == nil {
			args[i] = relative
		}
		if strings.ContainsAny(args[i][:1], "-+@") {
			args[i] = "." + string(filepath.Separator) + args[i]
		}
	}
	return args
}

// commandLine puts as many files in place of {files} as the limit on a command
// line allows, and says how many. It is nil if there are none to put there.
func commandLine(run, files []string, limit int) (argv []string, taken int) {
	if !slices.Contains(run, filesArg) {
		return run, 0
	} else if len(files) == 0 {
		return nil, 0
	}
	size := len(files[0])
	for taken = 1; taken < len(files) && size+1+len(files[taken]) <= limit; taken++ {
		size += 1 + len(files[taken])
	}
	for _, arg := range run {
		if arg == filesArg {
			argv = append(argv, files[:taken]...)
		} else {
			argv = append(argv, arg)
		}
	}
	return argv, taken
}

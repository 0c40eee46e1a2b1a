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

// commandLines puts the files in place of {files}, in as few starts of the
// program as the limit on a command line allows.
func commandLines(run, files []string, limit int) (lines [][]string) {
	if !slices.Contains(run, filesArg) {
		return [][]string{run}
	}
	for len(files) > 0 {
		n, size := 1, len(files[0])
		for ; n < len(files) && size+1+len(files[n]) <= limit; n++ {
			size += 1 + len(files[n])
		}
		var argv []string
		for _, arg := range run {
			if arg == filesArg {
				argv = append(argv, files[:n]...)
			} else {
				argv = append(argv, arg)
			}
		}
		lines, files = append(lines, argv), files[n:]
	}
	return lines
}

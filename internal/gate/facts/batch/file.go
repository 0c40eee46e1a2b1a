package batch

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// maxVisits is how often a label is followed from jumps back to it, and how deeply
// a subroutine is followed into itself.
const maxVisits = 2

// file is one run of a batch file or of a subroutine in it.
type file struct {
	lines []*node
	// args holds %0, %1 and so on.
	args []string
	// waiting holds the state at each jump that has not been followed, by its label.
	waiting map[string]variables
	// ended is the state at the places where the run ends.
	ended variables
	// calls names the subroutines being followed.
	calls []string
}

// RunFile follows a batch file with arguments.
func (sh *Shell) RunFile(name, code string, args []string) {
	sh.runFrom(&file{lines: sh.parse(code), args: append([]string{name}, args...)}, 0)
}

func (f *file) indexOf(name string) int {
	return slices.IndexFunc(f.lines, func(line *node) bool { return line.kind == label && line.words[0] == name })
}

// runFrom follows the lines in order. A jump forward is taken up at its label, and
// one backward in a further round.
func (sh *Shell) runFrom(f *file, start int) {
	outer, before := sh.file, sh.snapshot()
	sh.file, f.waiting = f, map[string]variables{}
	visits := map[string]int{}
	for more := true; more && sh.session.Spend(len(f.lines)/16, 0); start = 0 {
		for _, line := range f.lines[start:] {
			if line.kind != label {
				sh.line(line)
			} else if name := line.words[0]; f.waiting[name] != nil && visits[name] < maxVisits {
				sh.now, f.waiting[name] = sh.merge(sh.now, f.waiting[name]), nil
				visits[name]++
			}
		}
		f.ended, sh.now, more = sh.merge(f.ended, sh.now), nil, false
		for name, state := range f.waiting {
			more = more || state != nil && visits[name] < maxVisits && f.indexOf(name) >= 0
		}
	}
	if sh.file, sh.now = outer, f.ended; sh.now == nil {
		sh.now = before
	}
}

// jump follows goto. An unknown label may be any.
func (sh *Shell) jump(name string) {
	f := sh.file
	if f == nil {
		return
	}
	name = strings.ToLower(strings.TrimPrefix(name, ":"))
	sh.session.Spend(len(f.lines)/16, 0)
	for _, line := range f.lines {
		if line.kind == label && (line.words[0] == name || !shell.Known(name)) {
			f.waiting[line.words[0]] = sh.merge(f.waiting[line.words[0]], sh.snapshot())
		}
	}
	if name == "eof" {
		f.ended = sh.merge(f.ended, sh.now)
	}
	sh.now = nil
}

// subroutine follows call :label.
func (sh *Shell) subroutine(words []string) {
	f, name := sh.file, strings.ToLower(strings.TrimPrefix(words[0], ":"))
	if f == nil || strings.Count(strings.Join(f.calls, "\n")+"\n", name+"\n") >= maxVisits {
		return
	}
	for i, line := range f.lines {
		if line.kind == label && (line.words[0] == name || !shell.Known(name)) {
			args := append([]string{f.args[0]}, words[1:]...)
			sh.runFrom(&file{lines: f.lines, args: args, calls: append(slices.Clip(f.calls), name)}, i)
		}
	}
}

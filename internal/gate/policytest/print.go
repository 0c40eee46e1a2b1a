package policytest

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
)

// Print writes the failures, the coverage and a summary. With all, it lists the
// other tests too.
func (r *Report) Print(w io.Writer, all bool) {
	for _, test := range r.Tests {
		if test.Outcome != Failed && !all {
			continue
		}
		fmt.Fprintln(w, text.Line(fmt.Sprintf("%s:%d: %s %s", test.File, test.Line, test.Name, test.Outcome)))
		for line := range strings.Lines(test.Output + test.Message) {
			fmt.Fprintln(w, "  "+text.Line(strings.TrimSuffix(line, "\n")))
		}
	}
	if r.Coverage != nil {
		r.printCoverage(w)
	}
	summary := fmt.Sprintf("%d passed, %d failed", r.Count(Passed), r.Count(Failed))
	switch skipped := r.Count(Skipped); {
	case len(r.Tests) == 0:
		summary = "no policy tests were found"
	case skipped > 0:
		summary += fmt.Sprintf(", %d skipped", skipped)
	}
	fmt.Fprintln(w, summary)
}

func (r *Report) printCoverage(w io.Writer) {
	for _, name := range slices.Sorted(maps.Keys(r.Coverage.Missed)) {
		var lines []string
		for _, line := range r.Coverage.Missed[name] {
			lines = append(lines, strconv.Itoa(line))
		}
		fmt.Fprintf(w, "%s: not covered: line %s\n", text.Line(name), strings.Join(slices.Compact(lines), ", "))
	}
	fmt.Fprintf(w, "coverage: %.1f%%\n", r.Coverage.Percent)
}

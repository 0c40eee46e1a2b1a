package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

type junitSuites struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
	Warnings string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Skipped *junitNote `xml:"skipped"`
	Error   *junitNote `xml:"error"`
	Failure *junitNote `xml:"failure"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit prints a suite for each check, with a case for each use that did
// not fail and a case for each file that has errors.
func writeJUnit(w io.Writer, result runner.Result) error {
	var names []string
	for _, check := range result.Checks {
		names = append(names, check.Check)
	}
	for _, finding := range result.Findings {
		names = append(names, finding.Check)
	}
	slices.Sort(names)
	all := junitSuites{Name: "gatepost"}
	for _, name := range slices.Compact(names) {
		suite := suiteOf(name, result)
		all.Suites = append(all.Suites, suite)
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
	}
	document, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	}
	return err
}

func suiteOf(name string, result runner.Result) junitSuite {
	suite := junitSuite{Name: name}
	suite.addFindings(result.Findings)
	hasErrors := suite.Failures > 0
	var milliseconds int64
	for _, check := range result.Checks {
		if check.Check != name {
			continue
		}
		milliseconds += check.DurationMS
		use, reason := junitCase{Name: text.Line(check.Title()), Class: name}, text.Terminal(check.Reason)
		switch {
		case check.Status == runner.CheckFailed && hasErrors:
			continue
		case check.Status == runner.CheckFailed:
			use.Failure = &junitNote{Message: "failed on a fault that another check reports", Type: name}
			suite.Failures++
		case check.Status == runner.CheckErrored:
			use.Error = &junitNote{Message: reason, Type: name}
			suite.Errors++
		case check.Reason != "":
			use.Skipped = &junitNote{Message: reason}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, use)
	}
	suite.Tests, suite.Time = len(suite.Cases), fmt.Sprintf("%.3f", float64(milliseconds)/1000)
	return suite
}

func (s *junitSuite) addFindings(findings []checks.Finding) {
	var files, warnings []string
	byFile := map[string][]string{}
	for _, finding := range findings {
		switch {
		case finding.Check != s.Name:
		case finding.Severity == checks.Warning:
			warnings = append(warnings, Options{}.line(finding))
		default:
			if byFile[finding.File] == nil {
				files = append(files, finding.File)
			}
			byFile[finding.File] = append(byFile[finding.File], Options{}.line(finding))
		}
	}
	for _, file := range files {
		first, _, _ := strings.Cut(byFile[file][0], "\n")
		s.Cases = append(s.Cases, junitCase{
			Name: text.Line(cmp.Or(file, s.Name)), Class: s.Name,
			Failure: &junitNote{Message: first, Type: s.Name, Text: strings.Join(byFile[file], "\n")},
		})
	}
	s.Failures, s.Warnings = len(files), strings.Join(warnings, "\n")
}

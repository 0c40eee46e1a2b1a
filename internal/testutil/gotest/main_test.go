package main

import (
	"strings"
	"testing"
)

func TestASkippedTestFailsOnlyWhenStrict(t *testing.T) {
	const events = `{"Action":"output","Package":"p","Test":"TestA","Output":"quiet\n"}
{"Action":"pass","Package":"p","Test":"TestA"}
{"Action":"output","Package":"p","Test":"TestB/script","Output":"no hugo\n"}
{"Action":"skip","Package":"p","Test":"TestB/script"}
{"Action":"output","Package":"p","Output":"ok p\n"}
{"Action":"skip","Package":"untested"}
`
	for _, strict := range []bool{false, true} {
		var out strings.Builder
		if err := report(&out, strings.NewReader(events), strict); (err != nil) != strict || out.String() != "no hugo\nok p\n" {
			t.Errorf("strict %v: error %v, output %q", strict, err, out.String())
		}
	}
}

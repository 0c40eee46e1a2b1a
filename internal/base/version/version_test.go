package version

import (
	"runtime/debug"
	"testing"
)

func TestOnlyATagIsAVersion(t *testing.T) {
	for stamped, want := range map[string]string{
		"v1.2.3": "1.2.3", "v1.2.3-rc.1": "1.2.3-rc.1", "(devel)": "dev", "v1.2.3+dirty": "dev",
		"v1.2.3-rc-1":                        "1.2.3-rc-1",
		"v0.0.0-20270102183221-5e42a9f00000": "dev", "v1.2.4-0.20270102183221-5e42a9f00000": "dev",
	} {
		own := debug.Module{Path: module, Version: stamped}
		outside := debug.BuildInfo{Main: debug.Module{Path: "example.com/mine", Version: "v9.0.0"}, Deps: []*debug.Module{&own}}
		if got, within := tagged(&debug.BuildInfo{Main: own}), tagged(&outside); got != want || within != want {
			t.Errorf("%s: got %s, and %s as a dependency; want %s", stamped, got, within, want)
		}
	}
}

func TestADevBuildNamesItsSource(t *testing.T) {
	for stamped, want := range map[string]string{
		"(devel)":                            "",
		"v1.2.3+dirty":                       "v1.2.3 with changes",
		"v0.0.0-20270102183221-5e42a9f00000": "commit 5e42a9f00000",
		"v1.2.4-0.20270102183221-5e42a9f00000+dirty": "commit 5e42a9f00000 with changes",
	} {
		if got := source(&debug.BuildInfo{Main: debug.Module{Path: module, Version: stamped}}); got != want {
			t.Errorf("%s: got %q, want %q", stamped, got, want)
		}
	}
}

package place_test

import (
	"testing"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

func locate(t *testing.T, layout place.Layout, want map[string]string) {
	t.Helper()
	layout.World = world.Fake{}
	m := place.New(layout)
	for written, wanted := range want {
		zone, name := m.Locate(m.Resolve(m.Root, m.ExpandHome(written)))
		if got := string(zone) + ":" + name; got != wanted {
			t.Errorf("%s on %s: got %s, want %s", written, layout.OS, got, wanted)
		}
	}
}

func TestLinux(t *testing.T) {
	locate(
		t,
		place.Layout{
			OS:    "linux",
			Root:  "/home/dev/site",
			Home:  "/home/dev",
			Temp:  []string{"/tmp"},
			Added: []string{"../lib", "~/.plans/*/notes"},
		},
		map[string]string{
			".":                  "project:.",
			"a//b/../c/":         "project:a/c",
			"../site-old":        "home:site-old",
			"/home/dev/SITE":     "home:SITE",
			`a\b`:                `project:a\b`,
			"../lib/a":           "added:a",
			"~/.plans/x/notes/a": "added:a",
			"~/.plans/x":         "home:.plans/x",
			"/tmp/../etc":        "system:/etc",
			"/tmpx":              "other:/tmpx",
			"/../..":             "system:/",
			"/home":              "system:/home",
			"/home/other":        "other:/home/other",
			"/dev/sda":           "device:/dev/sda",
		},
	)
}

func TestProjectInsideTemp(t *testing.T) {
	locate(t, place.Layout{OS: "linux", Root: "/tmp/x/home/site", Home: "/tmp/x/home", Temp: []string{"/tmp"}},
		map[string]string{"a": "project:a", "../a": "home:a", "/tmp/a": "temp:a"})
}

func TestHomeIsNeverInScope(t *testing.T) {
	for _, dir := range []string{"/home/dev", "/home", "/"} {
		locate(t, place.Layout{OS: "linux", Root: dir, Home: "/home/dev", Added: []string{dir}, Temp: []string{dir}},
			map[string]string{"/home/dev/.bashrc": "home:.bashrc", "/etc/x": "system:/etc/x"})
	}
}

func TestMacOS(t *testing.T) {
	locate(
		t,
		place.Layout{OS: "darwin", Root: "/Users/dev/site", Home: "/Users/dev", Temp: []string{"/private/var/folders/x/T"}},
		map[string]string{
			"/users/DEV/Site/A.md":       "project:A.md",
			"/USERS/dev/.ssh":            "home:.ssh",
			"/library/x":                 "system:/library/x",
			"/Users":                     "system:/Users",
			"/private/var/folders/x/T/a": "temp:a",
			"/private/etc":               "system:/private/etc",
			"/Volumes/usb":               "other:/Volumes/usb",
			"/dev/disk2":                 "device:/dev/disk2",
		},
	)
}

func TestWindows(t *testing.T) {
	locate(
		t,
		place.Layout{
			OS:   "windows",
			Root: `C:\Users\dev\site`,
			Home: `c:\Users\dev`,
			Temp: []string{`C:\Users\dev\AppData\Local\Temp`, "/tmp"},
		},
		map[string]string{
			`a\b`:                      "project:a/b",
			`..\x`:                     "home:x",
			`~\.ssh`:                   "home:.ssh",
			"/c/users/DEV/site/a":      "project:a",
			`\\?\C:\Users\dev\site\a`:  "project:a",
			"gatepost.yaml .":          "project:gatepost.yaml",
			".env::$DATA":              "project:.env",
			`~\AppData\Local\Temp\a`:   "temp:a",
			"/tmp/a":                   "temp:a",
			`\windows\x`:               "system:C:/windows/x",
			`C:\..`:                    "system:C:/",
			"/d":                       "system:D:/",
			`D:\Users\dev\site`:        "other:D:/Users/dev/site",
			`\\?\UNC\server\share`:     "other://server/share",
			`\\localhost\c$\Users\dev`: "home:.",
			"/mnt/c/Users/dev/site/a":  "project:a",
			`\\.\C:\Users\dev`:         "home:.",
			`c:\progra~1\a`:            "system:C:/Program Files/a",
			".env:copy":                "project:.env",
			`\\server\Windows`:         "other://server/Windows",
			"/cygdrive/d/a":            "other:D:/a",
			`\\server\share\a`:         "other://server/share/a",
			`\\.\PhysicalDrive0`:       "device://./PhysicalDrive0",
		},
	)
}

func TestHolds(t *testing.T) {
	m := place.New(place.Layout{OS: "linux", Root: "/p", Home: "/home/dev", World: world.Fake{}})
	for file, want := range map[string]bool{
		"/": true, "/home": true, "/home/dev": true, "/h*/d?v": true, "/home/de": false, "/home/dev/a": false,
		"/home/dev/*": false, "/**/dev": false,
	} {
		if got := m.Holds(file, m.Home); got != want {
			t.Errorf("Holds(%s) = %v", file, got)
		}
	}
}

package layout

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Pin is the version of Hugo that a site says it is built with.
type Pin struct {
	// Version has three numbers, such as "0.123.2".
	Version string
	// File is relative to the project.
	File string
	Line int
}

// SameRelease reports whether a version differs from the pinned one at most in its last number.
func (p Pin) SameRelease(version string) bool {
	return strings.HasPrefix(version+".", p.Version[:strings.LastIndex(p.Version, ".")+1])
}

// The releases of Hugo that began to refuse what earlier ones accept.
const (
	StrictYAML  = 152 // A key may be set only once.
	NoHTMLPages = 162
	NoTailwind  = 165
)

// IsBefore reports whether a version is pinned whose middle number is less than release.
func (p Pin) IsBefore(release int) bool {
	var pinned int
	_, err := fmt.Sscanf(p.Version, "0.%d", &pinned)
	return err == nil && pinned < release
}

// pinPattern matches the ways in which hosts, version managers, npm packages and workflows name a version.
const pinPattern = `(?im)^[^#\n]*?(?:\bHUGO[_-]VERSION["']?\s*[:=]|(?:^|["/:])hugo(?:[-_/]extended)?["']?[ \t]*[:= ])` +
	`[ \t]*["']?(?:[~^]|v|extended[_-])*(0\.\d{2,})(\.\d+)?`

// DeployFiles returns the files that may say how the site in dir is built for
// its readers, the most telling first. Only the workflows are known to exist.
func DeployFiles(project fs.FS, dir string) []string {
	var names []string
	for _, base := range []string{
		"netlify.toml", "vercel.json", ".hvm", ".tool-versions", "mise.toml", ".mise.toml", "package.json",
		".gitlab-ci.yml",
	} {
		names = append(names, slices.Compact([]string{path.Join(dir, base), base})...)
	}
	workflows, _ := fs.Glob(project, ".github/workflows/*.y*ml") // The pattern is valid.
	return append(names, workflows...)
}

// PinnedVersion returns the version that the site in dir pins, if it does.
func PinnedVersion(project fs.FS, dir string) (Pin, bool) {
	for _, name := range DeployFiles(project, dir) {
		content := readText(project, name)
		pattern := pinPattern
		switch {
		case path.Base(name) == ".hvm":
			pattern = `v?(0\.\d+)(\.\d+)?`
		case !bytes.Contains(bytes.ToLower(content), []byte("hugo")):
			continue
		}
		// On Netlify, the production context takes the place of the general settings.
		start := max(0, bytes.Index(content, []byte("[context.production")))
		for _, from := range []int{start, 0} {
			text := content[from:]
			if next := bytes.Index(text, []byte("\n[context.d")); from > 0 && next > 0 {
				text = text[:next]
			}
			if match := regexp.MustCompile(pattern).FindSubmatchIndex(text); match != nil {
				pin := Pin{string(text[match[2]:match[1]]), name,
					1 + bytes.Count(content[:from+match[2]], []byte("\n"))}
				if match[4] < 0 {
					pin.Version += ".0"
				}
				return pin, true
			}
		}
	}
	return Pin{}, false
}

// Flags are the options of the deployment's hugo command that change a result.
type Flags struct{ Minify, BuildDrafts, BuildFuture bool }

// DeployFlags returns the flags with which the site in dir is built for its readers.
func DeployFlags(project fs.FS, dir string) Flags {
	command := regexp.MustCompile(`\bhugo(?: +-.*)`)
	for _, name := range DeployFiles(project, dir) {
		content := readText(project, name)
		switch path.Base(name) {
		case "package.json", ".hvm":
			continue // Which script deploys is not known.
		case "netlify.toml":
			var netlify struct {
				Build   struct{ Command string }
				Context struct{ Production struct{ Command string } }
			}
			_ = toml.Unmarshal(content, &netlify) // What does not parse deploys nothing.
			if content = []byte(netlify.Context.Production.Command); len(content) == 0 {
				content = []byte(netlify.Build.Command)
			}
		}
		joined := strings.NewReplacer("\\\r\n", " ", "\\\n", " ", `"`, " ").Replace(string(content))
		if words := strings.Fields(command.FindString(joined)); len(words) > 0 {
			// A workflow may build a preview, so only a host's word counts for what is published.
			isHost := !strings.HasPrefix(name, ".github/")
			return Flags{
				Minify:      slices.Contains(words, "--minify"),
				BuildDrafts: isHost && hasFlag(words, "--buildDrafts", "D"),
				BuildFuture: isHost && hasFlag(words, "--buildFuture", "F"),
			}
		}
	}
	return Flags{}
}

// hasFlag reports whether a command has a flag, in its long form or among short ones such as -DF.
func hasFlag(words []string, long, short string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return word == long || strings.TrimRight(word, "DEF") == "-" && strings.Contains(word, short)
	})
}

// readText returns a file without its byte order mark. One that cannot be read is empty.
func readText(project fs.FS, name string) []byte {
	content, _ := fs.ReadFile(project, name)
	return bytes.TrimPrefix(content, []byte("\ufeff"))
}

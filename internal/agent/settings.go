package agent

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/jsonedit"
)

// ReadSetting returns a value from a client's JSON settings, or nil if the file
// lacks it or cannot be read.
func ReadSetting(path string, keys ...string) any {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	document, err := jsonedit.Parse(data)
	if err != nil {
		return nil
	}
	return document.Get(jsonedit.Keys(keys...))
}

// Rejected reports what in the file's content keeps its client from reading it.
func (f File) Rejected() (found []Problem) {
	data, _ := os.ReadFile(f.Path)
	document, err := jsonedit.Parse(data)
	if err != nil {
		return nil
	}
	for _, extension := range document.Extensions() {
		if slices.Contains(f.Rejects, extension) {
			found = append(found, Problem{
				Text: fmt.Sprintf("%s has %s, so none of its settings and hooks are read", f.Path, extension),
				Fix:  "save it as plain JSON",
			})
		}
	}
	return found
}

// AskAdministrator is the fix where only managed hooks may run.
const AskAdministrator = "have your administrator install what gatepost init --managed prints"

// OnlyManaged reports an administrator's setting that lets only managed hooks run.
func OnlyManaged(files ...string) []Problem {
	found := SwitchedOff([]string{"allowManagedHooksOnly"}, true, files...)
	for i := range found {
		found[i].Fix = AskAdministrator
	}
	return found
}

// SwitchedOff reports a setting whose value is off. The first of the files that
// has the setting decides.
func SwitchedOff(keys []string, off bool, files ...string) []Problem {
	for _, file := range files {
		value, set := ReadSetting(file, keys...).(bool)
		if set && value == off {
			return []Problem{{
				Text: fmt.Sprintf("%s is %t in %s, which switches hooks off", strings.Join(keys, "."), off, file),
				Fix:  "remove that setting",
			}}
		}
		if set {
			break
		}
	}
	return nil
}

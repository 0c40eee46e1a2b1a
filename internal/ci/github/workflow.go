package github

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/internal/base/version"
)

//go:embed workflow.yml
var workflow string

// Workflow returns a workflow that runs the Action on the project in dir,
// which is relative to the repository's root. It names the release that this
// program came from. Other builds leave OWNER for the person to fill in.
func Workflow(dir string) []byte {
	ref := "main"
	if version.Repository != "" {
		ref = "v" + version.Version
	}
	content := strings.Replace(workflow, "OWNER/gatepost@REF", cmp.Or(version.Repository, "OWNER/gatepost")+"@"+ref, 1)
	if dir != "." && dir != "" {
		content += fmt.Sprintf("        with:\n          working-directory: %q\n", dir)
	}
	return []byte(content)
}

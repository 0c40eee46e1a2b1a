// Package starter writes a project's first gatepost.yaml from what the project
// holds, and adds context entries to a configuration.
package starter

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/yamledit"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// SchemaFile is where, within the project, the configuration sends editors for its schema.
const SchemaFile = ".gatepost/schema.json"

//go:embed gatepost.yaml.tmpl
var source string

// contents is what the first configuration holds.
type contents struct {
	Schema string
	// Defaults are the rules that apply without an after_tool key, which replaces them.
	Defaults []config.Rule
	Commands []command
	// GuardTests asks for the check that tests are not weakened to make them pass.
	GuardTests, Terraform bool
}

// Config returns a configuration for the project at root, and sentences that say
// what it has checked.
func Config(root string, catalog []*checks.Check) (content []byte, notes []string) {
	folders := listFolders(os.DirFS(root))
	found := contents{
		Schema:    SchemaFile,
		Defaults:  runner.DefaultRules(&checks.Tree{Env: checks.Env{Root: root}}, catalog),
		Commands:  findCommands(folders),
		Terraform: folders[0].holds("*.tf"),
	}
	found.GuardTests = slices.ContainsFunc(found.Commands, func(c command) bool { return c.kind == test }) &&
		slices.ContainsFunc(catalog, func(check *checks.Check) bool { return check.Name == "tests.intact" })
	var text strings.Builder
	functions := template.FuncMap{"quote": strconv.Quote, "flow": yamledit.Flow}
	if err := template.Must(template.New("").Funcs(functions).Parse(source)).Execute(&text, found); err != nil {
		panic(err) // The template is fixed and writes to memory.
	}
	return []byte(text.String()), found.notes()
}

func (c contents) notes() (notes []string) {
	var afterEdit, atStop, missing []string
	for _, rule := range c.Defaults {
		for _, use := range rule.Checks {
			if rule.When == config.Stop {
				atStop = append(atStop, use.Check.Name)
			} else {
				afterEdit = append(afterEdit, use.Check.Name)
			}
		}
	}
	if c.GuardTests {
		afterEdit = append(afterEdit, "tests.intact")
	}
	for _, command := range c.Commands {
		atStop = append(atStop, command.Options.Name)
		if _, err := exec.LookPath(command.Options.Run[0]); err != nil {
			missing = append(missing, command.Options.Run[0])
		}
	}
	if c.Terraform {
		atStop = append(atStop, "terraform.plan")
	}
	note := func(format string, names []string) {
		if slices.Sort(names); names != nil {
			notes = append(notes, fmt.Sprintf(format, strings.Join(slices.Compact(names), ", ")))
		}
	}
	note("after each edit, files are checked with %s", afterEdit)
	note("when the agent stops, files are checked with %s", atStop)
	note("not on PATH, so the checks that need them cannot pass yet: %s", missing)
	if len(c.Commands) > 0 {
		notes = append(notes, "run `gatepost check` once, as faults that these programs find today may fail every "+
			"change; mend them, or accept them with `gatepost check --update-baseline`")
	}
	if notes == nil {
		return []string{"found nothing to check files with, so only tool calls are gated"}
	}
	return notes
}

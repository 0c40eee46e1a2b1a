package install

import (
	"bytes"
	_ "embed"
	"path"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/base/version"
)

//go:embed cloud-install.sh
var cloudScript []byte

// addCloudSetup plans the script that installs gatepost for agents in the cloud,
// which run the shared hooks on a new machine, and what has each of them run it.
func (p *Plan) addCloudSetup(chosen []*agent.Client) error {
	inCloud := slices.DeleteFunc(slices.Clone(chosen), func(client *agent.Client) bool { return !client.Setup.InCloud })
	if p.target.Scope != agent.Shared || len(inCloud) == 0 {
		return nil
	}
	script := filepath.Join(p.target.Root, agent.CloudScript)
	release := "https://github.com/OWNER/gatepost/releases/latest/download"
	if version.Repository != "" {
		release = "https://github.com/" + version.Repository + "/releases/download/v" + version.Version
	} else if !fspath.Exists(script) {
		p.step("for agents in the cloud, replace OWNER in %s with the account that hosts gatepost", p.Display(script))
	}
	if version.Repository != "" || !fspath.Exists(script) {
		content := bytes.Replace(cloudScript, []byte(":-RELEASE"), []byte(":-"+release), 1)
		if err := p.putFile(script, content, agent.Shared, "installs gatepost for agents in the cloud"); err != nil {
			return err
		}
	}
	dir, _ := fspath.Relative(p.repo.top, p.target.Root)
	command := "sh " + text.ShellQuote(path.Join(dir, agent.CloudScript))
	for _, client := range inCloud {
		if client.Setup.CloudFile == nil {
			continue
		}
		name, content := client.Setup.CloudFile(command)
		file := filepath.Join(p.repo.top, name)
		if current, _ := readFile(file); current == nil {
			if err := p.putFile(file, content, agent.Shared, "runs that script"); err != nil {
				return err
			}
		} else if !bytes.Contains(current, []byte("gatepost")) {
			p.step("%s: for its cloud agent, add a step to %s that runs: %s", client.Title, p.Display(file), command)
		}
	}
	return nil
}

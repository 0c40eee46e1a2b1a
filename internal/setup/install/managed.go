package install

import (
	"github.com/gatepost/gatepost/internal/agent"
)

// Managed returns the file with which an administrator installs a client's hooks
// for everyone on a machine. It is not ok if the client has no such file.
func Managed(client *agent.Client, target agent.Target) (path string, content []byte, ok bool) {
	target = inScope(target, agent.Managed)
	files := client.Files(target)
	if files == nil {
		return "", nil, false
	}
	content, err := hooksIn(files[0], client, target).addTo(nil)
	return files[0].Path, content, err == nil
}

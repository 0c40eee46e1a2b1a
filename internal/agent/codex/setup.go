package codex

import (
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
	"github.com/gatepost/gatepost/internal/event"
)

const trustStep = "start codex in this folder, trust the folder, and accept the hooks when it asks (or under /hooks)"

var setup = &agent.Setup{
	Program:     "codex",
	Folder:      ".codex",
	Tested:      []string{"0.177.4"},
	ManagedFile: managedFile,
	Files:       files,
	Step:        trustStep,
	Problems:    problems,
	Canary:      commandhook.Canary,
}

func managedFile(target agent.Target) string {
	return target.SystemPath("/etc/codex/hooks.json", "/etc/codex/hooks.json", "$ProgramData/OpenAI/Codex/hooks.json")
}

// maxSessionEnd is the longest timeout that Codex takes for that event.
const maxSessionEnd = 3 * time.Second

func files(client *agent.Client, target agent.Target) []agent.File {
	format := commandhook.Format{
		Item:    item,
		Rejects: []jsonedit.Extension{jsonedit.ByteOrderMark, jsonedit.Comments, jsonedit.LooseSyntax},
	}
	path := target.Path(".codex/hooks.json", filepath.Join(target.UserDir("CODEX_HOME", ".codex"), "hooks.json"))
	return []agent.File{format.File(client, target, path)}
}

func item(handler commandhook.Handler) agent.Object {
	if handler.Kind == event.SessionStop {
		handler.Timeout = maxSessionEnd
	}
	return commandhook.Group(handler)
}

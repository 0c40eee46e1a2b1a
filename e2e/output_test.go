//go:build e2e && linux

//nolint:thelper // The functions that each runs are tests, not helpers.
package e2e

import (
	"strings"
	"testing"
)

// token is made up, and is in two parts so that no scanner takes this file for a leak.
const token = "ghp_" + "Zq8vN3kLw0Rt7YbXc2Hd9sFj4MpA6eUg1KoT"

func TestCredentialsInOutputReachNoModel(t *testing.T) {
	each(t, allClients, func(t *testing.T, c client) {
		testMasking(t, c, "--agent", c.name)
	})
	t.Run("copilot with claude's hooks", func(t *testing.T) { testMasking(t, copilot, "--agent", "claude", "--shared") })
}

func testMasking(t *testing.T, c client, initArgs ...string) {
	t.Helper()
	m := newMachine(t)
	// The gate cannot know what this command prints.
	m.write("reversed.txt", "Greengage "+token+" follows\n")
	m.write("reversed.txt", m.run("rev", "reversed.txt"))
	model := newModel(t, c.shell("rev reversed.txt"))
	m.run(setUp(m, c, model, initArgs...)...)
	expect(t, model, 1, "the masked output", "Greengage [redacted] follows")
	expect(t, model, 1, "the note", "do not write that placeholder")
	expect(t, model, -1, "the credential", strings.TrimPrefix(token, "ghp_"))
}

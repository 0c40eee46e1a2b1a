// Package diffclean reports conflict markers and credentials. It reads whole
// files; the runner's baseline tells what a change added from what was there.
package diffclean

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
)

//go:embed doc.md
var doc string

// Check is the diff.clean check.
var Check = &checks.Check{
	Name:     "diff.clean",
	Doc:      doc,
	Defaults: func(*checks.Tree) []checks.Rule { return []checks.Rule{{Match: []string{"**"}}} },
	Run:      run,
}

// sniffBytes is how far into a file git, too, looks for a sign that it is binary.
const sniffBytes = 8000

func run(ctx context.Context, pass *checks.Pass) error {
	for _, name := range pass.Files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if extension := strings.ToLower(path.Ext(name)); extension == ".p12" || extension == ".pfx" {
			reportKeyStore(pass, name)
		}
		if pass.Overlay == nil && isBinary(pass.Abs(name)) {
			pass.Examined(name)
			continue
		}
		content, err := pass.ReadFile(name)
		if err != nil {
			pass.Incomplete(err.Error())
			continue
		}
		pass.Examined(name)
		file := page.New(name, text.UTF8(content))
		reportConflicts(pass, file)
		reportCredentials(pass, file)
	}
	return nil
}

// isBinary looks only at the start of a file, so that images and videos are never loaded.
func isBinary(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, sniffBytes)) // Reading it whole will report any error.
	return bytes.IndexByte(text.UTF8(head), 0) >= 0
}

func reportCredentials(pass *checks.Pass, file *page.Page) {
	for _, match := range secret.FindIn(file.Name, string(file.Source)) {
		pos := file.Pos(match.Start)
		finding := checks.Finding{
			File: file.Name, Line: pos.Line, Column: pos.Column, Rule: "credential",
			Message: fmt.Sprintf("a credential is written here (%s)", match.Kind),
			Help:    "remove it and read it from the environment; revoke it if it was ever shared",
			Key:     digest(file.Source[match.Start:match.End]),
		}
		if match.Doubtful {
			finding.Severity, finding.Message = checks.Warning, fmt.Sprintf("this may be a credential (%s)", match.Kind)
			finding.Help = "unless it is public or made up, " + finding.Help
		}
		pass.Report(finding)
	}
}

// reportKeyStore only warns, since such a file may hold certificates and no key.
func reportKeyStore(pass *checks.Pass, name string) {
	pass.Report(checks.Finding{
		File: name, Rule: "credential", Severity: checks.Warning,
		Message: "a PKCS #12 file usually holds a private key", Help: "keep it out of the repository",
	})
}

// digest identifies text whatever its line endings and indentation.
func digest(text []byte) string {
	return checks.Hash(bytes.Join(bytes.Fields(text), nil))
}

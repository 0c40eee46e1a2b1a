// Package diffclean reports conflict markers and credentials. It reads whole
// files; the runner's baseline tells what a change added from what was there.
package diffclean

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/secret"
)

//go:embed doc.md
var doc string

// Check is the diff.clean check.
var Check = &checks.Check{Name: "diff.clean", Doc: doc, Run: run}

// sniffBytes is how far into a file git, too, looks for a sign that it is binary.
const sniffBytes = 8000

func run(ctx context.Context, pass *checks.Pass) error {
	for _, name := range pass.Files {
		if err := ctx.Err(); err != nil {
			return err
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
		file := page.New(name, decode(content))
		reportConflicts(pass, file)
		reportCredentials(pass, file)
	}
	return nil
}

// decode reads the UTF-16 that Windows tools write, and leaves other text alone.
func decode(content []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // Bad input is replaced, not refused.
	return decoded
}

// isBinary looks only at the start of a file, so that images and videos are never loaded.
func isBinary(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, sniffBytes)) // Reading it whole will report any error.
	return bytes.IndexByte(decode(head), 0) >= 0
}

func reportCredentials(pass *checks.Pass, file *page.Page) {
	for _, match := range secret.Find(string(file.Source)) {
		pos := file.Pos(match.Start)
		pass.Report(checks.Finding{
			File: file.Name, Line: pos.Line, Column: pos.Column, Rule: "credential",
			Message: fmt.Sprintf("a credential is written here (%s)", match.Kind),
			Help:    "remove it and read it from the environment; revoke it if it was ever shared",
			Key:     digest(file.Source[match.Start:match.End]),
		})
	}
}

// digest identifies text whatever its line endings and indentation.
func digest(text []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.Join(bytes.Fields(text), nil)))
}

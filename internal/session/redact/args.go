package redact

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
)

// maxContentBytes is how much of a file's new content the terminal shows.
const maxContentBytes = 8 << 10

// Args copies a tool's arguments as the place may hold them.
func Args(args map[string]any, place Place) map[string]any {
	return fields{place: place}.object(args)
}

// fields copies JSON values. The names in an object tell what its values are.
type fields struct {
	place Place
	// namesFile and namesSecretFile hold below an object that has a path, and
	// namesSecret in one such as {key: API_KEY, value: …}.
	namesFile, namesSecretFile, namesSecret bool
	// inFiles holds in an object such as files: {a.md: …}.
	inFiles bool
}

func (f fields) object(object map[string]any) map[string]any {
	for name, value := range object {
		value, _ := value.(string)
		switch name = plainName(name); {
		case strings.HasSuffix(name, "path") || slices.Contains([]string{"file", "filename", "destination"}, name):
			f.namesFile, f.namesSecretFile = true, f.namesSecretFile || secret.IsFile(value)
		case name == "key" || strings.HasSuffix(name, "name"):
			f.namesSecret = f.namesSecret || secret.IsName(value)
			f.namesFile = f.namesFile || isFileName(value)
		}
	}
	copied := make(map[string]any, len(object))
	for name, value := range object {
		copied[secret.Scrub(name)] = f.value(name, value)
	}
	return copied
}

func (f fields) value(name string, value any) any {
	switch value := value.(type) {
	case string:
		return f.text(name, value)
	case map[string]any:
		f.inFiles = strings.HasSuffix(plainName(name), "files")
		return f.object(value)
	case []any:
		copied := make([]any, len(value))
		for i, inner := range value {
			copied[i] = f.value(name, inner)
		}
		return copied
	}
	return value
}

func (f fields) text(name, value string) string {
	plain := plainName(name)
	switch {
	case value == "":
		return ""
	case plain == "command" || plain == "cmd" || plain == "script":
		return Command(value, f.place)
	case secret.IsName(name) && !strings.HasPrefix(value, "$"), f.namesSecret && strings.HasSuffix(plain, "value"):
		return secret.Mask
	case !f.isContent(plain, value):
		return secret.Scrub(value)
	case f.namesSecretFile:
		return secret.Mask
	case f.place > Terminal:
		return "(shown by gatepost approve)"
	case len(value) > maxContentBytes:
		start := text.Clip(secret.Scrub(value[:min(len(value), 4*maxContentBytes)]), maxContentBytes)
		return fmt.Sprintf("%s\n(the start of %d bytes)", start, len(value))
	}
	return secret.Scrub(value)
}

// isContent reports whether a field may hold a file, by its name or its size.
func (f fields) isContent(name, value string) bool {
	const maxLine = 300
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	switch {
	case f.inFiles && isFileName(name):
		return true
	case has("sql", "query", "statement", "url", "path"):
		return false
	case has("content", "filetext", "newstr", "oldstr", "newtext", "oldtext", "patch", "diff", "blob", "markdown"):
		return !has("type")
	case f.namesFile && has("text", "body", "data", "source", "code", "line", "value", "replace"):
		return true
	}
	return len(value) > maxLine || strings.Contains(strings.TrimSpace(value), "\n")
}

func isFileName(s string) bool { return len(path.Ext(s)) > 1 && !strings.ContainsAny(s, " \n") }

// plainName spells file_text and fileText alike.
func plainName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

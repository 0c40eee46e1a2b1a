package policyfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"sigs.k8s.io/yaml"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/parser"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// file is a matched file and the inputs that it gives.
type file struct {
	name, format, text string
	documents          []document
	// broken says that it does not parse, and isList that its documents came as a list or a stream.
	broken, isList bool
	// isRead says that it needs no parser of the second program.
	isRead bool
}

// document is one input of the policies.
type document struct {
	value any
	// span is its part of the file's text.
	span page.Span
}

func formats() []string {
	return strings.Fields("cyclonedx dockerfile dotenv edn hcl1 hcl2 ignore ini json jsonc markdown nginx " +
		"properties spdx toml vcl xml yaml")
}

// formatOf follows conftest in telling a format from a name. It returns "" for none.
func formatOf(name string) string {
	base := strings.ToLower(path.Base(name))
	extension := strings.TrimPrefix(path.Ext(base), ".")
	switch {
	case page.IsMarkdown(name):
		return "markdown"
	case extension == "gitignore", extension == "dockerignore":
		return "ignore"
	case base == "dockerfile", base == "containerfile", strings.HasPrefix(base, "dockerfile."):
		return "dockerfile"
	case extension == "yml":
		return "yaml"
	case extension == "hcl", extension == "tf", extension == "tofu", extension == "tfvars":
		return "hcl2"
	case slices.Contains(formats(), extension):
		return extension
	case extension == "env", strings.HasPrefix(base, ".env."):
		return "dotenv"
	case base == "nginx.conf":
		return "nginx"
	}
	return ""
}

// readFiles parses the matched files that have a format, and reports those that
// do not parse. The commonest formats are read here, and the rest by gatepost-hugo.
func readFiles(ctx context.Context, pass *checks.Pass, format string) ([]*file, error) {
	var files []*file
	for _, name := range pass.Files {
		if known := cmp.Or(format, formatOf(name)); known != "" {
			files = append(files, &file{name: name, format: known})
		}
	}
	errs := make([]error, len(files))
	parallel.For(len(files), func(i int) {
		var content []byte
		if content, errs[i] = pass.ReadFile(files[i].name); errs[i] == nil && ctx.Err() == nil {
			if files[i].text = string(text.UTF8(content)); !strings.Contains(files[i].text, "\n") {
				files[i].text = strings.ReplaceAll(files[i].text, "\r", "\n") // Lines that end in CR alone.
			}
			files[i].isRead = files[i].read(pass)
		}
	})
	if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.isRead })
	request := make([]wire.File, len(others))
	for i, f := range others {
		request[i] = wire.File{Name: f.name, Format: f.format, Content: []byte(f.text)}
	}
	results, err := parser.Parse(ctx, request)
	parallel.For(len(results), func(i int) {
		if results[i].Fault != "" {
			others[i].refuse(pass, results[i].Line, results[i].Fault)
		} else {
			others[i].decode(pass, results[i].Value)
		}
	})
	return files, err
}

// read parses the file, and reports whether this program could.
func (f *file) read(pass *checks.Pass) bool {
	switch f.format {
	case "json":
		f.decode(pass, []byte(f.text))
	case "yaml":
		f.readYAML(pass)
	case "markdown":
		f.readMarkdown(pass)
	case "toml":
		return f.readTOML(pass)
	default:
		return false
	}
	return true
}

var dateOrTime = lazy.Regexp(`[=\[,]\s*(\d{4}-\d\d-|\d\d:\d\d)|(?m)^\s*(\d{4}-\d\d-|\d\d:\d\d)`)

// readTOML leaves faults and dates to conftest's parser, which spells them differently.
func (f *file) readTOML(pass *checks.Pass) bool {
	const maxBytes = 64 << 10 // The time that this parser takes grows with the square of the keys.
	var value map[string]any
	if len(f.text) > maxBytes || dateOrTime.Get().MatchString(f.text) || toml.Unmarshal([]byte(f.text), &value) != nil {
		return false
	}
	encoded, err := json.Marshal(value)
	if err != nil || value == nil {
		return false
	}
	f.decode(pass, encoded)
	return true
}

func (f *file) refuse(pass *checks.Pass, line int, reason string) {
	f.documents, f.broken = nil, true
	pass.Report(checks.Finding{
		File: f.name, Line: min(line, f.lineAt(len(strings.TrimRight(f.text, "\r\n")))), Rule: "syntax",
		Message: fmt.Sprintf("the file cannot be read as %s: %.200s", f.format, reason),
		Help:    "correct it, so that the policies can judge it", Unread: true,
	})
}

func (f *file) lineAt(offset int) int { return 1 + strings.Count(f.text[:offset], "\n") }

func (f *file) decode(pass *checks.Pass, encoded []byte) {
	var value any
	if err := json.Unmarshal(encoded, &value); err != nil {
		line := 0
		if syntax, located := errors.AsType[*json.SyntaxError](err); located {
			line = f.lineAt(min(max(int(syntax.Offset)-1, 0), len(f.text)))
		}
		f.refuse(pass, line, err.Error())
		return
	}
	f.setWhole(value)
}

// setWhole takes a file's only value. As in conftest, each item of a list at the
// top is an input of its own.
func (f *file) setWhole(value any) {
	var items []any
	if items, f.isList = value.([]any); !f.isList {
		items = []any{value}
	}
	f.documents = make([]document, len(items))
	for i, item := range items {
		f.documents[i] = document{item, page.Span{End: len(f.text)}}
	}
}

var yamlLine = lazy.Regexp(`^.*?yaml: (?:line (\d+): )?`)

// readYAML decodes as conftest does, but also finds the documents after a
// marker with a comment, and leaves out the empty ones.
func (f *file) readYAML(pass *checks.Pass) {
	for _, span := range splitYAML(f.text) {
		var value any
		if err := yaml.Unmarshal([]byte(f.text[span.Start:span.End]), &value); err != nil {
			line, reason := 1, err.Error()
			if match := yamlLine.Get().FindStringSubmatch(reason); match != nil {
				number, _ := strconv.Atoi(match[1]) // The first line is not named.
				line, reason = max(number, 1), reason[len(match[0]):]
			}
			f.refuse(pass, f.lineAt(span.Start)+line-1, reason)
			return
		}
		if value != nil {
			f.documents = append(f.documents, document{value, span})
		}
	}
	switch len(f.documents) {
	case 0:
		f.setWhole(nil)
	case 1:
		f.setWhole(f.documents[0].value)
	default:
		f.isList = true
	}
}

// splitYAML returns the documents of a stream. YAML forbids a line that starts
// with a marker within any value, so no parser is needed to find them.
func splitYAML(text string) []page.Span {
	var spans []page.Span
	start, at, inDirectives := 0, 0, false
	for line := range strings.Lines(text) {
		word, _, _ := strings.Cut(strings.TrimRight(line, "\r\n\t"), " ")
		switch {
		case word == "---" && !inDirectives, strings.HasPrefix(word, "---\t"):
			spans, start = append(spans, page.Span{Start: start, End: at}), at
		case word == "...":
			spans, start = append(spans, page.Span{Start: start, End: at}), at+len(line)
		}
		if word != "" && word[0] != '#' {
			inDirectives = word == "%YAML" || word == "%TAG"
		}
		at += len(line)
	}
	return append(spans, page.Span{Start: start, End: len(text)})
}

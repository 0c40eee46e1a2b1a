// Package record writes the Markdown record of a run into a vault. An update
// replaces only the lines and front matter fields that gatepost wrote, and
// keeps whatever a person added, in the section where they put it.
package record

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/text"

	"go.yaml.in/yaml/v3"
)

// Document is the derived content of a record.
type Document struct {
	Fields []Field
	// Sections start with the title. Their text is Markdown, already escaped.
	Sections []Section
}

// Field is one value of the front matter.
type Field struct{ Name, Value string }

// Section is a heading line with the lines below it.
type Section struct {
	Heading string
	Lines   []string
}

// fingerprints returns the hashes of the document's lines.
func (d Document) fingerprints() []string {
	var all []string
	for _, section := range d.Sections {
		for _, line := range section.Lines {
			all = append(all, fingerprint(line))
		}
	}
	return all
}

// fingerprint ignores the white space that editors change.
func fingerprint(line string) string {
	return checksum.Short(strings.TrimSpace(line), 12)
}

// merge renders the document around what a person added to the old record.
// Own holds the fingerprints of the lines that gatepost wrote. It also reports
// whether there is anything of a person's.
func (d Document) merge(old string, own []string) (merged string, annotated bool, err error) {
	old = string(text.UTF8([]byte(old)))
	fields, body := splitFrontMatter(strings.ReplaceAll(old, "\r\n", "\n"))
	for _, field := range d.Fields {
		setField(fields, field)
	}
	annotated = len(fields.Content) > 2*len(d.Fields)

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	out.WriteString("---\n")
	if err := encoder.Encode(fields); err != nil {
		return "", false, err
	}
	annotated = annotated || bytes.Contains(out.Bytes(), []byte("# "))
	out.WriteString("---\n")
	added := d.additions(body, own)
	for i, section := range d.Sections {
		for _, block := range []string{section.Heading, strings.Join(section.Lines, "\n"), added[i]} {
			if block != "" {
				out.WriteString("\n" + block + "\n")
			}
		}
		annotated = annotated || added[i] != ""
	}
	return out.String(), annotated, nil
}

// additions returns, for each section, the lines of body that are a person's.
func (d Document) additions(body string, own []string) []string {
	ours := tally(own)
	added, seen := make([]strings.Builder, len(d.Sections)), make([]bool, len(d.Sections))
	current := 0
	for line := range strings.Lines(body) {
		bare := strings.TrimSpace(line)
		i := slices.IndexFunc(d.Sections, func(s Section) bool { return s.Heading == bare })
		switch hash := fingerprint(line); {
		case i >= 0 && !seen[i]:
			current, seen[i] = i, true
		case ours[hash] > 0:
			ours[hash]--
		default:
			added[current].WriteString(line)
		}
	}
	blocks := make([]string, len(added))
	for i := range added {
		if strings.TrimSpace(added[i].String()) != "" {
			blocks[i] = strings.Trim(added[i].String(), "\n")
		}
	}
	return blocks
}

// splitFrontMatter returns the fields and the rest. Front matter that is not a
// YAML mapping is left in the rest, so that it is not lost.
func splitFrontMatter(content string) (fields *yaml.Node, body string) {
	if rest, opened := strings.CutPrefix(content, "---\n"); opened {
		front, body, closed := strings.Cut(rest, "\n---\n")
		var document yaml.Node
		if closed && yaml.Unmarshal([]byte(front+"\n"), &document) == nil && len(document.Content) == 1 &&
			document.Content[0].Kind == yaml.MappingNode {
			fields = document.Content[0]
			fields.HeadComment += document.HeadComment
			fields.FootComment += document.FootComment
			return fields, body
		}
	}
	return &yaml.Node{Kind: yaml.MappingNode}, content
}

func setField(fields *yaml.Node, field Field) {
	value := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: field.Value}
	for i := 0; i+1 < len(fields.Content); i += 2 {
		if fields.Content[i].Value == field.Name {
			value.LineComment = fields.Content[i+1].LineComment
			fields.Content[i+1] = value
			return
		}
	}
	fields.Content = append(fields.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: field.Name}, value)
}

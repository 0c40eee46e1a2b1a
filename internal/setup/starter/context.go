package starter

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// AddContext returns the configuration with those entries that it lacks after
// the ones that it has. Comments and line endings are kept.
func AddContext(content []byte, entries []config.Context, catalog []*checks.Check) ([]byte, error) {
	current, err := config.Parse(project.ConfigFile, content, catalog)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry config.Context) bool {
		return slices.ContainsFunc(current.Context, func(had config.Context) bool { return reflect.DeepEqual(had, entry) })
	})
	if len(entries) == 0 {
		return content, nil
	}
	extended, err := extend(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), entries)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(content, []byte("\r\n")) {
		extended = bytes.ReplaceAll(extended, []byte("\n"), []byte("\r\n"))
	}
	_, err = config.Parse(project.ConfigFile, extended, catalog)
	return extended, err
}

// extend appends text where it can, as writing the tree again changes its layout.
func extend(content []byte, entries []config.Context) ([]byte, error) {
	var document, added yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return nil, err
	}
	if err := added.Encode(entries); err != nil {
		return nil, err
	}
	list := contextOf(&document)
	if list == nil {
		section, err := encode(map[string]*yaml.Node{"context": &added})
		if len(content) > 0 {
			content = slices.Concat(bytes.TrimRight(content, "\n"), []byte("\n\n"))
		}
		return slices.Concat(content, []byte("# Added to what the agent reads, in this order.\n"), section), err
	}
	if had := *list; had.Kind == yaml.SequenceNode {
		added.Content = slices.Concat(had.Content, added.Content)
	} else if had.Tag != "!!null" {
		added.Content = slices.Insert(added.Content, 0, &had)
	}
	added.HeadComment = strings.TrimSpace(list.HeadComment + "\n" + list.LineComment)
	added.FootComment = list.FootComment
	*list = added
	return encode(&document)
}

func contextOf(document *yaml.Node) *yaml.Node {
	for _, top := range document.Content {
		for pair := range slices.Chunk(top.Content, 2) {
			if pair[0].Value == "context" {
				return pair[1]
			}
		}
	}
	return nil
}

func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

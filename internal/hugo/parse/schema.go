package parse

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// schemaLoader serves the schemas of a request under project:///NAME, or under their $id.
type schemaLoader struct {
	request wire.Validation
	// missing is a file of the project that was asked for in vain.
	missing string
}

const projectURL = "project:///"

// Load implements [jsonschema.URLLoader].
func (l *schemaLoader) Load(address string) (any, error) {
	escaped, inProject := strings.CutPrefix(l.local(address), projectURL)
	name, err := url.PathUnescape(escaped)
	if !inProject || err != nil {
		return nil, errors.New("schemas are never fetched; copy it into the project and refer to it by its path")
	}
	content, sent := l.request.Files[name]
	if !sent {
		l.missing = name
		return nil, errors.New("missing")
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(content))
}

// local finds a file beside the main schema, for a relative $ref that the
// schema's $id has turned into a web address.
func (l *schemaLoader) local(address string) string {
	var main struct {
		ID string `json:"$id"`
	}
	_ = json.Unmarshal(l.request.Files[l.request.Schema], &main) // A schema need not have an id.
	folder := func(name string) string { return name[:strings.LastIndex(name, "/")+1] }
	if rest, beside := strings.CutPrefix(address, folder(main.ID)); beside && strings.Contains(main.ID, "://") {
		return projectURL + folder(l.request.Schema) + rest
	}
	return address
}

func validate(request wire.Validation) (wire.Validated, error) {
	loader := &schemaLoader{request: request}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loader)
	compiler.AssertFormat()
	schema, err := compiler.Compile(projectURL + (&url.URL{Path: request.Schema}).EscapedPath())
	if loader.missing != "" {
		return wire.Validated{Missing: loader.missing}, nil
	} else if err != nil {
		return wire.Validated{}, errors.New(strings.Join(strings.Fields(strings.ReplaceAll(err.Error(), projectURL,
			"")), " "))
	}
	validated := wire.Validated{Violations: make([][]wire.Violation, len(request.Documents))}
	for i, document := range request.Documents {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
		if err != nil {
			return wire.Validated{}, err
		}
		if failure, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); failed {
			validated.Violations[i] = violations(failure)
		}
	}
	return validated, nil
}

// violations flattens a tree of failures to those that an author can act on.
func violations(failure *jsonschema.ValidationError) []wire.Violation {
	var found []wire.Violation
	keyword := strings.Join(failure.ErrorKind.KeywordPath(), "/")
	add := func(message string, below ...string) {
		path := slices.Concat(failure.InstanceLocation, below)
		found = append(found, wire.Violation{Path: path, Keyword: keyword, Message: message})
	}
	switch broken := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			found = append(found, violations(cause)...)
		}
	case *kind.Required:
		for _, name := range broken.Missing {
			add("is required, but missing", name)
		}
	case *kind.AdditionalProperties:
		for _, name := range broken.Properties {
			add("is not a field that the schema allows", name)
		}
	case *kind.AnyOf, *kind.OneOf:
		var reasons []string
		for _, cause := range failure.Causes {
			for _, v := range violations(cause) {
				below := strings.Join(v.Path[min(len(v.Path), len(failure.InstanceLocation)):], ".")
				reasons = append(reasons, strings.TrimSpace(below+" "+v.Message))
			}
		}
		if len(reasons) == 0 {
			add("fits more than one of the schema's forms")
		} else {
			add("fits none of the schema's forms: " + strings.Join(reasons, "; "))
		}
	default:
		add(describe(broken))
	}
	return found
}

func describe(broken jsonschema.ErrorKind) string {
	show := func(value any) string {
		text, _ := json.Marshal(value) // It came from JSON.
		return fmt.Sprintf("%.300s", text)
	}
	switch broken := broken.(type) {
	case *kind.Enum:
		return fmt.Sprintf("is %s, which is not one of %s", show(broken.Got), show(broken.Want))
	case *kind.Const:
		return fmt.Sprintf("is %s, not %s", show(broken.Got), show(broken.Want))
	case *kind.Type:
		return fmt.Sprintf("has the type %s, not %s", broken.Got, strings.Join(broken.Want, " or "))
	case *kind.MaxLength:
		return fmt.Sprintf("has %d characters, more than %d", broken.Got, broken.Want)
	case *kind.MinLength:
		return fmt.Sprintf("has %d characters, fewer than %d", broken.Got, broken.Want)
	case *kind.MaxItems:
		return fmt.Sprintf("has %d items, more than %d", broken.Got, broken.Want)
	case *kind.MinItems:
		return fmt.Sprintf("has %d items, fewer than %d", broken.Got, broken.Want)
	case *kind.Pattern:
		return fmt.Sprintf("is %s, which does not match %s", show(broken.Got), broken.Want)
	case *kind.Format:
		return fmt.Sprintf("is %s, which does not have the format %s", show(broken.Got), broken.Want)
	case *kind.FalseSchema:
		return "is not allowed by the schema"
	}
	return "breaks the schema: " + broken.LocalizedString(message.NewPrinter(language.English))
}

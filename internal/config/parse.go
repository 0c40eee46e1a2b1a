package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
)

// Limits on a configuration file.
const (
	MaxBytes = 1 << 20
	// maxNodes counts values once per use, so it also bounds alias expansion.
	maxNodes = 100_000
)

// Error is a fault in a configuration file.
type Error struct {
	File string
	// Line is 0 when the message holds the position or there is none.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Parse reads one configuration file. name appears in errors, which are of
// type [*Error]; catalog holds the checks that rules may name.
func Parse(name string, content []byte, catalog []*checks.Check) (*Config, error) {
	if len(content) > MaxBytes {
		return nil, &Error{File: name, Err: fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)}
	}
	config, d := &Config{Catalog: catalog}, decoder{file: name, catalog: catalog}
	documents, seen := yaml.NewDecoder(bytes.NewReader(content)), false
	for {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return config, nil
		} else if err != nil {
			return nil, syntaxError(name, err)
		}
		top := document.Content[0]
		if isNull(top) {
			continue
		}
		if seen {
			return nil, d.errorf(top, "a second YAML document starts here; remove the --- line above")
		}
		seen = true
		if err := d.requirement(top); err != nil {
			return nil, err
		}
		if err := d.decode(top, reflect.ValueOf(config).Elem()); err != nil {
			return nil, err
		}
	}
}

func syntaxError(name string, err error) error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return &Error{File: name, Line: line, Err: fmt.Errorf(
		"not valid YAML: %s (indent with spaces, and quote values that start with * or !)", message)}
}

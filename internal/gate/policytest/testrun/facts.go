package testrun

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// The layout of data.gatepost_facts. An entry holds only the fields in which it
// differs from the blank input.
const (
	factsRoot = "gatepost_facts"
	blankKey  = "blank"
	shellKey  = "shell"
	eventsKey = "events"
)

// generatedFacts makes each entry of data.gatepost_facts when a test looks it up,
// and remembers it. A test may therefore compute its commands in any way.
type generatedFacts struct {
	blank map[string]any

	mutex   sync.Mutex
	entries map[string]map[string]any
}

func newGeneratedFacts() *generatedFacts {
	return &generatedFacts{
		blank:   inputOf(event.Event{Kind: event.BeforeTool, Tool: event.Shell}),
		entries: map[string]map[string]any{shellKey: {}, eventsKey: {}},
	}
}

// factStore serves the facts beside a suite's own data.
type factStore struct {
	storage.Store
	*generatedFacts
}

func (f *generatedFacts) over(data map[string]any) storage.Store {
	return &factStore{inmem.NewFromObject(data), f}
}

// inputOf returns an event's input, the same on every machine and at any time.
func inputOf(e event.Event) map[string]any {
	var input any = facts.Of(e, facts.Env{Root: "/home/dev/site", Home: "/home/dev", Temp: []string{"/tmp"},
		OS: "linux", NoDisk: true,
		Now: time.Date(2026, time.January, 5, 12, 0, 0, 0, time.UTC)})
	_ = util.RoundTrip(&input) // It came from JSON, so it goes back.
	object, _ := input.(map[string]any)
	return object
}

// Read implements [storage.Store].
func (s *factStore) Read(ctx context.Context, txn storage.Transaction, path storage.Path) (any, error) {
	switch {
	case len(path) == 2 && path[0] == factsRoot && path[1] == blankKey:
		return s.blank, nil
	case len(path) != 3 || path[0] != factsRoot || path[1] != shellKey && path[1] != eventsKey:
		return s.Store.Read(ctx, txn, path)
	}
	kind, key := path[1], path[2]
	e := event.Event{Kind: event.BeforeTool}
	if kind == shellKey {
		e.Tool, e.Args = event.Shell, map[string]any{"command": key}
	} else if err := json.Unmarshal([]byte(key), &e); err != nil {
		return nil, fmt.Errorf("%s is not an event: %w", key, err)
	}
	entry := inputOf(e)
	maps.DeleteFunc(entry, func(field string, value any) bool { return reflect.DeepEqual(value, s.blank[field]) })
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.entries[kind][key] = entry
	return entry, nil
}

// file returns the content of a [policytest.FactsFile] with all that the tests looked up,
// one entry to a line.
func (f *generatedFacts) file() string {
	compact := func(value any) string {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // It came from JSON.
		return strings.TrimSpace(text.String())
	}
	sections := []string{compact(blankKey) + ": " + compact(f.blank)}
	for _, kind := range [...]string{eventsKey, shellKey} {
		var lines []string
		for _, key := range slices.Sorted(maps.Keys(f.entries[kind])) {
			lines = append(lines, "\n"+compact(key)+": "+compact(f.entries[kind][key]))
		}
		sections = append(sections, compact(kind)+": {"+strings.Join(lines, ",")+"\n}")
	}
	return "{" + compact(factsRoot) + ": {\n" + strings.Join(sections, ",\n") + "\n}}\n"
}

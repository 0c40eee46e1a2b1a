package recipe

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

type taskfile struct {
	Run
	Vars    map[string]any
	Tasks   map[string]any
	visited map[string]bool
	steps   []Step
}

// Task returns the steps of a Taskfile's tasks, dependencies first. A file that
// is not valid runs nothing.
func Task(text string, run Run) []Step {
	var file struct{ Vars, Tasks map[string]any }
	if yaml.Unmarshal([]byte(text), &file) != nil {
		return nil
	}
	t := &taskfile{Run: run, Vars: file.Vars, Tasks: file.Tasks, visited: map[string]bool{}}
	if len(run.Words) == 0 {
		t.build("default")
	}
	for _, name := range run.Words {
		t.build(name)
	}
	return t.steps
}

func (t *taskfile) build(name string) {
	if t.visited[name] {
		return
	}
	t.visited[name] = true
	task, _ := t.Tasks[name].(map[string]any)
	dependencies, _ := task["deps"].([]any)
	for _, dependency := range dependencies {
		if other, ok := dependency.(string); ok {
			t.build(other)
		} else {
			t.add(name, dependency, nil)
		}
	}
	vars, _ := task["vars"].(map[string]any)
	t.add(name, t.Tasks[name], vars)
}

// add takes a command, a list of them, or an object that holds some.
func (t *taskfile) add(name string, item any, vars map[string]any) {
	switch item := item.(type) {
	case string:
		t.steps = append(t.steps, Step{Target: name, Code: t.expand(item, vars)})
	case []any:
		for _, each := range item {
			t.add(name, each, vars)
		}
	case map[string]any:
		if other, ok := item["task"].(string); ok {
			t.build(other)
		}
		for _, key := range [...]string{"cmd", "cmds", "defer"} {
			t.add(name, item[key], vars)
		}
	}
}

func (t *taskfile) expand(text string, vars map[string]any) string {
	return fill(text, func(expression string) string {
		name := strings.TrimPrefix(expression, ".")
		if value, ok := t.Variables[name]; ok {
			return value
		}
		for _, scope := range [...]map[string]any{vars, t.Vars} {
			if value, ok := scope[name].(string); ok && t.spend(len(value)) {
				return t.expand(value, vars)
			}
		}
		if name == "ROOT_DIR" || name == "TASKFILE_DIR" {
			return t.Dir
		}
		return t.Unknown
	})
}

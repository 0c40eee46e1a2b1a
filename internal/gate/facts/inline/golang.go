package inline

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
)

// goStatement reads the statements that only Go has, and reports whether one came next.
func (r *reader) goStatement() bool {
	start := r.at
	switch {
	case r.peek(0).text == "func" && r.peek(-1).kind == lineEnd:
		if r.at++; r.peek(0).text == "(" {
			r.inside() // The receiver of a method.
		}
		if r.peek(0).kind == name && r.peek(1).text == "(" {
			r.at++
			r.define(r.peek(-1).text)
			return true
		}
	case r.peek(0).kind == name && r.peek(1).text == "," && slices.Contains([]string{":=", "="}, r.peek(3).text):
		target := r.peek(0) // The second name takes an error.
		r.at += 4
		r.assign(target, r.expression())
		return true
	}
	r.at = start
	return false
}

// goCall handles the functions of Go's standard library.
func (r *reader) goCall(s site) value {
	first := s.at(0)
	switch call := s.owner + "." + s.function; strings.TrimSuffix(strings.TrimSuffix(call, "WithContext"), "Context") {
	case "os.Remove", "os.RemoveAll":
		r.touch(first, place.Delete, s.function == "RemoveAll")
	case "os.WriteFile", "os.Create", "os.Truncate":
		r.write(first, s.at(1), false)
	case "os.Mkdir", "os.MkdirAll", "os.Chmod":
		r.write(first, value{}, true)
	case "os.ReadFile", "os.Open":
		r.touch(first, place.Read, false)
	case "os.Rename":
		r.touch(first, place.Move, true)
		r.touch(s.at(1), place.Write, false)
	case "os.Chdir":
		r.host.Chdir(r.one(first))
	case "os.Getenv", "os.LookupEnv":
		return r.variable(first)
	case "os.Environ":
		return value{kind: environment}
	case "os.UserHomeDir":
		return text(r.host.Variable("HOME"))
	case "os.Getwd":
		return text(r.host.Variable("PWD"))
	case "os.TempDir":
		return text(r.host.Variable("TMPDIR"))
	case "os.MkdirTemp":
		return text(r.host.Variable("TMPDIR") + "/tmpXXXXXX")
	case "filepath.Join", "path.Join":
		return r.joinAll(s.positional, func(a, b string) string { return a + "/" + b })
	case "filepath.Glob":
		return value{kind: sequence, items: []value{first}}
	case "exec.Command":
		r.exec(s.withoutContext().positional, arguments{})
	case "http.Get", "http.Head":
		r.send(first, strings.ToUpper(s.function), site{}, -1, false)
	case "http.Post", "http.PostForm":
		r.send(first, "POST", s, len(s.positional)-1, false)
	case "http.NewRequest":
		s = s.withoutContext()
		method, isConstant := strings.CutPrefix(s.at(0).origin, "http.Method")
		if !isConstant {
			method = r.one(s.at(0))
		}
		r.send(s.at(1), strings.ToUpper(method), site{}, -1, false)
	case "fmt.Sprintf":
		return r.format(first, s.positional[min(1, len(s.positional)):], "%s")
	case "fmt.Print", "fmt.Printf", "fmt.Println", "log.Print", "log.Printf", "log.Println":
		r.host.Print(r.flatten(s.positional...))
	}
	return value{}
}

// withoutContext drops the first argument of a function such as exec.CommandContext.
func (s site) withoutContext() site {
	if strings.HasSuffix(s.function, "Context") && len(s.positional) > 0 {
		s.positional = s.positional[1:]
	}
	return s
}

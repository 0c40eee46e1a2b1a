package bash

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// deviceKind tells the names of streams from the names of files.
func deviceKind(name string) shell.Kind {
	switch name {
	case "/dev/null":
		return shell.Null
	case "/dev/stderr", "/dev/tty", "/dev/fd/2":
		return shell.Terminal
	}
	return shell.File
}

// redirected follows a statement's command under its redirections.
func (sh *Shell) redirected(statement *syntax.Stmt) {
	inner := *sh
	var after []func()
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			inner.in = shell.NewStream(shell.Text, "")
			sh.each(func(x *expander) { inner.in.Write(x.document(redirect)) })
		case syntax.RdrIn:
			if in := sh.input(redirect); redirect.N == nil || redirect.N.Value == "0" {
				inner.in = in
			}
		case syntax.DplIn:
			inner.in = shell.NewStream(shell.Pipe, sh.session.Derive("<&"))
		default:
			out, finish := inner.output(redirect)
			after = append(after, finish...)
			if redirect.N == nil || redirect.N.Value == "1" {
				inner.out = out
			}
		}
	}
	inner.command(statement.Cmd)
	for _, finish := range after {
		finish()
	}
}

func (sh *Shell) input(redirect *syntax.Redirect) *shell.Stream {
	in := shell.NewStream(shell.File, "")
	sh.each(func(x *expander) {
		name := x.text(redirect.Word)
		if name == "/dev/stdin" {
			in = sh.in
			return
		}
		in.Kind = deviceKind(name)
		in.Write(sh.host.ReadFrom(x.dir(), name))
	})
	return in
}

// output returns the stream of an output redirection, and what to do with its
// text once the command has written it.
func (sh *Shell) output(redirect *syntax.Redirect) (out *shell.Stream, finish []func()) {
	out = shell.NewStream(shell.File, "")
	if process, ok := redirect.Word.Parts[0].(*syntax.ProcSubst); ok {
		out.Kind = shell.Pipe
		reader := sh.subshell(out, sh.out)
		return out, []func(){func() { reader.statements(process.Stmts) }}
	}
	appended := redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll || redirect.Op == syntax.RdrInOut
	file := out
	sh.each(func(x *expander) {
		name, dir := x.text(redirect.Word), x.dir()
		descriptor := redirect.Op == syntax.DplOut && (strings.Trim(name, "0123456789-") == "" || !shell.Known(name))
		switch {
		case name == "/dev/stdout" || descriptor && name == "1":
			out = sh.out
		case descriptor:
			out = shell.NewStream(shell.Terminal, "")
		case deviceKind(name) != shell.File:
			out = shell.NewStream(deviceKind(name), "")
		default:
			if redirect.Op == syntax.RdrInOut {
				sh.host.ReadFrom(dir, name)
			}
			finish = append(finish, func() { sh.host.WroteTo(dir, name, file.Text(), appended) })
		}
	})
	if len(finish) > 0 {
		return file, finish
	}
	return out, nil
}

// document returns the text of a here-document or here-string.
func (x *expander) document(redirect *syntax.Redirect) string {
	if redirect.Op == syntax.WordHdoc {
		return x.text(redirect.Word) + "\n"
	}
	if redirect.Hdoc == nil {
		return ""
	}
	mode := inDocument
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		mode = verbatim
	}
	var built fields
	x.parts(&built, redirect.Hdoc.Parts, mode)
	text := strings.Join(built.finish(), " ")
	if redirect.Op != syntax.DashHdoc {
		return text
	}
	var stripped strings.Builder
	for line := range strings.Lines(text) {
		stripped.WriteString(strings.TrimLeft(line, "\t"))
	}
	return stripped.String()
}

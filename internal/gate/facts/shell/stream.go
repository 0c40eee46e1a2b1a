package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Kind is what lies at the other end of a stream.
type Kind string

// The kinds of stream.
const (
	Terminal Kind = "terminal"
	Pipe     Kind = "pipe"
	File     Kind = "file"
	Null     Kind = "null"
	Text     Kind = "text"
	Capture  Kind = "capture"
)

// Stream is a command's input or output, with the text that passes through it.
type Stream struct {
	Kind Kind
	text strings.Builder
	// rivals holds the texts of branches of which only one is written.
	rivals []string
}

// NewStream returns a stream that already holds text.
func NewStream(kind Kind, text string) *Stream {
	stream := &Stream{Kind: kind}
	stream.Write(text)
	return stream
}

// Write adds text to the stream.
func (s *Stream) Write(text string) {
	if s.Kind != Terminal && s.Kind != Null {
		s.text.WriteString(text)
	}
}

// Text returns all that was written.
func (s *Stream) Text() string { return s.text.String() }

// possibilities returns the texts that a command substitution could give.
func (s *Stream) possibilities() []string {
	texts := []string{s.Text()}
	if len(s.rivals) > 1 && strings.Join(s.rivals, "") == s.Text() {
		texts = s.rivals
	}
	var trimmed []string
	for _, text := range texts {
		trimmed = union(trimmed, []string{strings.TrimRight(text, "\n")})
	}
	return trimmed
}

// rival notes that the text from an offset on is that of one branch.
func (s *Stream) rival(from int) {
	if s.Kind == Capture && from < s.text.Len() && len(s.rivals) < maxValues {
		s.rivals = append(s.rivals, s.Text()[from:])
	}
}

// deviceKind tells the names of streams from the names of files.
func deviceKind(name string) Kind {
	switch name {
	case "/dev/null":
		return Null
	case "/dev/stderr", "/dev/tty", "/dev/fd/2":
		return Terminal
	}
	return File
}

// redirected follows a statement's command under its redirections.
func (sh *Shell) redirected(statement *syntax.Stmt) {
	inner := *sh
	var after []func()
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			inner.in = NewStream(Text, "")
			sh.each(func(x *expander) { inner.in.Write(x.document(redirect)) })
		case syntax.RdrIn:
			if in := sh.input(redirect); redirect.N == nil || redirect.N.Value == "0" {
				inner.in = in
			}
		case syntax.DplIn:
			inner.in = NewStream(Pipe, sh.session.Derive("<&"))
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

func (sh *Shell) input(redirect *syntax.Redirect) *Stream {
	in := NewStream(File, "")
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
func (sh *Shell) output(redirect *syntax.Redirect) (out *Stream, finish []func()) {
	out = NewStream(File, "")
	if process, ok := redirect.Word.Parts[0].(*syntax.ProcSubst); ok {
		out.Kind = Pipe
		reader := sh.subshell(out, sh.out)
		return out, []func(){func() { reader.statements(process.Stmts) }}
	}
	appended := redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll || redirect.Op == syntax.RdrInOut
	file := out
	sh.each(func(x *expander) {
		name, dir := x.text(redirect.Word), x.dir()
		descriptor := redirect.Op == syntax.DplOut && (strings.Trim(name, "0123456789-") == "" || !Known(name))
		switch {
		case name == "/dev/stdout" || descriptor && name == "1":
			out = sh.out
		case descriptor:
			out = NewStream(Terminal, "")
		case deviceKind(name) != File:
			out = NewStream(deviceKind(name), "")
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

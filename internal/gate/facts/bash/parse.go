package bash

import (
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

const (
	// maxTreeBytes bounds the memory that parsing one script may take. Length says
	// little about that: a here-document is cheap, and as many bytes of words are not.
	maxTreeBytes = 128 << 20
	// meterEvery is how much of a script is read between two looks at the memory.
	meterEvery = 128 << 10
)

// parse returns a script's statements, up to any syntax error.
func (sh *Shell) parse(script string) (statements []*syntax.Stmt, err error) {
	s := sh.session
	if !s.Spend(1, len(script)) {
		return nil, nil
	}
	if sh.parser == nil {
		sh.parser = syntax.NewParser()
	}
	for statement, err := range sh.parser.StmtsSeq(&meter{session: s, rest: strings.TrimPrefix(script, "\ufeff")}) {
		if !s.Spend(1, 0) {
			return nil, nil
		}
		if err != nil {
			return statements, err
		}
		statements = append(statements, statement)
	}
	return statements, nil
}

// meter feeds a script to the parser, and cuts it short if the tree grows too large.
type meter struct {
	session *shell.Session
	rest    string
	// unmetered counts the bytes since the last look, and start is the first look.
	unmetered int
	start     uint64
}

func (m *meter) Read(buffer []byte) (int, error) {
	if m.unmetered >= meterEvery {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if m.unmetered = 0; m.start == 0 {
			m.start = stats.TotalAlloc
		} else if stats.TotalAlloc-m.start > maxTreeBytes {
			m.session.Exceed(maxTreeBytes, "bytes of syntax")
		}
	}
	if m.rest == "" || m.session.Exceeded != "" {
		return 0, io.EOF
	}
	n := copy(buffer, m.rest)
	m.rest, m.unmetered = m.rest[n:], m.unmetered+n
	return n, nil
}

package runs

import (
	"path"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
)

// NoteKind says what a note is about. It is also the name of the note's flag.
type NoteKind string

// The kinds of note. Unblocked clears the blockers.
const (
	Goal      NoteKind = "goal"
	Decision  NoteKind = "decision"
	Blocker   NoteKind = "blocker"
	Unblocked NoteKind = "unblocked"
	Next      NoteKind = "next"
)

// Noted is the entry of a note.
func Noted(kind NoteKind, prose string) ledger.Entry {
	return ledger.Entry{Event: ledger.Note, Status: string(kind), Result: strings.TrimSpace(prose)}
}

// ForNote returns the run that the notes are for: the one whose hook has just
// seen a command with them, in whatever project; else one of this project that
// has just seen any note command; else its last active one.
func ForNote(project string, notes []ledger.Entry) (*Run, error) {
	recent, err := List(All, lookBack)
	if err != nil {
		return nil, err
	}
	var nearby *Run
	for _, run := range recent {
		state, err := run.State()
		if err != nil || state.NoteCommand == "" || state.Ended || time.Since(run.LastActive()) > 10*time.Minute {
			continue
		}
		if state.NoteOwed && state.Expects(notes) {
			return run, nil
		}
		if nearby == nil && state.Project == project {
			nearby = run
		}
	}
	if nearby != nil {
		return nearby, nil
	}
	return Named(project, "")
}

// Expects reports whether the hook has just seen a command with all these notes.
func (s State) Expects(notes []ledger.Entry) bool {
	seen := notesIn(s.NoteCommand)
	return len(notes) > 0 && !slices.ContainsFunc(notes, func(note ledger.Entry) bool {
		return !slices.ContainsFunc(seen, func(e ledger.Entry) bool {
			return e.Status == note.Status && e.Result == note.Result
		})
	})
}

// MissedNotes returns the notes of a tool call that has ended, if the command
// stored none. In a client's sandbox it cannot write to the state folder, which
// the hook can.
func (s State) MissedNotes(e event.Event) []ledger.Entry {
	if !s.NoteOwed || e.Tool != event.Shell || !isNoteCommand(e.Subject()) {
		return nil
	}
	return notesIn(e.Subject())
}

func isNoteCommand(command string) bool {
	_, rest, found := strings.Cut(command, "gatepost")
	return found && slices.Contains(strings.Fields(rest), "note")
}

// notesIn returns the notes that a command spells out.
func notesIn(command string) (notes []ledger.Entry) {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(script) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) < 3 {
			continue
		}
		if path.Base(call.Args[0].Lit()) != "gatepost" || call.Args[1].Lit() != "note" {
			continue
		}
		var args []string
		for _, word := range call.Args[2:] {
			var arg string
			if !isComputed(word) {
				arg, _ = expand.Literal(nil, word) // Plain text always expands.
			}
			args = append(args, arg)
		}
		notes = append(notes, notesOf(args)...)
	}
	return notes
}

func isComputed(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return true
		}
	}
	return false
}

func notesOf(args []string) (notes []ledger.Entry) {
	for i := 0; i < len(args); i++ {
		flag, prose, joined := strings.Cut(args[i], "=")
		switch kind := NoteKind(strings.TrimPrefix(flag, "--")); kind {
		case Unblocked:
			notes = slices.Insert(notes, 0, Noted(kind, ""))
		case Goal, Decision, Blocker, Next:
			if !joined && i+1 < len(args) {
				i++
				prose = args[i]
			}
			if note := Noted(kind, prose); note.Result != "" {
				notes = append(notes, note)
			}
		default: // Such as --run, which may mean another run.
			return nil
		}
	}
	return notes
}

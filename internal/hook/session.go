package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

// Variables of the hook's environment.
const (
	scopeVariable = "GATEPOST_SCOPE"
	// canaryVariable has a tool call decided but not recorded, for doctor.
	canaryVariable = "GATEPOST_CANARY"
)

// session is one call of the hook, with the run and project that it belongs to.
type session struct {
	call     agent.Call
	catalog  []*checks.Check
	deadline *deadline
	// source identifies the installed configuration that fired.
	source string

	// run is nil if the user has no state folder.
	run   *runs.Run
	state runs.State
	// stateLost says that the run's past could not be read.
	stateLost bool

	id, root, cwd, scope string
	settings             func() (*trust.Settings, error)

	// judge is set by [session.work].
	judge *verdict.Run
	// problems are failures that are reported but stop nothing.
	problems []string
}

func newSession(invocation Invocation, call agent.Call, deadline *deadline) *session {
	s := &session{call: call, catalog: invocation.Catalog, deadline: deadline}
	s.source = invocation.Agent + " " + invocation.From
	// A client may report one moment under two names. At a start each gets its
	// answer, as the client may be able to inject only one of them.
	if call.Kind != event.SessionStart {
		s.source += " " + call.Native
	}
	start := cmp.Or(call.Root, call.Cwd, invocation.Dir)
	fixedID := os.Getenv(runs.IDVariable)
	s.id = cmp.Or(fixedID, call.SessionID)
	if s.id == "" {
		s.id = call.Client + "-" + time.Now().Format(time.DateOnly) + "-" + checksum.Short(project.Find(start), 8)
	}
	s.open()
	if s.root == "" {
		s.root = project.Find(start)
	}
	s.cwd = cmp.Or(call.Cwd, s.root)
	if !filepath.IsAbs(s.cwd) {
		s.cwd = filepath.Join(invocation.Dir, s.cwd)
	}
	s.scope = cmp.Or(os.Getenv(scopeVariable), call.Scope, s.state.Scope)
	if s.run != nil {
		s.run.Origin = runs.Origin{
			Project: s.root, Agent: call.Client, Scope: s.scope, Session: call.SessionID, Fixed: fixedID != "",
		}
	}
	return s
}

// open finds the run and the project that it started in, if it has started.
func (s *session) open() {
	s.settings = sync.OnceValues(func() (*trust.Settings, error) { return trust.Load(s.root, s.catalog) })
	run, err := runs.Open(s.id)
	if err == nil {
		s.run, s.id = run, run.ID()
		s.state, err = run.State()
	}
	s.root, s.stateLost = s.state.Project, err != nil
	s.note("read the run's state", err)
}

// isCanary reports whether doctor sent the call. The variable alone must not keep a real session off the record.
func (s *session) isCanary() bool {
	return os.Getenv(canaryVariable) != "" && strings.Contains(s.call.SessionID, agent.CanarySession)
}

// event completes one action of the call.
func (s *session) event(action event.Event) event.Event {
	action.Kind, action.RunID, action.Agent, action.Scope = s.call.Kind, s.id, s.call.Client, s.scope
	action.Cwd = cmp.Or(action.Cwd, s.cwd)
	return action
}

func (s *session) events() []event.Event {
	events := make([]event.Event, len(s.call.Actions))
	for i, action := range s.call.Actions {
		events[i] = s.event(action)
	}
	return events
}

// record appends to the ledger, also once the hook's time is up.
func (s *session) record(ctx context.Context, entries ...ledger.Entry) {
	if s.run != nil && len(entries) > 0 {
		if ctx.Err() != nil {
			ctx = context.WithoutCancel(ctx)
		}
		s.note("write the ledger", s.run.Append(ctx, entries...))
	}
}

func (s *session) recordMoment(ctx context.Context) { s.record(ctx, runs.Happened(s.call.Kind)) }

// note keeps a failure for the report at the end of the hook.
func (s *session) note(action string, err error) {
	if err == nil {
		return
	}
	problem := fmt.Sprintf("gatepost could not %s: %s", action, safe(err.Error()))
	if !slices.Contains(s.problems, problem) {
		s.problems = append(s.problems, problem)
	}
}

func (s *session) problemReport() string { return strings.Join(s.problems, "\n") }

// config returns the configuration in force, or the defaults and whom to notify if it is broken.
func (s *session) config() *config.Config {
	if settings, err := s.settings(); err == nil {
		return settings.Config
	}
	return trust.Receivers(s.root, s.catalog)
}

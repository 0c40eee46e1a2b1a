package hook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

const (
	// repeatWindow is how soon a second configuration fires for the same call.
	repeatWindow = 30 * time.Second
	// callLifetime is how long a command may run and still be tied to its start.
	callLifetime = 24 * time.Hour
	// callPatience is how long a hook waits for another that handles the same call.
	callPatience = 2 * time.Second
	// stateOffset is where a call's state starts in its file, which is also its lock: Windows
	// lets no one read the locked first byte. The file is overwritten in place, as
	// truncating costs a flush, so the end of a longer state may follow.
	stateOffset = 1
)

// callState is what the hooks of one call tell each other. It lets a call be handled
// once where two configurations fire, and ties a tool's end to its start. It is
// scratch data: without it a call is merely handled again.
type callState struct {
	// Before and After list the configurations that fired.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	// Key is the action key before the call, after which the agent may have moved.
	Key string `json:"key,omitempty"`
	// Approval is the request whose approval let the call through.
	Approval string `json:"approval,omitempty"`
	// Refused says that the call was not let through.
	Refused bool `json:"refused,omitempty"`
	// Open is set from the moment that a call which may change files is let through
	// until its changes are on record.
	Open *verdict.Call `json:"open,omitempty"`
	// Consent is what the person was asked about. It counts once the call has run.
	Consent verdict.Consent `json:"consent,omitzero"`
	// Notes is what the run remembers once the call has run.
	Notes []facts.Note `json:"notes,omitempty"`
	// Started is when the call was let through, by the file system's clock.
	Started time.Time `json:"started,omitzero"`
	// Files describes the edited files as they were checked.
	Files string `json:"files,omitempty"`

	saved time.Time
	// release saves the state and lets the next hook have it.
	release func()
}

// lockCall returns the state of the call that identity describes, once other hooks
// have released it or wait has passed. The caller must release it.
func (s *session) lockCall(ctx context.Context, wait time.Duration, identity ...any) *callState {
	state := &callState{release: func() {}}
	if s.run == nil {
		return state
	}
	hash := sha256.New()
	if json.NewEncoder(hash).Encode(append(identity, s.call.SessionID, s.call.CallID)) != nil {
		return state
	}
	name := filepath.Join(s.callsDir(), fmt.Sprintf("%x", hash.Sum(nil)[:16]))
	patient, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	unlock, err := store.Await(patient, name)
	if err != nil {
		return state
	}
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		unlock()
		return state
	}
	if info, err := file.Stat(); err == nil && info.Size() > stateOffset &&
		json.NewDecoder(io.NewSectionReader(file, stateOffset, info.Size())).Decode(state) == nil {
		state.saved = info.ModTime()
	}
	state.release = func() {
		defer unlock()
		defer file.Close()
		_ = json.NewEncoder(io.NewOffsetWriter(file, stateOffset)).Encode(state)
	}
	return state
}

func (s *session) callsDir() string { return filepath.Join(s.run.Dir(), "calls") }

// repeats reports whether one of the configurations in seen has just handled
// this very call. Without a call id, the same configuration firing again is a
// new call, such as a retry.
func (s *session) repeats(state *callState, seen []string) bool {
	return len(seen) > 0 && time.Since(state.saved) < repeatWindow &&
		(s.call.CallID != "" || !slices.Contains(seen, s.source))
}

// once runs handle, unless another configuration has for the same moment.
func (s *session) once(ctx context.Context, handle func(context.Context) (agent.Answer, error)) (agent.Answer, error) {
	state := s.lockCall(ctx, callPatience,
		s.call.Kind, s.call.Prompt, s.call.AgentName, s.call.SubagentID, s.call.TakesContext)
	repeated := s.repeats(state, state.Before)
	if !repeated {
		state.Before = nil
	}
	state.Before = append(state.Before, s.source)
	state.release()
	if repeated {
		return agent.Answer{}, nil
	}
	return handle(ctx)
}

// unfinishedCalls returns the calls since the last verdict whose changes no hook has
// put on record, and a function that says that they have been dealt with. It also
// removes the state of calls that are long over.
func (s *session) unfinishedCalls() (calls []verdict.Call, handled func()) {
	stamp := filepath.Join(s.run.Dir(), "calls-handled")
	since := store.Modified(stamp)
	entries, _ := os.ReadDir(s.callsDir())
	for _, entry := range entries {
		name := filepath.Join(s.callsDir(), entry.Name())
		saved := store.Modified(name)
		if time.Since(saved) > callLifetime {
			_ = os.Remove(name)
		}
		if saved.Before(since) {
			continue
		}
		var state callState
		content, _ := os.ReadFile(name)
		content = content[min(stateOffset, len(content)):]
		if json.NewDecoder(bytes.NewReader(content)).Decode(&state) == nil && state.Open != nil {
			state.Open.Started = cmp.Or(state.Started, saved)
			calls = append(calls, *state.Open)
		}
	}
	return calls, func() { _ = userdir.WriteFile(stamp, nil) } // Without it they are dealt with again.
}

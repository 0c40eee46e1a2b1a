package hook

import (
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
)

const (
	// repeatWindow is how soon a second configuration fires for the same call.
	repeatWindow = 30 * time.Second
	// markLifetime is how long a command may run and still be tied to its start.
	markLifetime = 24 * time.Hour
	// markPatience is how long a hook waits for another that handles the same call.
	markPatience = 2 * time.Second
	// markOffset is where a mark starts in its file, which is also its lock: Windows
	// lets no one read the locked first byte. The file is overwritten in place, as
	// truncating costs a flush, so the end of a longer mark may follow.
	markOffset = 1
)

// mark is what the hooks of one call tell each other. It lets a call be handled
// once where two configurations fire, and ties a tool's end to its start. It is
// scratch data: without it a call is merely handled again.
type mark struct {
	// Before and After list the configurations that fired.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	// Key is the action key before the call, after which the agent may have moved.
	Key string `json:"key,omitempty"`
	// Approval is the request whose approval let the call through.
	Approval string `json:"approval,omitempty"`
	// Refused says that the call was not let through.
	Refused bool `json:"refused,omitempty"`
	// Started is when the call was let through, by the file system's clock.
	Started time.Time `json:"started,omitzero"`
	// Files describes the edited files as they were checked.
	Files string `json:"files,omitempty"`

	saved time.Time
	// release saves the mark and lets the next hook have it.
	release func()
}

// claim returns the mark of the call that identity describes, once other hooks
// have released it or wait has passed. The caller must release it.
func (s *session) claim(ctx context.Context, wait time.Duration, identity ...any) *mark {
	m := &mark{release: func() {}}
	if s.run == nil {
		return m
	}
	hash := sha256.New()
	if json.NewEncoder(hash).Encode(append(identity, s.call.SessionID, s.call.CallID)) != nil {
		return m
	}
	name := filepath.Join(s.marksDir(), fmt.Sprintf("%x", hash.Sum(nil)[:16]))
	patient, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	unlock, err := store.Await(patient, name)
	if err != nil {
		return m
	}
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		unlock()
		return m
	}
	if info, err := file.Stat(); err == nil && info.Size() > markOffset &&
		json.NewDecoder(io.NewSectionReader(file, markOffset, info.Size())).Decode(m) == nil {
		m.saved = info.ModTime()
	}
	m.release = func() {
		defer unlock()
		defer file.Close()
		_ = json.NewEncoder(io.NewOffsetWriter(file, markOffset)).Encode(m)
	}
	return m
}

func (s *session) marksDir() string { return filepath.Join(s.run.Dir(), "calls") }

// repeats reports whether one of the configurations in seen has just handled
// this very call. Without a call id, the same configuration firing again is a
// new call, such as a retry.
func (s *session) repeats(m *mark, seen []string) bool {
	return len(seen) > 0 && time.Since(m.saved) < repeatWindow && (s.call.CallID != "" || !slices.Contains(seen, s.source))
}

// once runs handle, unless another configuration has for the same moment.
func (s *session) once(ctx context.Context, handle func(context.Context) (agent.Answer, error)) (agent.Answer, error) {
	m := s.claim(ctx, markPatience, s.call.Kind, s.call.Prompt, s.call.AgentName, s.call.TakesContext)
	repeated := s.repeats(m, m.Before)
	if !repeated {
		m.Before = nil
	}
	m.Before = append(m.Before, s.source)
	m.release()
	if repeated {
		return agent.Answer{}, nil
	}
	return handle(ctx)
}

// sweepMarks removes the marks of calls that are long over.
func (s *session) sweepMarks() {
	entries, _ := os.ReadDir(s.marksDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > markLifetime {
			_ = os.Remove(filepath.Join(s.marksDir(), entry.Name()))
		}
	}
}

package hook

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
)

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("boom") }

func TestAPanicStopsTheCall(t *testing.T) {
	reply := Serve(t.Context(), Invocation{Agent: "codex", Event: "PreToolUse"}, panickingReader{})
	if reply.Status != 2 || !strings.Contains(reply.Stdout, `"deny"`) || !strings.Contains(reply.Stderr, "internal error: boom") {
		t.Errorf("got %+v", reply)
	}
}

func TestAPayloadThatNeverEndsStopsTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, client := io.Pipe()
		defer client.CloseWithError(errors.New("the test is over"))
		reply := Serve(t.Context(), Invocation{Agent: "gemini", Event: "BeforeTool"}, stdin)
		if reply.Status != 2 || !strings.Contains(reply.Stderr, "deadline of 10s") {
			t.Errorf("got %+v", reply)
		}
	})
}

func TestAnExtendedDeadlineLetsWorkFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answer, err := supervise(t.Context(), func(ctx context.Context, d *deadline) (agent.Answer, error) {
			d.extend(time.Minute)
			time.Sleep(time.Minute)
			return agent.Answer{Context: "done"}, ctx.Err()
		})
		if err != nil || answer.Context != "done" {
			t.Errorf("got %+v, %v", answer, err)
		}
	})
}

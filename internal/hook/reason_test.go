package hook

import (
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/session/redact"
)

func TestAReasonHidesNoCodeInSilence(t *testing.T) {
	if line := oneLine(`runs TOKEN="x$(evil)" make`); !strings.Contains(line, "$(evil)") && !strings.Contains(line, redact.HiddenSyntax) {
		t.Errorf("the code is hidden in %q", line)
	}
	if line, want := oneLine("runs TOKEN=hunter"+"2Xq9 make; ls"), "runs TOKEN=[redacted] make; ls"; line != want {
		t.Errorf("got %q, want %q", line, want)
	}
}

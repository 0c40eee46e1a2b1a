package shell_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

func TestUnknownPartsSurviveEditing(t *testing.T) {
	var session shell.Session
	text := "a/" + session.Variable("TOKEN") + "/b"
	middle := strings.Split(strings.ToUpper(text), "/")[1]
	if shell.Known(middle) || !shell.StartsUnknown(middle) || session.Spell(text) != "a/$TOKEN/b" {
		t.Errorf("%q is spelled %q", text, session.Spell(text))
	}
	derived, ok := session.Sole(session.Derive("$(…)", text, session.NewUnknown(shell.Unknown{Producers: []int{3}})))
	if !ok || !slices.Equal(derived.Variables, []string{"TOKEN"}) || !slices.Equal(derived.Producers, []int{3}) {
		t.Errorf("derived %+v", derived)
	}
}

func TestRelative(t *testing.T) {
	var session shell.Session
	name, anywhere := session.NewUnknown(shell.Unknown{Relative: true}), session.Variable("DIR")
	for text, want := range map[string]bool{
		"a b/c": true, name + "/a": true, "a/" + anywhere: true, anywhere: false, "a /b": false, "a/../..": false, "~": false,
	} {
		if session.Relative(text) != want {
			t.Errorf("%s: want %v", session.Spell(text), want)
		}
	}
}

func TestTheFirstLimitEndsTheSession(t *testing.T) {
	var session shell.Session
	session.Spend(shell.MaxSteps+1, 0)
	session.Exceed(1, "others")
	session.Nest(func() { t.Error("work went on") })
	if !strings.Contains(session.Exceeded, "statements") {
		t.Errorf("exceeded %q", session.Exceeded)
	}
}

func TestBranchesOfACaptureStayApart(t *testing.T) {
	stream := shell.NewStream(shell.Capture, "")
	stream.Branch(func() { stream.Write("a\n") })
	stream.Branch(func() { stream.Write("b\n") })
	if got := stream.Possibilities(); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
	if stream.Write("c"); !slices.Equal(stream.Possibilities(), []string{"a\nb\nc"}) {
		t.Errorf("got %q", stream.Possibilities())
	}
}

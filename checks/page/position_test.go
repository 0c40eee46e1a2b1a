package page

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPosCountsLinesAndCharacters(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", "日", "\n", "\r\n", strings.Repeat("é", stride-1)})
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Join(rapid.SliceOf(pieces).Draw(t, "before"), "")
		mark := rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark")
		lines := strings.Split(before, "\n")
		want := Pos{len(mark + before), len(lines), 1 + len([]rune(lines[len(lines)-1]))}
		if got := New("a.md", []byte(mark+before+"x\ny")).Pos(want.Offset); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

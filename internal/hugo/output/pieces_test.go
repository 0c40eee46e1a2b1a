package output

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestAPageInPiecesHasTheLinksOfTheWholePage(t *testing.T) {
	parts := []string{
		`<a href="/a/">a</a>`, `<h2 id="b">b</h2>`, `<a href="">`, `</a>`, `</div>`, `<img src=c.png>`,
		`<script>`, `</script>`, `<!--`, `-->`, `<a title="`, `" href="/d/">`, `<style>`, `url(/e.png)`, `</style>`,
		`<textarea>`, `</textarea>`, `<noscript>`, `</`, `>`, `<title/>`, `<base href="/f/">`, `<base href="/g/">`,
		`<link rel=canonical href="/h/">`, `<link rel=canonical href="">`, `<meta http-equiv=refresh content="0; url=/i/">`,
		`<meta http-equiv=refresh content="0; url=">`, strings.Repeat("text ", 100),
	}
	random, memory := rand.New(rand.NewPCG(1, 2)), newPieces()
	for range 300 {
		var page []byte
		for range 400 {
			page = append(page, parts[random.IntN(len(parts))]...)
		}
		want := scan(page)
		want.inEmptyLink, want.inStyle, want.endsWithTag = false, false, false
		for range 3 { // Unknown, seen and remembered.
			if got := memory.scanPage(page); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\nhas %+v, want %+v", page, got, want)
			}
		}
	}
}

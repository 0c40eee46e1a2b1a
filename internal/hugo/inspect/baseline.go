package inspect

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// baseline is an earlier answer about the files before a change. Each edit of
// a page that has old faults asks the same again.
type baseline struct {
	wire.Response
	// live is the kept build of the time, which had read updates files anew.
	live    build.Builder
	updates int
}

func keyOf(request wire.Request) [sha256.Size]byte {
	request.Run, request.Now = "", time.Time{}
	encoded, _ := json.Marshal(request) // It arrived as JSON.
	return sha256.Sum256(encoded)
}

// holds reports whether only files that the overlay replaces have changed
// since. A baseline is asked for right after the present, so the kept build
// has seen every change, and has been replaced if time made a difference.
func (b baseline) holds(live build.Builder, request wire.Request) bool {
	return live == b.live && !slices.ContainsFunc(live.Site().Updated[b.updates:], func(name string) bool {
		_, replaced := request.Overlay[name]
		return !replaced
	})
}

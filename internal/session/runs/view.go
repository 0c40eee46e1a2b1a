package runs

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/ledger"
)

// cacheLag is how many lines a view's file may fall behind. Applying a few lines
// is cheaper than replacing a file on every call.
const cacheLag = 16

// view is a value computed from the lines of a ledger, up to a position. It is
// cached in a file, in this same form.
type view[T any] struct {
	At    ledger.Position `json:"at"`
	Value T               `json:"value"`

	loaded bool
	saved  int64
}

// refresh applies the lines that the view has not seen.
func (v *view[T]) refresh(r *Run, cache string, apply func(*T, ledger.Entry)) (T, error) {
	cache = filepath.Join(r.dir, cache)
	if !v.loaded {
		stored, err := store.Read[view[T]](cache)
		if errors.Is(err, store.ErrNewer) {
			return *new(T), err
		}
		*v = view[T]{At: stored.At, Value: stored.Value, loaded: true, saved: stored.At.Seq}
	}
	visit := func(entry ledger.Entry) { apply(&v.Value, entry) }
	end, err := r.ledger.Read(v.At, visit)
	if errors.Is(err, ledger.ErrMoved) {
		*v = view[T]{loaded: true}
		end, err = r.ledger.Read(v.At, visit)
	}
	if err != nil {
		*v = view[T]{}
		return *new(T), fmt.Errorf("read the ledger: %w", err)
	}
	v.At = end
	if end.Seq-v.saved >= cacheLag && store.Write(cache, v) == nil {
		v.saved = end.Seq
	}
	return v.Value, nil
}

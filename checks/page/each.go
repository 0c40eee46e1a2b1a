package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/parallel"
)

// maxErrors bounds the errors that [Each] returns.
const maxErrors = 10

// Each calls visit, on all processors, for each file of the pass that wanted
// accepts, and records it as examined. A file that cannot be read, or whose
// visit fails or panics, does not keep the others from being visited; the
// errors are joined.
func Each(ctx context.Context, pass *checks.Pass, wanted func(name string) bool, visit func(*Page) error) error {
	pass.Examined()
	errs := make([]error, len(pass.Files))
	parallel.For(len(pass.Files), func(i int) {
		if ctx.Err() == nil && wanted(pass.Files[i]) {
			pass.Examined(pass.Files[i])
			errs[i] = visitFile(pass.Tree, pass.Files[i], visit)
		}
	})
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	errs = slices.CompactFunc(errs, func(a, b error) bool { return a.Error() == b.Error() })
	return errors.Join(append(errs[:min(len(errs), maxErrors)], ctx.Err())...)
}

func visitFile(tree *checks.Tree, name string, visit func(*Page) error) (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("%s: internal error: %v", name, crash)
		}
	}()
	loaded, err := Load(tree, name)
	if err != nil {
		return err
	}
	return visit(loaded)
}

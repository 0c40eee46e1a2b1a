package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/setup/exceptions"
)

type allowCmd struct{ requestArg }

func (c *allowCmd) Run(ctx context.Context, a *app) error {
	request, err := approval.Find(c.ID)
	if err != nil {
		return err
	}
	added, err := a.narrowest(ctx, request)
	if err != nil {
		return err
	}
	file := text.Line(filepath.Join(request.Project, project.ConfigFile))
	block := text.Terminal("  " + strings.Join(exceptions.Block(added), "\n  "))
	fmt.Fprintf(a.stdout, "%v\nThis goes under before_tool.allow in %s:\n%s\n\n", request, file, block)
	if err := a.agree("Allow such actions from now on?"); err != nil {
		return err
	}
	trusted, err := a.addExceptions(request.Project, added)
	if err != nil {
		return fmt.Errorf("%w; add the lines above to %s yourself", err, file)
	}
	if trusted {
		fmt.Fprintln(a.stdout, "Added.")
	} else {
		fmt.Fprintln(a.stdout,
			"Added. The file has content that you have not accepted: run gatepost trust for hooks to use it.")
	}
	if request.AwaitsChecks() {
		fmt.Fprintf(a.stdout,
			"It applies once the run's files are verified. gatepost approve %s does not wait for that.\n", request.ID)
		return nil
	}
	if request.Status != approval.Pending {
		return nil
	}
	return request.Answer(ctx, approval.Approved, byTerminal)
}

// narrowest returns the exceptions that the request's events need.
func (a *app) narrowest(ctx context.Context, request approval.Request) ([]config.Exception, error) {
	cfg, err := a.trustedConfig(request.Project)
	if err != nil {
		return nil, err
	}
	judge, err := gate.New(gate.Options{Root: request.Project, Config: cfg})
	if err != nil {
		return nil, err
	}
	var all []config.Exception
	for _, e := range request.Events {
		needed, err := judge.Narrowest(ctx, e)
		if err != nil {
			return nil, fmt.Errorf("%s; gatepost approve %s lets it through once", text.Line(err.Error()), request.ID)
		}
		for _, exception := range needed {
			if strings.Contains(fmt.Sprint(exception), secret.Mask) {
				return nil, fmt.Errorf("the action holds a credential, which does not belong in %s; "+
					"gatepost approve %s lets it through once", project.ConfigFile, request.ID)
			}
			if !slices.Contains(all, exception) && !slices.Contains(cfg.BeforeTool.Allow, exception) {
				all = append(all, exception)
			}
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no further exception would let this action through; gatepost approve %s does so once",
			request.ID)
	}
	return all, nil
}

// addExceptions edits the project's configuration, and reports whether the new
// content is trusted. It follows no link out of the project.
func (a *app) addExceptions(root string, added []config.Exception) (trusted bool, err error) {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return false, err
	}
	defer dir.Close()
	before, err := dir.ReadFile(project.ConfigFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	after, err := exceptions.Add(before, added, a.catalog)
	if err != nil {
		return false, err
	}
	if err := dir.WriteFile(project.ConfigFile, after, 0o644); err != nil {
		return false, err
	}
	return trust.RecordEdit(root, before, after)
}

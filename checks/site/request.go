package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// baseRequest returns what all requests about a site in a tree have in common.
// The quick answer and its baseline are about the files of one call, so that
// what the run changed earlier does not slow them.
func baseRequest(tree *checks.Tree, site Folders) wire.Request {
	request := treeRequest(tree, site)
	if change := cmp.Or(tree.Change, tree.Undone); change != nil && len(change.Outside) > 0 {
		request.MapNames(func(name string) string {
			if strings.HasPrefix(name, "../") {
				return tree.Abs(name) // That is how a build names what lies outside the project.
			}
			return name
		})
	}
	return request
}

func treeRequest(tree *checks.Tree, site Folders) wire.Request {
	request := wire.Request{
		Run: rand.Text(), Now: tree.Now, Overlay: tree.Overlay, AfterEdit: tree.Quick, SearchPath: os.Getenv("PATH"),
	}
	if tree.Quick && tree.Undone != nil {
		request.Overlay = undoing(tree, tree.Undone)
	}
	if tree.Change == nil {
		return request
	}
	if mayChangePages(tree) {
		if before, err := tree.Before(); err == nil {
			request.Past = undoing(before, tree.Change)
		}
	}
	request.Change = []wire.Changed{}
	for _, file := range slices.Concat(tree.Change.Files, tree.Change.Outside) {
		if file.Unknown {
			request.Earlier = append(request.Earlier, file.Path)
		}
		switch {
		case !tree.Quick:
		case !site.Holds(file.Path) && !site.Holds(file.OldPath()):
			continue
		case !isTouched(tree, file):
			request.Earlier = append(request.Earlier, file.OldPath())
			continue
		}
		request.Change = append(request.Change, changed(tree, file)...)
	}
	return request
}

// undoing returns the overlay of a change's baseline or, for the quick answer,
// the part of it that undoes one call.
func undoing(before *checks.Tree, change *checks.Change) map[string][]byte {
	if !before.Quick {
		return before.Overlay
	}
	overlay := map[string][]byte{}
	for _, file := range change.Files {
		for _, name := range []string{file.Path, file.OldPath()} {
			if content, replaced := before.Overlay[name]; replaced && isTouched(before, file) {
				overlay[name] = content
			}
		}
	}
	return overlay
}

// isTouched reports whether the call behind a quick answer changed a file.
func isTouched(tree *checks.Tree, file checks.ChangedFile) bool {
	_, isNewName := slices.BinarySearch(tree.Touched, file.Path)
	_, isOldName := slices.BinarySearch(tree.Touched, file.OldPath())
	return isNewName || isOldName || tree.Touched == nil
}

func changed(tree *checks.Tree, file checks.ChangedFile) []wire.Changed {
	switch {
	case file.Kind == checks.Renamed:
		return []wire.Changed{{Path: file.From, Kind: checks.Deleted},
			{Path: file.Path, Kind: checks.Added, From: file.From}}
	case file.Kind != checks.Modified || !IsContent(tree, file.Path) || !page.IsContent(file.Path):
		return []wire.Changed{{Path: file.Path, Kind: file.Kind}}
	}
	before, err := tree.Change.Before(file.Path)
	if err != nil {
		return []wire.Changed{{Path: file.Path, Kind: checks.Deleted}} // Assume the most.
	}
	return []wire.Changed{{Path: file.Path, Kind: file.Kind, Before: append([]byte{}, before...)}}
}

// filesOf returns the files that are put to one site: all that no other site claims alone.
func filesOf(hugo *client, all []*client, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !hugo.folders.Holds(name) &&
			slices.ContainsFunc(all, func(c *client) bool { return c.folders.Holds(name) })
	})
}

// ask puts a question to each site that a pass concerns, and reports what was found to it.
func ask(ctx context.Context, pass *checks.Pass, request wire.Request) ([]wire.Response, error) {
	clients, err := clientsOf(pass.Tree)
	if err != nil {
		return nil, err
	}
	pass.Examined()
	var responses []wire.Response
	var gravest error
	for _, hugo := range clients {
		if !hugo.isConcerned(pass) {
			continue
		}
		request.Files = filesOf(hugo, clients, pass.Files)
		response, err := hugo.ask(ctx, request)
		pass.Used(response.Used...)
		pass.Expires(response.Expires)
		if len(clients) > 1 && pass.Change != nil && hugo.isUnaffected(pass, response, err) {
			continue
		}
		hugo.passOn(pass.Tree, request.Ignore, response.Suspects)
		pass.Examined(response.Examined...)
		for _, finding := range response.Findings {
			pass.Report(finding)
		}
		for _, reason := range response.Incomplete {
			pass.Incomplete(reason)
		}
		responses = append(responses, response)
		gravest = slices.MaxFunc([]error{gravest, err}, func(a, b error) int {
			return cmp.Compare(gravity(a), gravity(b))
		})
	}
	return responses, gravest
}

// isConcerned reports whether a pass may be about the client's site. Any change
// may be, since a template can read any file.
func (c *client) isConcerned(pass *checks.Pass) bool {
	if slices.ContainsFunc(pass.Files, c.folders.Holds) {
		return true
	}
	if pass.Quick {
		return len(c.base.Change) > 0
	}
	return pass.Change != nil || pass.Undone != nil || len(pass.Files) == 0
}

// isUnaffected reports whether the site has read none of the files of a change.
// Its faults are then no reason to stop work on another site.
func (c *client) isUnaffected(pass *checks.Pass, response wire.Response, err error) bool {
	_, isFailure := errors.AsType[*wire.Failure](err)
	return (err == nil || isFailure) && !slices.ContainsFunc(pass.Change.Files, func(file checks.ChangedFile) bool {
		return c.folders.Holds(file.Path) || c.folders.Holds(file.OldPath()) ||
			slices.Contains(response.Used, file.Path)
	}) && len(response.Examined) == 0
}

func gravity(err error) wire.FailureKind {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return failure.Kind
	}
	if err == nil {
		return wire.Partial - 1
	}
	return wire.Lacking
}

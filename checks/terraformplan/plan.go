package terraformplan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/util"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
)

// plan is the output of terraform show -json.
type plan struct {
	// document is all of it, and the policies' input.
	document map[string]any
	// redact removes the plan's sensitive values from a text.
	redact func(string) string

	FormatVersion string `json:"format_version"`
	Errored       bool   `json:"errored"`
	// Complete is false if the plan leaves changes out. Not every version says.
	Complete  *bool `json:"complete"`
	Resources []struct {
		Address string `json:"address"`
		Type    string `json:"type"`
	} `json:"resource_changes"`
}

func readPlan(tree *checks.Tree, name string) (*plan, error) {
	content, err := tree.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("read the saved plan: %w", err)
	}
	plan, err := parsePlan(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save the output of terraform show -json PLANFILE", name, err)
	}
	return plan, nil
}

// isSavedPlan tells a plan from the other JSON files of a module. A file that
// is empty or cannot be read counts, as a failed export must not go unnoticed.
func isSavedPlan(tree *checks.Tree, name string) bool {
	if !strings.HasSuffix(name, ".json") || isSource(name) {
		return false
	}
	content, _ := tree.ReadFile(name)
	content = bytes.TrimSpace(text.UTF8(content))
	return len(content) == 0 ||
		bytes.Contains(content, []byte(`"format_version"`)) || bytes.Contains(content, []byte(`"resource_changes"`))
}

func parsePlan(content []byte) (*plan, error) {
	content = text.UTF8(content)
	p := new(plan)
	if json.Unmarshal(content, p) != nil || util.UnmarshalJSON(content, &p.document) != nil {
		return nil, errors.New("it is not a plan in JSON") // The decoder's message may quote a secret.
	}
	switch major, _, _ := strings.Cut(p.FormatVersion, "."); {
	case p.document["planned_values"] == nil && p.document["resource_changes"] == nil:
		return nil, errors.New("it holds no planned changes, so it is not a plan")
	case p.Errored:
		return nil, errors.New("planning failed, so the plan is incomplete")
	case major != "" && major != "0" && major != "1":
		return nil, fmt.Errorf("its format_version %q is not supported", p.FormatVersion)
	}
	p.redact = redactor(p.document)
	return p, nil
}

// matching returns the addresses of the resources that patterns select. A
// pattern is a type or an address, which covers the instances and resources
// below it. Only * is special, since addresses hold brackets.
func (p *plan) matching(patterns []string) []string {
	addresses := []string{}
	for _, pattern := range patterns {
		expression := regexp.MustCompile(`^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `($|[.\[])`)
		for _, resource := range p.Resources {
			if expression.MatchString(resource.Address) || expression.MatchString(resource.Type) {
				addresses = append(addresses, resource.Address)
			}
		}
	}
	return addresses
}

// addressIn returns the longest address that a message names.
func (p *plan) addressIn(message string) string {
	named := []string{""}
	for _, resource := range p.Resources {
		if strings.Contains(message, resource.Address) {
			named = append(named, resource.Address)
		}
	}
	return slices.MaxFunc(named, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
}

// reportStale keeps a saved plan from verifying a file that was edited after it.
// In CI the times say nothing, as the plan may be older than the checkout.
func reportStale(pass *checks.Pass, saved string, files []string) {
	const slack = 2 * time.Second
	plan, err := os.Stat(pass.Abs(saved))
	if saved == "" || err != nil || os.Getenv("CI") != "" {
		return
	}
	for _, name := range files {
		if info, err := os.Stat(pass.Abs(name)); err == nil && info.ModTime().Sub(plan.ModTime()) > slack {
			pass.Incomplete(fmt.Sprintf("%s changed after the plan %s was saved; save it again", name, saved))
			return
		}
	}
}

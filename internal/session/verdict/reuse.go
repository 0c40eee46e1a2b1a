package verdict

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// maxPassAge bounds the reuse of a result, as dates pass and other sites change.
const maxPassAge = time.Hour

// pass is a stored result without errors. It keeps the fields that a result's JSON leaves out.
type pass struct {
	Question  string               `json:"question"`
	Basis     snapshot.Basis       `json:"basis"`
	Ignored   *string              `json:"ignored"`
	From      time.Time            `json:"from"`
	Expires   time.Time            `json:"expires"`
	Status    runner.Status        `json:"status"`
	Checks    []runner.CheckResult `json:"checks"`
	Artifacts []runner.Artifact    `json:"artifacts"`
	Silenced  []runner.Silenced    `json:"silenced"`
}

func (t *tree) passFile() string { return filepath.Join(t.dir(), "pass.json") }

// question names all that a result depends on, other than the files that the checks read.
func (t *tree) question(before snapshot.Snapshot, changed []string) string {
	var text strings.Builder
	for _, name := range changed {
		if t.rules.Names(name) || before[name].Exists() { // The others may be byproducts.
			fmt.Fprintln(&text, name, before[name].Version())
		}
	}
	cfg, encoder := t.settings.Config, json.NewEncoder(&text)
	fmt.Fprintln(&text, version.Version, os.Getenv("PATH"), t.env().Trusted, cfg.Mode, cfg.OwnRules)
	_ = encoder.Encode(cfg.Sections())
	for _, rule := range cfg.AfterTool {
		for _, use := range rule.Checks {
			_ = encoder.Encode([]any{use.Check.Name, use.Options}) // Options came from YAML.
		}
		rule.Checks = nil
		fmt.Fprintf(&text, "%#v\n", rule)
	}
	return shortHash(text.String())
}

func (t *tree) savePass(question string, judged judgement, now snapshot.Snapshot, programs bool) {
	p := pass{
		Question: question, Basis: judged.Basis, From: time.Now(), Expires: time.Now().Add(maxPassAge),
		Status: judged.Status, Checks: judged.Checks, Artifacts: judged.Artifacts, Silenced: judged.SilencedAt,
	}
	if !judged.Expires.IsZero() && judged.Expires.Before(p.Expires) {
		p.Expires = judged.Expires
	}
	if programs { // A program may have read any file.
		if p.Ignored = new(t.IgnoredState(now)); *p.Ignored == "" {
			return
		}
	}
	_ = store.Write(t.passFile(), p) // Without it the checks run again.
}

func (t *tree) lastPass(question string, now snapshot.Snapshot) (judgement, bool) {
	p, err := store.Read[pass](t.passFile())
	stands := err == nil && p.Question == question && time.Now().After(p.From) && time.Now().Before(p.Expires) &&
		p.Basis.HashWith(now) == p.Basis.Hash && (p.Ignored == nil || *p.Ignored == t.IgnoredState(now))
	result := runner.Result{
		Status: p.Status, Checks: p.Checks, Artifacts: p.Artifacts,
		SilencedAt: p.Silenced, Silenced: len(p.Silenced), Inputs: p.Basis.Inputs,
	}
	return judgement{Result: result, Basis: p.Basis}, stands
}

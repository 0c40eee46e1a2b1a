package policy

import (
	"context"
	"encoding/json"
	"path"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/gatepost/gatepost/internal/base/second"
)

// SigningKey verifies the bundles that opa build --signing-key signs.
type SigningKey struct {
	// Key is a public key in PEM form, or the secret of an HMAC.
	Key string
	// Algorithm is as for opa build --signing-alg.
	Algorithm string
	// Scope, if set, is the scope that the signature must claim.
	Scope string
}

// Unpack verifies and unpacks a bundle. OPA's reader links Protocol Buffers, which are slow to start.
const Unpack second.Job[Archive, Bundle] = "bundle"

// Archive is a bundle's file, and the key that must have signed it, if any.
type Archive struct {
	Content []byte
	Key     *SigningKey
}

// Bundle is what an [Archive] holds.
type Bundle struct {
	Modules  []BundledModule
	Data     json.RawMessage
	Revision string
}

// BundledModule is one Rego file of a [Bundle].
type BundledModule struct {
	Path    string
	Source  []byte
	Version ast.RegoVersion
}

func (s *Set) addBundle(name string, content []byte, withTests bool, key *SigningKey) error {
	bundle, err := Unpack.Ask(context.Background(), Archive{content, key})
	if err != nil {
		return err
	}
	if bundle.Revision != "" {
		s.Revisions = append(s.Revisions, bundle.Revision)
	}
	for _, file := range bundle.Modules {
		module, err := ast.ParseModuleWithOpts(file.Path, string(file.Source),
			ast.ParserOptions{Capabilities: Capabilities(), ProcessAnnotation: true, RegoVersion: file.Version})
		if err != nil {
			return Concise(err)
		}
		if (withTests || !isTest(file.Path)) && !s.holds(module) {
			inBundle := path.Join(name, file.Path)
			s.Modules[inBundle], s.Bundled[inBundle] = module, true
		}
	}
	var data map[string]any
	if err := util.UnmarshalJSON(bundle.Data, &data); err != nil {
		return err
	}
	return mergeData(s.Data, data, "data")
}

// holds reports whether the set has the module already. opa build reformats the
// text, so the rules are compared.
func (s *Set) holds(module *ast.Module) bool {
	for _, other := range s.Modules {
		if other.Package.Equal(module.Package) && slices.EqualFunc(other.Rules, module.Rules, (*ast.Rule).Equal) {
			return true
		}
	}
	return false
}

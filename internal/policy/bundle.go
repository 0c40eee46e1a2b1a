package policy

import (
	"bytes"
	"errors"
	"path"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/bundle"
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

func (s *Set) addBundle(name string, content []byte, withTests bool, key *SigningKey) error {
	reader := bundle.NewReader(bytes.NewReader(content)).WithCapabilities(capabilities()).
		WithProcessAnnotations(true).WithSizeLimitBytes(MaxFileBytes).WithSkipBundleVerification(key == nil)
	if key != nil {
		const id = "signing_key" // With a key's id given, OPA refuses a bundle that is not signed.
		keys := map[string]*bundle.KeyConfig{id: {Key: key.Key, Algorithm: key.Algorithm}}
		reader.WithBundleVerificationConfig(bundle.NewVerificationConfig(keys, id, key.Scope, nil))
	}
	read, err := reader.Read()
	if err != nil {
		return concise(err)
	}
	if len(read.Modules) == 0 && len(read.WasmModules)+len(read.PlanModules) > 0 {
		return errors.New("the bundle holds no Rego; build it with the rego target")
	}
	if read.Manifest.Revision != "" {
		s.Revisions = append(s.Revisions, read.Manifest.Revision)
	}
	for _, file := range read.Modules {
		if (withTests || !isTest(file.Path)) && !s.holds(file.Parsed) {
			inBundle := path.Join(name, file.Path)
			s.Modules[inBundle], s.Bundled[inBundle] = file.Parsed, true
		}
	}
	return mergeData(s.Data, read.Data, "data")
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

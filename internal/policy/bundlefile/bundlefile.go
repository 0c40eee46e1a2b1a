// Package bundlefile is the part of gatepost-hugo that reads OPA's bundles.
package bundlefile

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/open-policy-agent/opa/v1/bundle"

	"github.com/gatepost/gatepost/internal/policy"
)

// Unpack does the job [policy.Unpack].
func Unpack(archive policy.Archive) (unpacked policy.Bundle, err error) {
	key := archive.Key
	reader := bundle.NewReader(bytes.NewReader(archive.Content)).WithCapabilities(policy.Capabilities()).
		WithSizeLimitBytes(policy.MaxFileBytes).WithSkipBundleVerification(key == nil)
	if key != nil {
		const id = "signing_key" // With a key's id given, OPA refuses a bundle that is not signed.
		keys := map[string]*bundle.KeyConfig{id: {Key: key.Key, Algorithm: key.Algorithm}}
		reader.WithBundleVerificationConfig(bundle.NewVerificationConfig(keys, id, key.Scope, nil))
	}
	read, err := reader.Read()
	if err != nil {
		return unpacked, policy.Concise(err)
	}
	if len(read.Modules) == 0 && len(read.WasmModules)+len(read.PlanModules) > 0 {
		return unpacked, errors.New("the bundle holds no Rego; build it with the rego target")
	}
	for _, file := range read.Modules {
		unpacked.Modules = append(unpacked.Modules,
			policy.BundledModule{Path: file.Path, Source: file.Raw, Version: file.Parsed.RegoVersion()})
	}
	unpacked.Revision = read.Manifest.Revision
	unpacked.Data, err = json.Marshal(read.Data)
	return unpacked, err
}

package config

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/semver"

	"github.com/gatepost/gatepost/internal/base/version"
)

// firstWithRequires is the release that a build from source counts as, at least.
// Raise it with each release that adds a key.
const firstWithRequires = "v0.2.0"

// Requirement is a list of comparisons of release numbers, such as ">=0.2, <2".
type Requirement string

// metBy reports whether a release, written with its v, meets every comparison.
func (r Requirement) metBy(release string) (bool, error) {
	met := true
	written := strings.NewReplacer("= ", "=", "> ", ">", "< ", "<", ",", " ").Replace(string(r))
	for comparison := range strings.FieldsSeq(written) {
		number := strings.TrimLeft(comparison, "<>=")
		wanted := "v" + strings.TrimPrefix(number, "v")
		orders, known := map[string][]int{
			"": {0, 1}, ">=": {0, 1}, ">": {1}, "<=": {-1, 0}, "<": {-1}, "=": {0}, "==": {0},
		}[strings.TrimSuffix(comparison, number)]
		if !known || !semver.IsValid(wanted) {
			return false, fmt.Errorf(`requires is %q; write a release such as ">=0.2", in quotes`, string(r))
		}
		met = met && slices.Contains(orders, semver.Compare(release, wanted))
	}
	return met, nil
}

// requirement checks the requires key before any other, since a file for a later
// release may hold keys that this one does not know.
func (d *decoder) requirement(top *yaml.Node) error {
	release := "v" + strings.TrimPrefix(version.Version, "v")
	if semver.Compare(release, firstWithRequires) < 0 {
		release = firstWithRequires
	}
	for pair := range slices.Chunk(top.Content, 2) {
		if top.Kind != yaml.MappingNode || !strings.EqualFold(pair[0].Value, "requires") || isNull(pair[1]) {
			continue
		}
		if met, err := Requirement(pair[1].Value).metBy(release); err != nil {
			return d.errorf(pair[1], "%w", err)
		} else if !met {
			return d.errorf(pair[1],
				"these settings require gatepost %s, and this is %s; upgrade gatepost to such a release",
				pair[1].Value, release[1:])
		}
	}
	return nil
}

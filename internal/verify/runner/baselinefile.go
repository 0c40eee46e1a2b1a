package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
)

// BaselineFile lists the faults that a person has accepted. They count as older.
const BaselineFile = ".gatepost/baseline.json"

const baselineVersion = 1

// faultID names a fault without its line, so that it survives edits of the file.
type faultID struct {
	File  string `json:"file"`
	Check string `json:"check"`
	// ID is a hash, as a finding's key may hold a credential.
	ID string `json:"id"`
}

func faultOf(file string, finding checks.Finding) faultID {
	id := digest(finding.Rule, cmp.Or(finding.Key, finding.Message))[:16]
	return faultID{File: strings.ToValidUTF8(file, "\ufffd"), Check: finding.Check, ID: id}
}

// acceptedFault is one entry of the baseline file.
type acceptedFault struct {
	faultID
	Count int `json:"count"`
	// Message is for the person who reviews the file.
	Message string `json:"message"`
}

// accepted is the content of the baseline file.
type accepted map[faultID]acceptedFault

type baselineJSON struct {
	Version int             `json:"version"`
	Faults  []acceptedFault `json:"faults"`
}

// parseAccepted takes the results of reading the file, which need not exist.
func parseAccepted(content []byte, err error) (accepted, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return accepted{}, nil
	} else if err != nil {
		return accepted{}, err
	}
	var file baselineJSON
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &file); err != nil {
		return accepted{}, err
	} else if file.Version != baselineVersion {
		return accepted{}, fmt.Errorf("its version is %d, not %d", file.Version, baselineVersion)
	}
	faults := accepted{}
	for _, fault := range file.Faults {
		faults[fault.faultID] = fault
	}
	return faults, nil
}

// encode puts each fault on a line of its own, in order, so that changes merge well.
func (a accepted) encode() []byte {
	faults := slices.SortedFunc(maps.Values(a), func(a, b acceptedFault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Check, b.Check), cmp.Compare(a.ID, b.ID))
	})
	var out bytes.Buffer
	encoder := text.JSONEncoder(&out, "")
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"faults\": [", baselineVersion)
	for i, fault := range faults {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		_ = encoder.Encode(fault) // Strings and a number always encode.
		out.Truncate(out.Len() - 1)
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

func (a accepted) total() (n int) {
	for _, fault := range a {
		n += fault.Count
	}
	return n
}

// followRenames moves the entries of each file that is gone to the only file
// that has none of its own and, among the present faults, has all of them.
func (r *run) followRenames(old, present accepted) accepted {
	entries := map[string][]acceptedFault{}
	for id, fault := range old {
		entries[id.File] = append(entries[id.File], fault)
	}
	unlisted := map[string]bool{}
	for id := range present {
		if entries[id.File] == nil {
			unlisted[id.File] = true
		}
	}
	moved := maps.Clone(old)
	for _, gone := range slices.Sorted(maps.Keys(entries)) {
		if len(unlisted) == 0 || gone == "" || r.exists(gone) {
			continue
		}
		heirs := slices.DeleteFunc(slices.Collect(maps.Keys(unlisted)), func(name string) bool {
			return slices.ContainsFunc(entries[gone], func(fault acceptedFault) bool {
				return present[faultID{name, fault.Check, fault.ID}].Count == 0
			})
		})
		if len(heirs) > 1 { // A folder that is moved keeps its files' names.
			heirs = slices.DeleteFunc(heirs, func(name string) bool { return path.Base(name) != path.Base(gone) })
		}
		if len(heirs) != 1 {
			continue
		}
		delete(unlisted, heirs[0])
		for _, fault := range entries[gone] {
			delete(moved, fault.faultID)
			fault.File = heirs[0]
			moved[fault.faultID] = fault
		}
	}
	return moved
}

func (r *run) remark(file, message, help string) {
	r.remarks = append(r.remarks,
		checks.Finding{Check: ConfigCheck, Severity: checks.Warning, File: file, Message: message, Help: help})
}

package runner

import (
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
)

// acceptedBefore returns what the baseline file held before the change. It is
// nil if the change leaves the file alone.
func (r *run) acceptedBefore() accepted {
	file, changed := r.changed[BaselineFile]
	if !changed {
		return nil
	} else if file.Kind == checks.Added || file.Kind == checks.Renamed {
		return accepted{}
	}
	before, _ := parseAccepted(r.Change.Before(BaselineFile)) // A broken file accepted nothing.
	now, _ := parseAccepted(r.now.ReadFile(BaselineFile))
	return r.followRenames(before, now)
}

// baselineGrew reports whether the change has the baseline file accept more.
func (r *run) baselineGrew() bool {
	now, _ := parseAccepted(r.now.ReadFile(BaselineFile)) // A broken file accepts nothing.
	before := r.acceptedBefore()
	for id, fault := range now {
		if fault.Count > before[id].Count {
			return true
		}
	}
	return false
}

// markAccepted marks the errors that the baseline file lists as older. Without
// a change, it also keeps the file up to date as far as the request allows.
func (r *run) markAccepted() error {
	if len(r.jobs) == 0 && !r.Accept {
		return nil
	}
	faults, err := parseAccepted(r.now.ReadSetting(BaselineFile))
	switch {
	case err != nil && r.Accept && !r.coversProject():
		return fmt.Errorf("%s is broken, so update it for the whole project: %w", BaselineFile, err)
	case err != nil && !r.Accept:
		r.remark(BaselineFile, "the file cannot be read, so it accepts nothing: "+err.Error(),
			"write it anew with `gatepost check --update-baseline`")
	case r.Change == nil && (len(faults) > 0 || r.Accept):
		if faults, err = r.updateAccepted(faults); err != nil {
			return err
		}
	}
	if len(faults) > 0 {
		before := r.acceptedBefore()
		for _, j := range r.jobs {
			if !j.managed {
				r.markAcceptedOf(j, faults, before)
			}
		}
	}
	return nil
}

// markAcceptedOf counts the errors that are older anyway first, so that an entry
// and the earlier tree do not excuse one fault each.
func (r *run) markAcceptedOf(j *job, faults, before accepted) {
	used := map[faultID]int{}
	for _, wasOld := range []bool{true, false} {
		for i, finding := range j.outcome.Findings {
			if !isError(finding) || j.old[i] != wasOld {
				continue
			}
			id := faultOf(finding.File, finding)
			if faults[id].Count == 0 {
				id = faultOf(r.oldName(finding.File), finding)
			}
			// An entry that was left behind when its fault was mended does not let it back in.
			cameBack := r.Change != nil && (!r.mayBeOld(j, finding) || has(j.compared, r.oldName(finding.File)))
			justAccepted := before != nil && faults[id].Count > before[id].Count
			if wasOld || used[id] < faults[id].Count && (!cameBack || justAccepted) {
				j.old[i] = true
				used[id]++
			}
		}
	}
}

// coversProject reports whether every check was asked about every file.
func (r *run) coversProject() bool { return r.askedForAll() && len(r.Only) == 0 }

// updateAccepted returns the faults that are accepted from now on, and writes
// them if the request says so.
func (r *run) updateAccepted(old accepted) (accepted, error) {
	found, doubted := accepted{}, map[faultID]bool{}
	for _, j := range r.jobs {
		counts := map[faultID]int{}
		for _, finding := range j.outcome.Findings {
			id := faultOf(finding.File, finding)
			doubted[id] = true
			if !isError(finding) || j.outcome.err != nil || j.managed {
				continue
			}
			counts[id]++
			message, _, _ := strings.Cut(safeFinding(r.now, finding).Message, "\n")
			found[id] = acceptedFault{id, max(found[id].Count, counts[id]), text.Clip(message, 200)}
		}
	}
	old = r.followRenames(old, found)
	kept := accepted{}
	for id, fault := range old {
		// A warning in place of the error, such as a host that did not answer, mends nothing.
		if r.rechecked(id) && (found[id].Count > 0 || !doubted[id]) {
			fault.Count = min(fault.Count, found[id].Count)
		}
		if fault.Count > 0 {
			kept[id] = fault
		}
	}
	mended := old.total() - kept.total()
	switch {
	case r.Accept:
		for id, fault := range found {
			fault.Count = max(fault.Count, kept[id].Count)
			kept[id] = fault
		}
	case mended == 0:
		return old, nil
	case r.Fix != FixAll:
		return r.shrink(kept, mended), nil
	}
	if len(kept) == 0 && !r.exists(BaselineFile) {
		return kept, nil
	}
	return kept, r.writeFile(BaselineFile, kept.encode())
}

// shrink takes mended faults out of the file, if the request allows that and the
// file can be written. It returns the faults that are left.
func (r *run) shrink(kept accepted, mended int) accepted {
	help := "take them out with `gatepost check`"
	if info, err := r.stat(BaselineFile); r.ShrinkBaseline && r.coversProject() && err == nil {
		help = "make it writable, so that they can be taken out"
		if info.Mode()&0o200 != 0 && r.writeFile(BaselineFile, kept.encode()) == nil {
			help = "they were taken out, so commit the file"
		}
	}
	r.remark(BaselineFile, fmt.Sprintf("%d of the faults that it accepts are mended", mended), help)
	return kept
}

// rechecked reports whether this run would have found a fault if it were still there.
func (r *run) rechecked(id faultID) bool {
	looked := r.coversProject()
	for _, j := range r.jobs {
		if j.Check.Name != id.Check {
			continue
		} else if !j.finished() {
			return false
		}
		looked = looked || r.askedForAll() || has(j.files, id.File) && has(j.outcome.Examined, id.File)
	}
	return looked
}

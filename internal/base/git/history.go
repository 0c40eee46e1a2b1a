package git

import (
	"context"
	"strings"
)

// Versions lists each content that the commits after base, up to tip, give a file
// below the opened folder. With no base they are all of tip's commits.
func (r *Repo) Versions(ctx context.Context, base, tip string) (versions []Entry, err error) {
	args := []string{
		"log", "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--root", "--diff-filter=AM",
		"--no-show-signature", "--end-of-options", tip,
	}
	if base != "" {
		args = append(args, "^"+base)
	}
	output, err := r.Run(ctx, append(args, "--")...)
	for fields := Fields(output); len(fields) >= 2; fields = fields[2:] {
		if words := strings.Fields(fields[0]); len(words) == 5 {
			versions = append(versions, Entry{Name: fields[1], Mode: words[1], ID: words[3]})
		}
	}
	return versions, err
}

package git

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/gatepost/gatepost/checks"
)

// baseline returns the reader of a change's earlier contents.
func (r *Repo) baseline(ctx context.Context, commit string, files []checks.ChangedFile) func(string) ([]byte, error) {
	stored := r.FS(commit)
	onDisk := make(map[string]string, len(files))
	for _, file := range files {
		onDisk[cmp.Or(file.From, file.Path)] = file.Path
	}
	converted := sync.OnceValues(func() (map[string]bool, error) {
		return r.converted(context.WithoutCancel(ctx), files)
	})
	return func(name string) ([]byte, error) {
		before, err := fs.ReadFile(stored, name)
		if err != nil || bytes.ContainsAny(before, "\r\x00") || !endsLinesWithCRLF(r.abs(onDisk[name])) {
			return before, err
		}
		convert, err := converted()
		if convert[onDisk[name]] {
			before = bytes.ReplaceAll(before, []byte("\n"), []byte("\r\n"))
		}
		return before, err
	}
}

func endsLinesWithCRLF(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > checks.MaxFileBytes {
		return false
	}
	content, _ := os.ReadFile(path) // A file that cannot be read has no line endings to match.
	return bytes.Contains(content, []byte("\r\n"))
}

// converted returns the files whose CRLF git stores as LF.
func (r *Repo) converted(ctx context.Context, files []checks.ChangedFile) (map[string]bool, error) {
	auto, err := r.Line(ctx, "config", "--type=bool-or-str", "--default=false", "--get", "core.autocrlf")
	if err != nil {
		return nil, err
	}
	var names []byte
	for _, file := range files {
		names = append(append(names, file.Path...), 0)
	}
	output, err := r.run(ctx, names, "check-attr", "-z", "--stdin", "text", "eol")
	if err != nil {
		return nil, err
	}
	converted := map[string]bool{}
	for answer := range slices.Chunk(Fields(output), 6) { // The name, attribute and value, twice.
		name, text, eol := answer[0], answer[2], answer[5]
		converted[name] = text != "unset" && (text != "unspecified" || eol != "unspecified" || auto != "false")
	}
	return converted, nil
}

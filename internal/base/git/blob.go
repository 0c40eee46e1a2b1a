package git

import (
	"context"
	"crypto/sha1" //nolint:gosec // It is how git names objects.
	"encoding/hex"
	"fmt"
	"strings"
)

// BlobID returns the id that git gives to the content.
func BlobID(content []byte) string {
	sum := sha1.New() //nolint:gosec // See the import.
	fmt.Fprintf(sum, "blob %d\x00", len(content))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}

// HasBlobs returns those of the ids that this clone has.
func (r *Repo) HasBlobs(ctx context.Context, ids []string) (map[string]bool, error) {
	output, err := r.run(ctx, []byte(strings.Join(ids, "\n")+"\n"), "cat-file", "--buffer", "--batch-check")
	present := map[string]bool{}
	for line := range strings.Lines(string(output)) {
		if id, _, isBlob := strings.Cut(line, " blob "); isBlob {
			present[id] = true
		}
	}
	return present, err
}

// Blob returns the content with the id.
func (r *Repo) Blob(id string) ([]byte, error) {
	_, content, err := r.objects.read(id)
	return content, err
}

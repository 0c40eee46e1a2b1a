package kept

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

func TestTheOldestContentsMakeRoom(t *testing.T) {
	const limit, size, count = 1 << 20, 30 << 10, 100
	s := Store{Dir: t.TempDir() + "/kept"}
	var hashes []string
	for i := range count {
		content := bytes.Repeat([]byte{byte(i)}, size)
		hashes = append(hashes, checksum.Of(content))
		then := time.Now().Add(time.Duration(i-count) * time.Minute)
		for _, err := range []error{
			userdir.WriteFile(s.path(hashes[i]), content), os.Chtimes(s.path(hashes[i]), then, then), s.grow(size, limit),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if entries, _ := os.ReadDir(s.Dir); len(entries)*size > limit {
			t.Fatalf("%d contents are over the limit", len(entries))
		}
	}
	if s.Touch(hashes[0]) || !s.Touch(hashes[count-20]) {
		t.Error("the wrong contents were removed")
	}
}

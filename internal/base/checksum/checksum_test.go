package checksum

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNamesNeverChange(t *testing.T) {
	const want = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := File(path); got != want || err != nil {
		t.Errorf("File = %q, %v", got, err)
	}
	if Of("abc") != want || Of([]byte("abc")) != want || Short("abc", 12) != want[:12] {
		t.Errorf("Of = %q, Short = %q", Of("abc"), Short("abc", 12))
	}
}

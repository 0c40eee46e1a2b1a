package kept_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/session/kept"
)

func TestKeepsContentOnceAndNeverReturnsOtherContent(t *testing.T) {
	s := kept.Store{Dir: t.TempDir()}
	hash, _ := s.Put([]byte("one"))
	if again, err := s.Put([]byte("one")); again != hash || err != nil {
		t.Fatalf("second put: %s, %v", again, err)
	}
	if entries, _ := os.ReadDir(s.Dir); len(entries) != 1 {
		t.Errorf("%d copies, want 1", len(entries))
	}
	if content, err := s.Get(hash); string(content) != "one" {
		t.Errorf("got %q, %v", content, err)
	}
	if err := os.WriteFile(filepath.Join(s.Dir, hash), []byte("two"), 0o600); err != nil {
		t.Fatal(err)
	}
	if content, err := s.Get(hash); err == nil {
		t.Errorf("a damaged copy gave %q", content)
	}
}

func TestExpiresWhatNobodyUsed(t *testing.T) {
	s := kept.Store{Dir: t.TempDir()}
	unused, _ := s.Put([]byte("unused"))
	used, _ := s.Put([]byte("used"))
	old := time.Now().Add(-48 * time.Hour)
	for _, hash := range []string{unused, used} {
		if err := os.Chtimes(filepath.Join(s.Dir, hash), old, old); err != nil {
			t.Fatal(err)
		}
	}
	s.Touch(used)
	if err := s.Expire(time.Now().Add(-time.Hour)); err != nil || s.Touch(unused) || !s.Touch(used) {
		t.Errorf("the wrong content expired: %v", err)
	}
}

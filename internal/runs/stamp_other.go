//go:build !unix

package runs

import (
	"fmt"
	"os"
	"time"
)

// stampOf identifies one version of a regular file.
func stampOf(path string) (stamp string, changed time.Time, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", changed, err
	}
	if !info.Mode().IsRegular() {
		return "", changed, errIrregular
	}
	return fmt.Sprintf("%s.%x.%x", shortHash(path), info.Size(), info.ModTime().UnixNano()), info.ModTime(), nil
}

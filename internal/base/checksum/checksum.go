// Package checksum names content by its SHA-256, in hexadecimal. Stored data is
// found by these names, so they must never change.
package checksum

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// Of returns all 64 digits.
func Of[T string | []byte](content T) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// Short returns the first digits.
func Short[T string | []byte](content T, digits int) string { return Of(content)[:digits] }

// File is [Of] for a file, which it does not hold in memory.
func File(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

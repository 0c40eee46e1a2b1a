package agent

import "os"

// transcriptBytes is how much of a client's transcript a hook reads.
const transcriptBytes = 128 << 10

// ReadStart returns the start of a client's transcript, or nil if it cannot be read.
func ReadStart(path string) []byte { return readPart(path, false) }

// ReadEnd returns the end of a client's transcript, or nil if it cannot be read.
func ReadEnd(path string) []byte { return readPart(path, true) }

func readPart(path string, fromEnd bool) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	part, offset := make([]byte, min(info.Size(), transcriptBytes)), int64(0)
	if fromEnd {
		offset = info.Size() - int64(len(part))
	}
	n, _ := file.ReadAt(part, offset)
	return part[:n]
}

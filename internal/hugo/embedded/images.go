package embedded

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"
	"golang.org/x/image/webp"

	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/sourcefs"
)

// imageSkipper spares Hugo the resizing of images, which can take far longer
// than all else and changes no link: a processed image is named after its
// source and its settings. It makes Hugo's cache seem to hold every processed
// image whose source can be decoded. Any other is processed, and fails as it would.
type imageSkipper struct {
	*sourcefs.FS
	// headerOnly settles for an image's header, as narrow answers do.
	headerOnly bool
	// decoded is a folder with an empty file for each processed image whose
	// source an earlier build has decoded.
	decoded string

	mu sync.Mutex
	// sources holds, by stem, whether each source image that Hugo has opened can be decoded.
	sources map[string][]func() bool
	seen    map[string]bool
}

func newImageSkipper(source *sourcefs.FS, spec build.Spec) *imageSkipper {
	return &imageSkipper{
		FS: source, headerOnly: spec.AfterEdit, decoded: filepath.Join(spec.GeneratedDir(), "decoded"),
		sources: map[string][]func() bool{}, seen: map[string]bool{},
	}
}

var processedName = regexp.MustCompile(`[/\\]_gen[/\\]images[/\\].*_hu_[0-9a-f]+\.\w+$`)

const blankName = "image.png"

// blank holds an image of an ordinary size, for templates that compute with it.
var blank = sync.OnceValue(func() afero.Fs {
	var encoded bytes.Buffer
	files, white := afero.NewMemMapFs(), image.NewPaletted(image.Rect(0, 0, 1024, 768), color.Palette{color.White})
	_ = png.Encode(&encoded, white) // Memory does not fail.
	_ = afero.WriteFile(files, blankName, encoded.Bytes(), 0o600)
	return files
})

func isProcessed(name string) bool {
	return strings.Contains(name, "_hu_") && processedName.MatchString(name)
}

// skips reports whether the blank image takes the place of a file that does not exist.
func (s *imageSkipper) skips(name string) bool {
	if !isProcessed(name) {
		return false
	}
	sum := sha256.Sum256([]byte(filepath.Base(name))) // The name has a hash of the source's content.
	proof := filepath.Join(s.decoded, hex.EncodeToString(sum[:16]))
	if _, err := os.Stat(proof); err == nil {
		return true
	}
	s.mu.Lock()
	sources := s.sources[stem(name)]
	s.mu.Unlock()
	if len(sources) == 0 || slices.ContainsFunc(sources, func(decodes func() bool) bool { return !decodes() }) {
		return false
	}
	if !s.headerOnly {
		_ = userdir.WriteFile(proof, nil) // Without it, the next build decodes the source again.
	}
	return true
}

func (s *imageSkipper) Stat(name string) (fs.FileInfo, error) {
	info, err := s.FS.Stat(name)
	if err != nil && s.skips(name) {
		return blank().Stat(blankName)
	}
	return info, err
}

func (s *imageSkipper) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, called, err := s.FS.LstatIfPossible(name)
	if err != nil && s.skips(name) {
		info, err = blank().Stat(blankName)
	}
	return info, called, err
}

func (s *imageSkipper) Open(name string) (afero.File, error) {
	file, err := s.FS.Open(name)
	if err != nil && s.skips(name) {
		return blank().Open(blankName)
	}
	if err == nil && IsImage(name) && !isProcessed(name) {
		s.noteSource(name)
	}
	return file, err
}

// IsImage reports whether a file is of a kind that Hugo can resize.
func IsImage(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".tif", ".tiff", ".bmp":
		return true
	}
	return false
}

func (s *imageSkipper) noteSource(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.seen[name] {
		s.seen[name] = true
		s.sources[stem(name)] = append(s.sources[stem(name)], sync.OnceValue(func() bool { return s.decodes(name) }))
	}
}

// decodes reports whether a source image is sure to be one that Hugo can read.
func (s *imageSkipper) decodes(name string) bool {
	file, err := s.FS.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	reader := bufio.NewReader(file)
	start, err := reader.Peek(12)
	if err != nil {
		return false
	}
	// Hugo has decoders of its own for these two.
	switch isWebP, isAVIF := string(start[8:]) == "WEBP", string(start[4:]) == "ftypavif"; {
	case isWebP && !s.headerOnly:
		_, err = webp.Decode(reader)
	case isWebP || isAVIF:
		return s.headerOnly
	case s.headerOnly:
		_, _, err = image.DecodeConfig(reader)
	default:
		_, _, err = image.Decode(reader)
	}
	return err == nil
}

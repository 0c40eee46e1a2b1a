package embedded

import (
	"bufio"
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"github.com/gatepost/gatepost/internal/hugo/sourcefs"
)

// imageSkipper spares Hugo the resizing of images, which can take far longer
// than all else and changes no link: a processed image is named after its
// source and its settings. It makes Hugo's cache seem to hold every processed
// image whose source is sound. Any other is processed, and fails as it would.
type imageSkipper struct {
	*sourcefs.FS
	standIn afero.Fs

	mu sync.Mutex
	// sound says by stem whether all source images of that name have a valid header.
	sound map[string]bool
	seen  map[string]bool
}

func newImageSkipper(source *sourcefs.FS) *imageSkipper {
	return &imageSkipper{FS: source, standIn: afero.NewMemMapFs(), sound: map[string]bool{}, seen: map[string]bool{}}
}

var processedName = regexp.MustCompile(`[/\\]_gen[/\\]images[/\\].*_hu_[0-9a-f]+\.\w+$`)

const standInName = "image.png"

// blank is an image of an ordinary size, for templates that compute with it.
var blank = sync.OnceValue(func() []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewPaletted(image.Rect(0, 0, 1024, 768), color.Palette{color.White})) // Memory does not fail.
	return encoded.Bytes()
})

// skips reports whether the stand-in takes the place of a file that does not exist.
func (s *imageSkipper) skips(name string) bool {
	if !processedName.MatchString(name) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.standIn.Stat(standInName); err != nil {
		_ = afero.WriteFile(s.standIn, standInName, blank(), 0o600)
	}
	return s.sound[stem(name)]
}

func (s *imageSkipper) Stat(name string) (fs.FileInfo, error) {
	info, err := s.FS.Stat(name)
	if err != nil && s.skips(name) {
		return s.standIn.Stat(standInName)
	}
	return info, err
}

func (s *imageSkipper) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, called, err := s.FS.LstatIfPossible(name)
	if err != nil && s.skips(name) {
		info, err = s.standIn.Stat(standInName)
	}
	return info, called, err
}

func (s *imageSkipper) Open(name string) (afero.File, error) {
	file, err := s.FS.Open(name)
	if err != nil && s.skips(name) {
		return s.standIn.Open(standInName)
	}
	switch strings.ToLower(filepath.Ext(name)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".tif", ".tiff", ".bmp":
		if err == nil && !processedName.MatchString(name) {
			s.inspect(name)
		}
	}
	return file, err
}

// inspect reads a source image's header, once.
func (s *imageSkipper) inspect(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen[name] {
		return
	}
	s.seen[name] = true
	file, err := s.FS.Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	others, known := s.sound[stem(name)]
	s.sound[stem(name)] = hasImageHeader(file) && (others || !known)
}

func hasImageHeader(file io.Reader) bool {
	reader := bufio.NewReader(file)
	// Hugo has decoders of its own for these two, unknown to package image.
	if start, err := reader.Peek(12); err == nil && (string(start[8:]) == "WEBP" || string(start[4:]) == "ftypavif") {
		return true
	}
	_, _, err := image.DecodeConfig(reader)
	return err == nil
}

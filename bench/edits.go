package main

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// edits times the answers after the edits that cost more than a new sentence does.
func (b *bench) edits(pages int) {
	b.editAfterDeletion(fmt.Sprint(pages, " pages"), b.generateSite(pages))
	b.newPage("200 pages with a photo each", b.generatePhotoSite(200))
}

// tool has an agent change a file, and times the hook after it.
func (b *bench) tool(dir, name string, input map[string]any, change func()) (elapsed time.Duration, answer string) {
	b.time(b.hook(dir, "PreToolUse", name, input))
	change()
	return b.run(b.hook(dir, "PostToolUse", name, input))
}

func (b *bench) editAfterDeletion(name, dir string) {
	pages := b.pickPages(dir, 2*warmEdits+2)
	if b.err != nil {
		return
	}
	b.cleanSlate(dir)
	b.timeEdit(dir, pages[0])
	var before, after samples
	for _, page := range pages[1 : 1+warmEdits] {
		before = append(before, b.timeEdit(dir, page))
	}
	deleted := pages[1+warmEdits]
	b.tool(dir, "Bash", map[string]any{"command": "rm " + deleted},
		func() { b.fail(os.Remove(filepath.Join(dir, deleted))) })
	for _, page := range pages[2+warmEdits:] {
		after = append(after, b.timeEdit(dir, page))
	}
	b.row(name+": edits after a deletion", after, "gatepost before it", before, "")
}

func (b *bench) newPage(name, dir string) {
	b.cleanSlate(dir)
	b.time(b.peers(dir, "")[0]) // Hugo keeps the processed images, as it does for a person.
	var ours, peer samples
	for round := range b.rounds + 1 {
		page, content := fmt.Sprintf("content/posts/new-%d.md", round),
			"---\ntitle: New\n---\n\nSee [this]("+brokenLink+").\n"
		file := filepath.Join(dir, page)
		elapsed, answer := b.tool(dir, "Write", map[string]any{"file_path": file, "content": content},
			func() { b.write(file, content) })
		if !strings.Contains(answer, brokenLink) {
			b.fail(fmt.Errorf("the broken link in %s was missed", page))
		}
		if round > 0 { // The first one starts the warm process.
			ours, peer = append(ours, elapsed), append(peer, b.time(b.peers(dir, page)...))
		}
	}
	b.row(name+": a new page", ours, peerName, peer, "")
}

// generatePhotoSite writes a committed blog whose lists show a thumbnail of each post's photo.
func (b *bench) generatePhotoSite(posts int) string {
	dir := b.folder()
	for name, content := range siteFiles {
		b.write(filepath.Join(dir, name), content)
	}
	const photo = `{{ with .Resources.Get "photo.jpg" }}<img src="{{ (.Resize "400x").RelPermalink }}">{{ end }}`
	b.write(filepath.Join(dir, ".gitignore"), "resources/\n")
	b.write(filepath.Join(dir, "layouts/page.html"), `{{ define "main" }}`+photo+`{{ .Content }}{{ end }}`)
	b.write(filepath.Join(dir, "layouts/list.html"),
		`{{ define "main" }}{{ range .Paginator.Pages }}`+photo+`{{ end }}{{ end }}`)
	noise, random := image.NewGray(image.Rect(0, 0, 1600, 1200)), rand.NewChaCha8([32]byte{})
	for n := range posts {
		var encoded bytes.Buffer
		_, _ = random.Read(noise.Pix) // It never fails.
		b.fail(jpeg.Encode(&encoded, noise, nil))
		b.write(filepath.Join(dir, fmt.Sprintf("content/posts/%d/photo.jpg", n)), encoded.String())
		b.write(filepath.Join(dir, fmt.Sprintf("content/posts/%d/index.md", n)),
			fmt.Sprintf("---\ntitle: Post %d\n---\n\nText.\n", n))
	}
	b.commit(dir)
	return dir
}

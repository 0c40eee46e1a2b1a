package main

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
)

var siteFiles = map[string]string{
	"hugo.toml": "baseURL = 'https://bench.example/'\ntitle = 'Bench'\n" +
		"[taxonomies]\ntag = 'tags'\n[services.rss]\nlimit = 20\n",
	"content/_index.md": "---\ntitle: Bench\n---\n\nA generated site.\n",
	"static/site.css":   "body { margin: 2rem }\n",
	"static/logo.svg":   `<svg xmlns="http://www.w3.org/2000/svg"/>`,
	"layouts/baseof.html": `<!DOCTYPE html><html lang="en"><head><title>{{ .Title }}</title>
<link rel="stylesheet" href="/site.css"></head>
<body><nav><a href="/">Home</a> <a href="/tags/">Tags</a></nav>
<main>{{ block "main" . }}{{ end }}</main></body></html>`,
	"layouts/page.html": `{{ define "main" }}<h1>{{ .Title }}</h1>{{ .TableOfContents }}{{ .Content }}
{{ range .GetTerms "tags" }}<a href="{{ .RelPermalink }}">{{ .LinkTitle }}</a>{{ end }}{{ end }}`,
	"layouts/list.html": `{{ define "main" }}<h1>{{ .Title }}</h1>{{ .Content }}
{{ range .Paginator.Pages }}<h2><a href="{{ .RelPermalink }}">{{ .Title }}</a></h2>{{ end }}
{{ with .Paginator.Next }}<a href="{{ .URL }}">Older</a>{{ end }}{{ end }}`,
	"layouts/_shortcodes/note.html": `<aside>{{ .Inner | .Page.RenderString }}</aside>`,
}

const pagesPerSection = 50

// generateSite writes a committed site without faults. A page has about 3 kB of
// prose, four headings, four links with anchors, an image, a shortcode and code.
func (b *bench) generateSite(pages int) string {
	dir, random := b.folder(), rand.New(rand.NewPCG(1, uint64(pages)))
	for name, content := range siteFiles {
		b.write(filepath.Join(dir, name), content)
	}
	address := func(n int) string { return fmt.Sprintf("/section-%d/page-%d", n/pagesPerSection, n) }
	for n := range pages {
		var page strings.Builder
		date := time.Date(2020, 1, 1+n%2000, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		fmt.Fprintf(&page, "---\ntitle: Page %d\ndate: %s\ntags: [tag-%d, tag-%d]\n---\n",
			n, date, random.IntN(25), 25+random.IntN(25))
		for part := range 4 {
			fmt.Fprintf(&page, "\n## Part %d\n\n%s\nSee [another page](%s/#part-%d).\n",
				part, prose(random, 10), address(random.IntN(pages)), random.IntN(4))
		}
		fmt.Fprintf(&page, "\n![Logo](/logo.svg)\n\n{{< note >}}\n%s\n{{< /note >}}\n\n```go\nfmt.Println(%d)\n```\n",
			prose(random, 1), n)
		b.write(filepath.Join(dir, "content", address(n)+".md"), page.String())
	}
	b.commit(dir)
	return dir
}

// generatePhotoSite writes a blog whose lists show a thumbnail of each post's photo.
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
	return dir
}

func prose(random *rand.Rand, sentences int) string {
	words := strings.Fields("garden winter seed water light stone river paper engine signal quiet copper")
	lines := make([]string, sentences)
	for i := range lines {
		lines[i] = "The"
		for range 10 {
			lines[i] += " " + words[random.IntN(len(words))]
		}
		lines[i] += "."
	}
	return strings.Join(lines, "\n")
}

func (b *bench) copySite(folder string) string {
	dir := b.folder()
	b.time(process{argv: []string{"cp", "-R", folder + "/.", dir}})
	return dir
}

func (b *bench) commit(dir string) {
	git := func(args ...string) process {
		argv := []string{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}
		return process{dir: dir, argv: append(argv, args...)}
	}
	b.time(git("init", "-q"), git("add", "-A"), git("commit", "-q", "--allow-empty", "-m", "Start"))
}

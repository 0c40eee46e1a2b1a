package embedded

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gohugoio/hugo/common/herrors"
	hugopage "github.com/gohugoio/hugo/resources/page"
	"github.com/gohugoio/hugo/resources/resource"
	"github.com/spf13/afero"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// bundle is a page that may have resources.
type bundle struct {
	hugo hugopage.Page
	*build.Page
}

// listStatic adds the files that Hugo would copy to the index.
func (b *Builder) listStatic() error {
	for _, static := range b.hugo.Static {
		err := walk(static.Fs, string(filepath.Separator), func(name string) {
			address := path.Join("/", static.PublishFolder, filepath.ToSlash(name))
			b.site.Index.AddStatic(address, func() (io.ReadCloser, error) { return static.Fs.Open(name) })
		})
		if err != nil && !herrors.IsNotExist(err) {
			return err
		}
	}
	return nil
}

// walk visits the files below dir. Unlike [afero.Walk] it does not look each
// one up again, which is slow through Hugo's mounts.
func walk(files afero.Fs, dir string, visit func(name string)) error {
	entries, err := fs.ReadDir(readDirFS{files}, dir)
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); !entry.IsDir() {
			visit(name)
		} else if err := walk(files, name, visit); err != nil {
			return err
		}
	}
	return err
}

// readDirFS lets [fs.ReadDir] read one of Hugo's file systems.
type readDirFS struct{ files afero.Fs }

func (r readDirFS) Open(name string) (fs.File, error) { return r.files.Open(name) }

// Publishers implements [build.Builder]. Besides the files that are known in
// advance, a page publishes its bundle's resources, and any template can
// publish an asset or text of its own.
func (b *Builder) Publishers(address string) (outputs []*build.Output, all bool) {
	if b.complete {
		return nil, false
	}
	if b.isLanguageRoot(address) {
		return b.homes(), false
	}
	if b.templatesMayPublish(address) {
		return nil, true
	}
	if mayBePage(address) {
		return nil, false
	}
	for _, owner := range b.bundles {
		if slices.ContainsFunc(owner.hugo.Resources(),
			func(r resource.Resource) bool { return isSourceOf(r, address) }) {
			if len(owner.Outputs) == 0 {
				return nil, true // Whoever uses a headless bundle publishes its files.
			}
			outputs = append(outputs, owner.Outputs[0])
		}
	}
	return outputs, false
}

func isSourceOf(r resource.Resource, address string) bool {
	named, ok := r.(resource.NameNormalizedProvider)
	return ok && r.ResourceType() != "page" && stem(named.NameNormalized()) == stem(address)
}

// stem returns the part of a file's name that survives Hugo's processing.
func stem(name string) string {
	name, _, _ = strings.Cut(path.Base(filepath.ToSlash(name)), ".")
	name, _, _ = strings.Cut(name, "_hu")
	return strings.ReplaceAll(strings.ToLower(name), " ", "-")
}

// isLanguageRoot reports whether Hugo may redirect from an address to the
// default home page, as from /en/ to / or the other way.
func (b *Builder) isLanguageRoot(address string) bool {
	folder := strings.Trim(strings.TrimSuffix(address, "index.html"), "/")
	return folder == "" || folder == b.hugo.Configs.Base.DefaultContentLanguage
}

func (b *Builder) homes() []*build.Output {
	var outputs []*build.Output
	for _, p := range b.site.Pages {
		if p.Kind == "home" && len(p.Outputs) > 0 {
			outputs = append(outputs, p.Outputs[0])
		}
	}
	return outputs
}

// extras is what a site's templates may publish besides pages.
type extras struct {
	// stems are those of the assets, and of the names that templates give to resources.
	stems map[string]bool
	// anything says that a template publishes a resource outright, and anyPage that this
	// may be HTML. anyText says that a template computes the name of a file that it generates.
	anything, anyPage, anyText bool
}

var (
	publishCall  = regexp.MustCompile(`\.Publish\b`)
	computedName = regexp.MustCompile(`resources\.(FromString|ExecuteAsTemplate|Copy|Concat) +[^" ]`)
	literalName  = regexp.MustCompile(`(?:resources\.\w+|"targetPath") +"([^"]+)"`)
	// generatedText matches a call that generates a file, and the extension of its name if that is spelled out.
	generatedText = regexp.MustCompile(`resources\.(?:FromString|ExecuteAsTemplate)\b(?: +(?:\(printf +)?"[^"]*(\.\w+)")?`)
)

// templatesMayPublish reports whether some template may publish a file that
// is no page's output.
func (b *Builder) templatesMayPublish(address string) bool {
	if b.extras == nil {
		b.extras = b.findExtras()
	}
	if mayBePage(address) {
		return b.extras.anyPage
	}
	switch strings.ToLower(path.Ext(address)) {
	case ".css", ".js", ".json", ".xml", ".txt", ".csv", ".ics", ".webmanifest":
		if b.extras.anyText {
			return true
		}
	}
	return b.extras.anything || b.extras.stems[stem(address)]
}

func mayBePage(name string) bool { return output.IsHTML(name) || path.Ext(name) == "" }

func (b *Builder) findExtras() *extras {
	found, hasPageAsset := &extras{stems: map[string]bool{}}, false
	_ = walk(b.hugo.Assets.Fs, "", func(name string) { // There may be no assets.
		found.stems[stem(name)], hasPageAsset = true, hasPageAsset || output.IsHTML(name)
	})
	for _, name := range b.site.TemplateFiles(b.spec) {
		template := b.spec.Read(name)
		if !bytes.Contains(template, []byte("{{")) {
			continue
		}
		if publishCall.Match(template) {
			found.anything = true
			found.anyPage = found.anyPage || hasPageAsset || slices.ContainsFunc(generatedText.FindAllSubmatch(template, -1),
				func(call [][]byte) bool { return mayBePage(string(call[1])) })
		}
		found.anyText = found.anyText || computedName.Match(template)
		for _, match := range literalName.FindAllSubmatch(template, -1) {
			found.stems[stem(string(match[1]))] = true
		}
	}
	return found
}

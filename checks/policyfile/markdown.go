package policyfile

import (
	"encoding/json"
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

// Markdown is the input for a Markdown file.
type Markdown struct {
	// The file's name in the project, with forward slashes.
	Path string `json:"path"`
	// The fields of the front matter, spelled as in the file. Dates are text.
	FrontMatter map[string]any `json:"front_matter"`
	// The text after the front matter, with LF line endings.
	Body string `json:"body"`
	// The line of the file on which the body starts.
	BodyLine int       `json:"body_line"`
	Headings []Heading `json:"headings"`
	Links    []Link    `json:"links"`
	Images   []Image   `json:"images"`
}

// Heading is a heading in the body.
type Heading struct {
	Level int    `json:"level"`
	Text  string `json:"text"`
	Line  int    `json:"line"`
}

// Link is a link in the body, in Markdown or HTML.
type Link struct {
	URL string `json:"url"`
	// Empty for a link in HTML.
	Text string `json:"text"`
	Line int    `json:"line"`
}

// Image is an image in the body, in Markdown or HTML.
type Image struct {
	URL  string `json:"url"`
	Alt  string `json:"alt"`
	Line int    `json:"line"`
}

func (f *file) readMarkdown(pass *checks.Pass) {
	p := page.New(f.name, []byte(f.text))
	if fault := p.Front().Fault; fault != nil && p.MeansFrontMatter() {
		f.refuse(pass, fault.Pos.Line, "its front matter does not parse: "+fault.Message)
		return
	}
	parsed, err := p.Markdown()
	if err != nil {
		f.refuse(pass, 0, err.Error())
		return
	}
	input := Markdown{
		Path: f.name, FrontMatter: p.Front().Values(),
		Body: strings.ReplaceAll(f.text[p.BodyStart():], "\r\n", "\n"), BodyLine: p.LineAt(p.BodyStart()),
		Headings: []Heading{}, Links: []Link{}, Images: []Image{},
	}
	for _, heading := range p.OutlineOf(parsed).Headings {
		input.Headings = append(input.Headings, Heading{heading.Level, strings.TrimSpace(heading.Text), heading.Line})
	}
	input.addLinks(p, parsed)
	encoded, err := json.Marshal(input)
	if err != nil {
		f.refuse(pass, 1, err.Error())
		return
	}
	f.decode(pass, encoded)
}

// addLinks lists each link and image where it is used, not where it is defined.
func (m *Markdown) addLinks(p *page.Page, parsed *page.Document) {
	_ = ast.Walk(parsed.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			m.addNode(p, parsed, node)
		}
		return ast.WalkContinue, nil
	})
	for _, span := range parsed.BareURLs() {
		m.Links = append(m.Links, Link{p.Text(span), p.Text(span), p.LineAt(span.Start)})
	}
	slices.SortStableFunc(m.Links, func(a, b Link) int { return a.Line - b.Line })
}

func (m *Markdown) addNode(p *page.Page, parsed *page.Document, node ast.Node) {
	line := p.LineAt(parsed.Start(node))
	switch node := node.(type) {
	case *ast.Link:
		m.Links = append(m.Links, Link{p.Text(parsed.Locate(node.Destination, 0)), p.PlainText(node), line})
	case *ast.Image:
		m.Images = append(m.Images, Image{p.Text(parsed.Locate(node.Destination, 0)), p.PlainText(node), line})
	case *ast.AutoLink:
		m.Links = append(m.Links, Link{string(node.URL(p.Source)), string(node.Label(p.Source)), line})
	case *ast.RawHTML, *ast.HTMLBlock:
		for tag := range page.Tags(parsed.Masked, page.HTMLSpan(node)) {
			values := map[string]string{}
			for _, attribute := range tag.Attributes {
				values[attribute.Name] = html.UnescapeString(p.Text(attribute.Value))
			}
			if line := p.LineAt(tag.Span.Start); tag.Name == "img" {
				m.Images = append(m.Images, Image{values["src"], values["alt"], line})
			} else if url, links := values["href"]; links && tag.Name == "a" {
				m.Links = append(m.Links, Link{url, "", line})
			}
		}
	}
}

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
)

const fileCount = 2000

func markdownFile(n int) string {
	return fmt.Sprintf("docs/section-%d/page-%d.md", n/pagesPerSection, n)
}

// generateMarkdown writes a repository of plain Markdown without faults. All of
// markdownlint's rules are on, for both linters.
func (b *bench) generateMarkdown(files int) string {
	dir, random := b.folder(), rand.New(rand.NewPCG(2, 0))
	for n := range files {
		var page strings.Builder
		fmt.Fprintf(&page, "# Page %d\n", n)
		for part := range 4 {
			fmt.Fprintf(&page, "\n## Part %d\n\n%s\nSee [another page](../%s#part-%d).\n",
				part, prose(random, 10), strings.TrimPrefix(markdownFile(random.IntN(files)), "docs/"), random.IntN(4))
		}
		fmt.Fprintf(&page, "\n![Logo](../logo.svg)\n\n- One\n- Two\n\n```go\nfmt.Println(%d)\n```\n", n)
		b.write(filepath.Join(dir, markdownFile(n)), page.String())
	}
	b.write(filepath.Join(dir, "docs", "logo.svg"), siteFiles["static/logo.svg"])
	b.write(filepath.Join(dir, ".markdownlint.json"), `{"MD013": {"line_length": 120}}`)
	b.write(filepath.Join(dir, "gatepost.yaml"),
		"after_tool:\n  match: {artifact: \"**/*.md\"}\n  checks: [lint.markdown, links.internal]\n")
	b.commit(dir)
	return dir
}

// markdown times lint and links on plain Markdown.
func (b *bench) markdown() {
	dir := b.generateMarkdown(fileCount)
	b.compare("Lint and links", dir, "docs", []string{markdownFile(0)}, "rumdl, then lychee",
		"rumdl check --no-cache", "lychee --offline --include-fragments --no-progress")
}

const (
	deploymentPolicy = `package main

containers contains container if some container in input.spec.template.spec.containers

deny contains sprintf("%s has no fixed version", [c.image]) if {
	some c in containers
	endswith(c.image, ":latest")
}

deny_root contains sprintf("%s may run as root", [input.metadata.name]) if {
	input.kind == "Deployment"
	not input.spec.template.spec.securityContext.runAsNonRoot
}

warn contains sprintf("%s has no memory limit", [c.name]) if {
	some c in containers
	not c.resources.limits.memory
}
`
	deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
spec:
  replicas: 2
  selector:
    matchLabels: {app: app-%[1]d}
  template:
    metadata:
      labels: {app: app-%[1]d}
    spec:
      securityContext: {runAsNonRoot: true}
      containers:
        - name: app
          image: registry.example/app:1.%[1]d
          ports:
            - containerPort: 8080
          resources:
            limits: {memory: 128Mi}
`
)

// generateDeployments writes a repository of configuration files that pass a policy.
func (b *bench) generateDeployments(files int) string {
	dir := b.folder()
	for n := range files {
		b.write(filepath.Join(dir, "k8s", fmt.Sprintf("app-%d.yaml", n)), fmt.Sprintf(deployment, n))
	}
	b.write(filepath.Join(dir, "app.toml"), "[server]\nport = 8080\n")
	b.write(filepath.Join(dir, "Dockerfile"), "FROM alpine:3\nUSER app\n")
	b.write(filepath.Join(dir, "policy", "main.rego"), deploymentPolicy)
	b.write(filepath.Join(dir, "gatepost.yaml"),
		"after_tool:\n  match: {artifact: [\"k8s/*.yaml\", \"*.toml\", Dockerfile]}\n  checks: [policy.file]\n")
	b.commit(dir)
	return dir
}

// filePolicies times policy.file. gatepost parses YAML and TOML, and starts gatepost-hugo for a Dockerfile.
func (b *bench) filePolicies() {
	b.compare("policy.file", b.generateDeployments(fileCount), "k8s",
		[]string{"k8s/app-0.yaml", "app.toml", "Dockerfile"}, "conftest", "conftest test")
}

// compare times a check through each interface, on a folder and on single files.
// The peers are command lines that take a path, and run one after another.
func (b *bench) compare(check, dir, folder string, files []string, peerName string, peers ...string) {
	row := func(work, path string, prepare func() process) {
		var ours, theirs samples
		for range 3 * b.rounds {
			b.freshHome()
			ours = append(ours, b.time(prepare()))
			var total time.Duration
			for _, peer := range peers {
				total += b.time(line(dir, peer+" "+path))
			}
			theirs = append(theirs, total)
		}
		b.row(check+", "+work, ours, peerName, theirs, "")
	}
	all := fmt.Sprint(fileCount, " files")
	row(all, folder, command(dir, "gatepost check --strict "+folder).prepare)
	row(all+", the Action", folder, func() process { return b.action(dir, "") })
	for _, file := range files {
		row(file, file, command(dir, "gatepost check --strict "+file).prepare)
		row(file+", after an edit", file, func() process {
			b.time(line(dir, "gatepost trust --yes"), b.hook(dir, "SessionStart", "", nil))
			hook := b.edit(dir, file, b.read(dir, file)+fmt.Sprintf("\n## Edit %d\n", b.calls))
			hook.silent = true
			return hook
		})
	}
}

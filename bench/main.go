// Command bench times gatepost and its peers as whole processes, taking turns in
// one run, and prints a Markdown table. It finds all programs on PATH; make
// bench puts them there. Arguments are further Hugo sites to time.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

func main() {
	log.SetFlags(0)
	only := flag.String("only", "gate,sites,photos,links,files,growth", "the groups to run")
	sizes := flag.String("pages", "200,2000,20000", "the sizes of the generated sites")
	rounds := flag.Int("rounds", 3, "how often the slower work is timed")
	flag.Parse()
	if err := run(*rounds, strings.Split(*only, ","), strings.FieldsFunc(*sizes, func(r rune) bool { return r == ',' }), flag.Args()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(rounds int, groups, sizes, folders []string) error {
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := &bench{scratch: scratch, rounds: rounds}

	fmt.Printf("%s/%s, %d cores. Times are medians.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Work | gatepost | Peer | Peer's time | Speed-up | Notes |\n|---|--:|---|--:|--:|---|")
	if slices.Contains(groups, "gate") {
		b.gate()
		b.powerShell()
		b.policies()
		b.state()
	}
	if slices.Contains(groups, "sites") {
		var pages []int
		for _, size := range sizes {
			count, err := strconv.Atoi(size)
			if err != nil {
				return err
			}
			pages = append(pages, count)
		}
		b.generatedSites(pages)
		for _, folder := range folders {
			b.site(filepath.Base(folder), b.copySite(folder))
		}
	}
	if slices.Contains(groups, "photos") {
		b.site("200 pages with a photo each", b.generatePhotoSite(200))
	}
	if slices.Contains(groups, "links") {
		b.links()
	}
	if slices.Contains(groups, "files") {
		b.markdown()
		b.filePolicies()
	}
	if slices.Contains(groups, "growth") {
		b.growth("Markdown files", fileCount, b.markdownJobs)
		b.growth("YAML files", fileCount, b.deploymentJobs)
		b.growth("gates", 50, b.policyJobs)
		b.growth("commits and calls", 500, b.historyJobs)
	}
	return b.err
}

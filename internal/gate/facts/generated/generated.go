// Package generated knows, by name, the files and folders that builds and other
// tools make and would make again.
package generated

import (
	"path"
	"slices"
	"strings"
)

// Sign is how strongly a name says that a tool made the file.
type Sign int

// The signs, from the weakest.
const (
	// None is the sign of an ordinary name.
	None Sign = iota
	// Possible names, such as ui-dist, are output only where git ignores them.
	Possible
	// Usual names, such as tmp, are output where git ignores them, and are taken
	// for output where git cannot be asked.
	Usual
	// Likely names, such as build, are output unless the folder holds sources.
	Likely
	// Certain names, such as node_modules, are used for nothing else.
	Certain
)

// Each list has a space before and after every name.
const (
	certainNames = " node_modules bower_components __pycache__ __pypackages__ .pytest_cache .mypy_cache" +
		" .ruff_cache .hypothesis .tox .nox .eggs .venv venv .ipynb_checkpoints htmlcov .next .nuxt .output" +
		" .svelte-kit .astro .angular .vite .turbo .nx .parcel-cache .docusaurus .expo .cache .sass-cache" +
		" .jekyll-cache .nyc_output .eslintcache .stylelintcache .pnpm-store .npm .terraform .terragrunt-cache" +
		" .serverless .aws-sam cdk.out .gradle .dart_tool .build .stack-work dist-newstyle .zig-cache zig-out" +
		" zig-cache DerivedData Pods _gen _site _build _dist _vendor .hugo_cache hugo_cache .hugo_build.lock" +
		" hugo_stats.json storybook-static playwright-report test-results .DS_Store Thumbs.db .coverage .tmp .temp" +
		" CMakeFiles CMakeCache.txt .pagefind _pagefind .wrangler .netlify .vercel .swc .rollup.cache .webpack" +
		" .phpunit.cache .bundle .direnv __MACOSX nohup.out .lycheecache .gatsby-cache lcov-report .reports" +
		" .benchmarks .pytype .pyre .kotlin .cxx .dub .elixir_ls elm-stuff .shadow-cljs .cpcache .quarto .nitro" +
		" .vinxi .open-next blob-report .playwright-mcp .contentlayer .velite next-env.d.ts lcov.info" +
		" package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb go.sum Cargo.lock poetry.lock uv.lock" +
		" Gemfile.lock composer.lock Podfile.lock "
	certainEndings = " .pyc .pyo .py[co] .py[cod] .egg-info .egg .whl .o .a .so .obj .class .out .test .prof .log" +
		" .tmp .temp .bak .orig .rej .swp .swo .tsbuildinfo .map .aux .pid .cache .gcov .gcda .gcno .coverprofile" +
		" .tfplan "
	likelyFolders = " build builds dist out target obj coverage "
	usualFolders  = " output bin vendor deps tmp temp cache logs log generated "
	// Below one of these, a likely or usual name is only possible.
	sourceFolders = " content layouts archetypes assets static data i18n src source internal cmd pkg lib scripts" +
		" .github "
	// A folder is possible if its name ends in one of these words, or is one of those.
	outputWords   = " build dist out output target coverage cache tmp temp generated gen compiled bundle "
	outputFolders = " builds public lib esm cjs es types typings reports artifacts release site "
	// The folders in which public is a site's output.
	siteFolders = " site docs website blog www hugo exampleSite "

	sourceEndings = " .c .h .cc .cpp .hpp .go .rs .py .rb .java .kt .swift .cs .php .ts .tsx .jsx .vue .svelte" +
		" .scss .sh .ps1 .md .mdx .rst .tex .tf .sql .cmake .mk .gradle .ipynb Makefile Dockerfile "
	dataEndings = " .db .sqlite .sqlite3 .duckdb .tfstate .kdbx .dump .docx .xlsx .psd "
)

func in(list, name string) bool { return name != "" && strings.Contains(list, " "+name+" ") }

// Of returns the strongest sign in a name, which is relative to the project and
// may have wildcards, and the part of the name that gives the sign.
func Of(name string) (sign Sign, giver string) {
	parts := strings.Split(name, "/")
	for i := range parts {
		if found := ofPart(parts[:i], parts[i], i == len(parts)-1); found > sign {
			sign, giver = found, strings.Join(parts[:i+1], "/")
		}
	}
	return sign, giver
}

func ofPart(above []string, part string, last bool) Sign {
	parent, atTop := "", len(above) == 0
	if !atTop {
		parent = above[len(above)-1]
	}
	inSources := slices.ContainsFunc(above, func(folder string) bool { return in(sourceFolders, folder) })
	switch {
	case in(certainNames, part), strings.HasSuffix(part, ".egg-info"), last && isLeftover(part),
		parent == ".yarn" && part == "cache", parent == ".vitepress" && (part == "dist" || part == "cache"):
		return Certain
	case in(likelyFolders, part) && !inSources,
		atTop && hasPrefix(part, "build-", "build_", "dist-", "dist_", "cmake-build-"),
		part == "public" && (atTop || in(siteFolders, parent) && (len(above) == 1 || parent == "exampleSite")):
		return Likely
	case in(usualFolders, part) && !inSources,
		atTop && (in(" resources site env ", part) || hasPrefix(part, "tmp-", "tmp_", "tmp.", "tmp*")),
		atTop && hasPrefix(part, "temp-", "temp_", "temp.", "temp*"):
		return Usual
	}
	name := strings.Trim(part, "_")
	if last && (strings.Contains(name, "generated") || strings.Contains(name, ".gen.") ||
		strings.Contains(name, ".pb.")) ||
		!last && (in(outputFolders, name) || in(outputWords, name[strings.LastIndexAny(name, "-_.")+1:])) {
		return Possible
	}
	return None
}

func isLeftover(base string) bool {
	if in(certainEndings, path.Ext(base)) || hasPrefix(base, "coverage.", ".coverage.", "npm-debug.log") {
		return !IsSource(base)
	}
	return strings.HasSuffix(base, "~") || strings.HasSuffix(base, ".min.js") || strings.HasSuffix(base, ".min.css") ||
		strings.HasSuffix(base, ".log.*")
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// IsSource reports whether a file is of a kind that people write.
func IsSource(name string) bool {
	return (in(sourceEndings, path.Ext(name)) || in(sourceEndings, path.Base(name))) &&
		!strings.HasSuffix(name, ".d.ts")
}

// IsData reports whether a file is of a kind that no build makes again, wherever
// it lies: a database, a document or an upload.
func IsData(name string) bool {
	return in(dataEndings, path.Ext(strings.TrimSuffix(name, ".bak"))) && path.Base(name) != "Thumbs.db" ||
		strings.Contains("/"+name, "/uploads/")
}

// MarksOutput reports whether a file says that a tool made the folder that holds it.
func MarksOutput(base string) bool { return base == "CACHEDIR.TAG" || base == "pyvenv.cfg" }

// IsProgram reports whether a file that starts with these bytes was compiled.
func IsProgram(start string) bool {
	return hasPrefix(start, "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90", "\x00asm")
}

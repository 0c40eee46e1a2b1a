package main

import (
	"fmt"
	"strings"
)

const formula = `class Gatepost < Formula
  desc %q
  homepage %q
  version %q
  license "Apache-2.0"

%s
  def install
    bin.install "gatepost", "gatepost-hugo"
    generate_completions_from_executable(bin/"gatepost", "completion")
  end

  test do
    assert_match "external_write", shell_output("#{bin}/gatepost gate -- 'git push'", 1)
  end
end
`

const download = `  if %s && %s
    url "%s/releases/download/v%s/%s"
    sha256 %q
  end
`

func (r release) writeFormula(path string) error {
	home := "https://github.com/" + r.Repository
	conditions := map[string]string{
		"darwin": "OS.mac?", "linux": "OS.linux?", "amd64": "Hardware::CPU.intel?", "arm64": "Hardware::CPU.arm?",
	}
	var downloads strings.Builder
	for _, archive := range r.Artifacts {
		if archive.Type != "Archive" || conditions[archive.Goos] == "" {
			continue
		}
		sum, ok := strings.CutPrefix(archive.Extra.Checksum, "sha256:")
		if !ok {
			return fmt.Errorf("%s has no SHA-256 checksum", archive.Name)
		}
		fmt.Fprintf(&downloads, download, conditions[archive.Goos], conditions[archive.Goarch],
			home, r.Version, archive.Name, sum)
	}
	return writeFile(path, fmt.Appendf(nil, formula, description, home, r.Version, downloads.String()), 0o644)
}

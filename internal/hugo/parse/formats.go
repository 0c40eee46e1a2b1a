package parse

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	dockerfile "github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/open-policy-agent/conftest/parser/cyclonedx"
	"github.com/open-policy-agent/conftest/parser/docker"
	dotenv "github.com/open-policy-agent/conftest/parser/dotenv"
	"github.com/open-policy-agent/conftest/parser/edn"
	"github.com/open-policy-agent/conftest/parser/hcl1"
	"github.com/open-policy-agent/conftest/parser/hcl2"
	"github.com/open-policy-agent/conftest/parser/ignore"
	"github.com/open-policy-agent/conftest/parser/ini"
	"github.com/open-policy-agent/conftest/parser/jsonc"
	"github.com/open-policy-agent/conftest/parser/nginx"
	"github.com/open-policy-agent/conftest/parser/properties"
	"github.com/open-policy-agent/conftest/parser/spdx"
	"github.com/open-policy-agent/conftest/parser/toml"
	"github.com/open-policy-agent/conftest/parser/vcl"
	xmlparser "github.com/open-policy-agent/conftest/parser/xml"
	"golang.org/x/net/html/charset"

	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

type unmarshaler interface {
	Unmarshal(content []byte, value any) error
}

func parserFor(format string) unmarshaler {
	return map[string]unmarshaler{
		"cyclonedx": &cyclonedx.Parser{}, "dockerfile": &docker.Parser{}, "dotenv": &dotenv.Parser{},
		"edn": &edn.Parser{}, "hcl1": &hcl1.Parser{}, "hcl2": &hcl2.Parser{}, "ignore": &ignore.Parser{},
		"ini": &ini.Parser{}, "jsonc": &jsonc.Parser{}, "nginx": &nginx.Parser{}, "properties": &properties.Parser{},
		"spdx": &spdx.Parser{}, "toml": &toml.Parser{}, "vcl": &vcl.Parser{}, "xml": wellFormedXML{},
	}[format]
}

func parseFile(file wire.File) (parsed wire.Parsed) {
	defer func() {
		if crash := recover(); crash != nil {
			parsed = wire.Parsed{Fault: fmt.Sprint("the parser gave up: ", crash)}
		}
	}()
	var value any
	err := parserFor(file.Format).Unmarshal(file.Content, &value)
	if err == nil {
		parsed.Value, err = json.Marshal(value)
	}
	if err != nil {
		return fault(file, err)
	}
	return parsed
}

// wellFormedXML refuses what conftest's parser would silently cut short.
type wellFormedXML struct{}

func (wellFormedXML) Unmarshal(content []byte, value any) error {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return new(xmlparser.Parser).Unmarshal(content, value)
		} else if err != nil {
			return err
		}
	}
}

// lineInMessage matches "line 3", "Line 3", "At 3:1" and ":3,1".
var lineInMessage = lazy.Regexp(`(?:\b[Ll]ine:? |\bAt |[\[ ]:)(\d+)\b`)

// fault finds the line of a parser's error. Most give it only in their words.
func fault(file wire.File, err error) wire.Parsed {
	parsed := wire.Parsed{Fault: err.Error()}
	if _, cause, wrapped := strings.Cut(parsed.Fault, ": "); wrapped && errors.Unwrap(err) != nil {
		parsed.Fault = cause
	}
	located, isDocker := errors.AsType[*dockerfile.LocationError](err)
	switch match := lineInMessage.Get().FindStringSubmatch(parsed.Fault); {
	case isDocker && len(located.Locations) > 0 && len(located.Locations[0]) > 0:
		parsed.Line = located.Locations[0][0].Start.Line
	case file.Format == "dotenv": // Its messages quote the line, which may hold a secret.
		parsed.Line = quotedLine(file.Content, parsed.Fault)
		parsed.Fault = "a line is not NAME=value, or a quote is not closed"
	case file.Format == "ini":
		parsed.Line = quotedLine(file.Content, parsed.Fault)
	case match != nil:
		parsed.Line, _ = strconv.Atoi(match[1]) // Too many digits leave the line unknown.
	}
	return parsed
}

// quotedLine returns the longest line of content that a message repeats, or 0.
func quotedLine(content []byte, message string) int {
	found, longest := 0, 0
	for i, line := range strings.Split(string(content), "\n") {
		if line = strings.TrimSpace(line); len(line) > longest && strings.Contains(message, line) {
			found, longest = i+1, len(line)
		}
	}
	return found
}

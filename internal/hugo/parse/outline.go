package parse

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// outline returns the blocks of a Terraform file. Of a file with faults it
// returns what can be read, and leaves the faults for Terraform to report.
func outline(file wire.File) []wire.Block {
	var parsed *hcl.File
	if strings.HasSuffix(file.Name, ".json") {
		parsed, _ = hcljson.Parse(file.Content, file.Name)
	} else {
		parsed, _ = hclsyntax.ParseConfig(file.Content, file.Name, hcl.InitialPos)
	}
	return blocksOf(parsed.Body, map[string]int{
		"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "provider": 1, "terraform": 0,
	})
}

// blocksOf returns the blocks of the given types, which map to their number of labels.
func blocksOf(body hcl.Body, types map[string]int) []wire.Block {
	schema := &hcl.BodySchema{}
	for name, labels := range types {
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name, LabelNames: make([]string, labels)})
	}
	content, _, _ := body.PartialContent(schema)
	var blocks []wire.Block
	for _, block := range content.Blocks {
		found := wire.Block{Type: block.Type, Labels: block.Labels, Line: block.TypeRange.Start.Line}
		if labels := block.LabelRanges; len(labels) > 0 { // In JSON, the last label is the block's own line.
			found.Line = labels[len(labels)-1].Start.Line
		}
		switch block.Type {
		case "module":
			found.Source = sourceOf(block.Body)
		case "terraform":
			blocks = append(blocks,
				blocksOf(block.Body, map[string]int{"backend": 1, "cloud": 0, "required_providers": 0})...)
		}
		blocks = append(blocks, found)
	}
	return blocks
}

func sourceOf(call hcl.Body) string {
	content, _, _ := call.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "source"}}})
	if source := content.Attributes["source"]; source != nil {
		if value, faults := source.Expr.Value(nil); !faults.HasErrors() && value.Type() == cty.String &&
			!value.IsNull() {
			return value.AsString()
		}
	}
	return ""
}

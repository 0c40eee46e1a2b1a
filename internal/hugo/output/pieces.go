package output

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"sync"
)

// pieceBytes is the least size of a piece.
const pieceBytes = 800

// pieces scans pages piece by piece, and remembers the pieces that come again. Most
// of a site's HTML is its menus, header and footer.
type pieces struct {
	mu sync.RWMutex
	// known holds nil for a piece that was seen once.
	known map[uint64]*scanned
	seed  maphash.Seed
}

func newPieces() *pieces { return &pieces{known: map[uint64]*scanned{}, seed: maphash.MakeSeed()} }

// scanPage gives the same as [scan].
func (p *pieces) scanPage(content []byte) (page scanned) {
	for least := pieceBytes; len(content) > 0; {
		end := afterEndTag(content, least)
		piece := p.scanPiece(content[:end])
		if !piece.endsWithTag && end < len(content) {
			least = 2 * end // The cut fell in a script, a comment or an attribute.
			continue
		}
		page.links, page.ids = append(page.links, piece.links...), append(page.ids, piece.ids...)
		page.emptyLinks = append(page.emptyLinks, piece.emptyLinks...)
		page.base = cmp.Or(page.base, piece.base)
		page.refresh, page.canonical = cmp.Or(piece.refresh, page.refresh), cmp.Or(piece.canonical, page.canonical)
		content, least = content[end:], pieceBytes
	}
	return page
}

// afterEndTag returns where the first thing like an end tag ends, from an offset on.
func afterEndTag(content []byte, from int) int {
	_, rest, _ := bytes.Cut(content[min(from, len(content)):], []byte("</"))
	_, rest, _ = bytes.Cut(rest, []byte(">"))
	return len(content) - len(rest)
}

func (p *pieces) scanPiece(content []byte) *scanned {
	key := maphash.Bytes(p.seed, content)
	p.mu.RLock()
	known, seen := p.known[key]
	p.mu.RUnlock()
	if known != nil {
		return known
	}
	found := scan(content)
	if seen {
		known = &found
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.known[key] = known
	return &found
}

package pack

import (
	"encoding/binary"
	"sort"
	"strconv"
	"strings"
)

// The compiled pack is a tree that is read in place. A node is a kind byte, a
// 32-bit length, and then either that many bytes of text or that many 32-bit
// offsets of children. Equal nodes are stored once. The last four bytes give
// the offset of the root.
const (
	word   = 4
	header = 1 + word
)

// kind says what a node stands for.
type kind byte

const (
	kindNull kind = iota
	kindTrue
	kindFalse
	kindNumber
	kindString
	kindVar
	kindRef
	kindArray
	kindSet
	kindObject // keys and values in turn, sorted by key
	kindArrayComprehension
	kindSetComprehension
	kindObjectComprehension
	kindCall
	kindEvery
	kindNot
	kindAbsent

	// The kinds of a [condition]. One that always holds has kindNull.
	kindAll        // all of its parts hold
	kindAny        // one of its parts holds
	kindExists     // there is a value at the place
	kindOneOf      // a value there is one of the texts
	kindNoneOf     // a value there is none of them
	kindContaining // a value there contains one of them
)

// node is a position in the compiled pack.
type node struct {
	blob string
	at   int
}

func rootOf(blob string) node { return node{blob, number(blob, len(blob)-word)} }

func number(blob string, at int) int {
	return int(binary.LittleEndian.Uint32([]byte(blob[at : at+word])))
}

func (n node) kind() kind       { return kind(n.blob[n.at]) }
func (n node) len() int         { return number(n.blob, n.at+1) }
func (n node) text() string     { return n.blob[n.at+header:][:n.len()] }
func (n node) child(i int) node { return node{n.blob, number(n.blob, n.at+header+i*word)} }

func (n node) isTrue() bool { return n.kind() == kindTrue }

func (n node) number() int {
	value, _ := strconv.Atoi(n.text()) // The writer spelled it.
	return value
}

// find follows keys down through objects.
func (n node) find(keys ...string) (node, bool) {
	for _, key := range keys {
		if n.kind() != kindObject {
			return node{}, false
		}
		i, found := sort.Find(n.len()/2, func(i int) int { return strings.Compare(key, n.child(2*i).text()) })
		if !found {
			return node{}, false
		}
		n = n.child(2*i + 1)
	}
	return n, true
}

// each decodes every child.
func each[T any](n node, decode func(node) T) []T {
	items := make([]T, n.len())
	for i := range items {
		items[i] = decode(n.child(i))
	}
	return items
}

// offset is the position of a node that has been written.
type offset uint32

// writer builds a compiled pack, children first.
type writer struct {
	blob    []byte
	written map[string]offset
}

func (w *writer) put(k kind, length int, payload []byte) offset {
	encoded := append(binary.LittleEndian.AppendUint32([]byte{byte(k)}, uint32(length)), payload...)
	at, ok := w.written[string(encoded)]
	if !ok {
		at = offset(len(w.blob))
		w.written[string(encoded)] = at
		w.blob = append(w.blob, encoded...)
	}
	return at
}

func (w *writer) text(k kind, text string) offset { return w.put(k, len(text), []byte(text)) }

func (w *writer) list(k kind, children ...offset) offset {
	var payload []byte
	for _, child := range children {
		payload = binary.LittleEndian.AppendUint32(payload, uint32(child))
	}
	return w.put(k, len(children), payload)
}

func (w *writer) number(value int) offset { return w.text(kindNumber, strconv.Itoa(value)) }

func (w *writer) texts(texts []string) offset {
	return writeList(w, kindArray, texts, func(text string) offset { return w.text(kindString, text) })
}

func (w *writer) bool(value bool) offset {
	if value {
		return w.list(kindTrue)
	}
	return w.list(kindFalse)
}

// finish returns the pack whose root is given.
func (w *writer) finish(root offset) []byte {
	return binary.LittleEndian.AppendUint32(w.blob, uint32(root))
}

// writeList writes items as the children of one node.
func writeList[T any](w *writer, k kind, items []T, write func(T) offset) offset {
	children := make([]offset, len(items))
	for i, item := range items {
		children[i] = write(item)
	}
	return w.list(k, children...)
}

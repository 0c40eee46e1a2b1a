package store

// MaxKeptBytes is the size of the largest file of which a copy is kept for
// gatepost undo.
const MaxKeptBytes = 32 << 20

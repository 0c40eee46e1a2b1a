package secret

// pieceBytes is the shortest part of a credential that [Pieces] recognises.
const pieceBytes = 10

// Pieces recognises parts of known credentials, such as a quotation that was
// cut short leaves behind and [Redact] cannot tell from other text.
type Pieces map[string]bool

// PiecesOf returns the pieces of the credentials that [Find] reports in source.
func PiecesOf(source string) Pieces {
	pieces := Pieces{}
	for _, match := range Find(source) {
		for at := match.Start; at+pieceBytes <= match.End; at++ {
			pieces[source[at:at+pieceBytes]] = true
		}
	}
	return pieces
}

// Redact is like the function [Redact], and hides the pieces too.
func (p Pieces) Redact(text string) string {
	found := suspects(text)
	for at := 0; len(p) > 0 && at+pieceBytes <= len(text); at++ {
		if p[text[at:at+pieceBytes]] {
			found = append(found, Match{Start: at, End: at + pieceBytes})
		}
	}
	return mask(text, merged(found), 0, len(text))
}

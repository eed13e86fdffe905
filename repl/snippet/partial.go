package snippet

import (
	"go/token"
	"slices"
	"strings"
)

// Partial gives the item that is being typed at the end of text, with its open
// brackets closed, for completion. It may have syntax errors. Statements just
// before it are included, so that their variables are known.
func Partial(text string) (Item, bool) {
	closing := map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}
	text = Clean(text)
	var closers strings.Builder
	for _, bracket := range slices.Backward(openBrackets(lex(text))) {
		closers.WriteString(closing[bracket.token])
	}
	s := newSnippet("", text+closers.String())
	if len(s.Items) == 0 || s.checkEncoding() != nil {
		return Item{}, false
	}
	last := s.Items[len(s.Items)-1]
	for _, earlier := range slices.Backward(s.Items[:len(s.Items)-1]) {
		if last.Kind != Statement || earlier.Kind != Statement && earlier.Kind != Variables {
			break
		}
		last.start = earlier.start
	}
	return last, last.Kind != Import && last.Kind != Command && last.Kind != packageClause
}

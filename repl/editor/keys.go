package editor

import (
	"strings"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

type keyCode int

const (
	keyUnknown keyCode = iota
	keyText            // one typed character
	keyPaste           // text that arrived all at once, with \n for its line breaks
	keyLine            // a line and its break, unmarked: a paste, or typing over a slow link
	keyEnter
	keyNewline
	keyTab
	keyBackTab
	keyUp
	keyDown
	keyLeft
	keyRight
	keyWordLeft
	keyWordRight
	keyHome
	keyEnd
	keyBackspace
	keyDelete
	keyKillWordLeft
	keyKillWordRight
	keyKillToStart
	keyKillToEnd
	keyYank
	keyTranspose
	keySearch
	keyCancel
	keyClear
	keySuspend
	keyInterrupt
	keyEOF
)

type key struct {
	code keyCode
	text string
}

const (
	escape     = "\x1b"
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

var controlKeys = map[byte]keyCode{
	readline.CharLineStart: keyHome,
	readline.CharBackward:  keyLeft,
	readline.CharInterrupt: keyInterrupt,
	readline.CharDelete:    keyEOF,
	readline.CharLineEnd:   keyEnd,
	readline.CharForward:   keyRight,
	readline.CharBell:      keyCancel,
	readline.CharCtrlH:     keyBackspace,
	readline.CharKill:      keyKillToEnd,
	readline.CharCtrlL:     keyClear,
	readline.CharNext:      keyDown,
	readline.CharPrev:      keyUp,
	readline.CharBckSearch: keySearch,
	readline.CharTranspose: keyTranspose,
	readline.CharCtrlU:     keyKillToStart,
	readline.CharCtrlW:     keyKillWordLeft,
	readline.CharCtrlY:     keyYank,
	readline.CharCtrlZ:     keySuspend,
	readline.CharBackspace: keyBackspace,
}

// escapeKeys is keyed by what follows the escape character.
var escapeKeys = map[string]keyCode{
	"": keyCancel, "\r": keyNewline, "\n": keyNewline, "[Z": keyBackTab, "[3~": keyDelete,
	"[A": keyUp, "OA": keyUp, "[B": keyDown, "OB": keyDown,
	"[C": keyRight, "OC": keyRight, "[D": keyLeft, "OD": keyLeft,
	"[H": keyHome, "OH": keyHome, "[1~": keyHome, "[7~": keyHome,
	"[F": keyEnd, "OF": keyEnd, "[4~": keyEnd, "[8~": keyEnd,
	"b": keyWordLeft, "[1;5D": keyWordLeft, "[1;3D": keyWordLeft,
	"f": keyWordRight, "[1;5C": keyWordRight, "[1;3C": keyWordRight,
	"d": keyKillWordRight, "\x7f": keyKillWordLeft,
}

// decode splits a burst of input into keys. The rest is the start of a
// character, an escape sequence or a bracketed paste whose end is still to come.
func decode(input string) (keys []key, rest string) {
	for input != "" {
		var size int
		switch {
		case strings.HasPrefix(input, pasteStart):
			text, _, ended := strings.Cut(input[len(pasteStart):], pasteEnd)
			if !ended {
				return keys, input
			}
			keys = append(keys, key{keyPaste, normalise(text)})
			size = len(pasteStart) + len(text) + len(pasteEnd)
		case strings.HasPrefix(input, escape):
			if size = escapeSize(input); size > 0 {
				keys = append(keys, key{code: escapeKeys[input[1:size]]})
			}
		case isControl(input[0]):
			keys, size = append(keys, key{code: controlKeys[input[0]]}), 1
		default:
			size = textSize(input)
			keys = append(keys, textKeys(normalise(input[:size]))...)
		}
		if size == 0 {
			break
		}
		input = input[size:]
	}
	return keys, input
}

// textKeys tells typing from pasting where the terminal does not mark pastes:
// fingers send one character at a time. Tabs that end a burst of one line are
// still keys, since a slow link delivers a word and its Tab together.
func textKeys(text string) (keys []key) {
	tabs := 0
	if !strings.Contains(text, "\n") {
		word := strings.TrimRight(text, "\t")
		text, tabs = word, len(text)-len(word)
	}
	switch {
	case text == "\n":
		keys = append(keys, key{code: keyEnter})
	case utf8.RuneCountInString(text) == 1:
		keys = append(keys, key{keyText, text})
	case text != "" && strings.IndexByte(text, '\n') == len(text)-1:
		keys = append(keys, key{keyLine, text})
	case text != "":
		keys = append(keys, key{keyPaste, text})
	}
	for range tabs {
		keys = append(keys, key{code: keyTab})
	}
	return keys
}

func isControl(c byte) bool {
	return c < ' ' && c != '\t' && c != '\r' && c != '\n' || c == readline.CharBackspace
}

// textSize measures the whole characters before the first control key.
func textSize(input string) int {
	size := 0
	for utf8.FullRuneInString(input[size:]) && !isControl(input[size]) {
		_, n := utf8.DecodeRuneInString(input[size:])
		size += n
	}
	return size
}

// escapeSize measures the escape sequence that starts input: 0 if it is cut short.
func escapeSize(input string) int {
	switch {
	case len(input) == 1 || input[1] == escape[0] || input[1] >= utf8.RuneSelf:
		return 1
	case input[1] != '[' && input[1] != 'O':
		return 2
	}
	for i := 2; i < len(input); i++ {
		switch c := input[i]; {
		case c >= '@' && c <= '~':
			return i + 1
		case c < ' ' || c > '~':
			return i
		}
	}
	return 0
}

// normalise turns every kind of line break into \n; terminals send \r.
func normalise(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

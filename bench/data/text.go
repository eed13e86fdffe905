package data

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"path/filepath"
	"strings"
)

// language is words whose frequencies follow Zipf's law, and whose lengths grow as they get rarer.
type language struct {
	words []string
	ranks *rand.Zipf
	r     *rand.Rand
}

func newLanguage(r *rand.Rand) *language {
	const vocabulary = 1 << 20
	const vowels, consonants = "aaeeeiioou", "bcddfghhklllmnnnprrrsssttttvwy"
	words := strings.Fields("the of and to a in is that it was for on with as be by at this had not")
	for len(words) < vocabulary {
		word := make([]byte, 2+bits.Len(uint(len(words)))/4+r.IntN(5))
		start := r.IntN(2)
		for i := range word {
			letters := [...]string{consonants, vowels}[(start+i)%2]
			word[i] = letters[r.IntN(len(letters))]
		}
		words = append(words, string(word))
	}
	words[200] = "river" // for grep to find
	return &language{words, rand.NewZipf(r, 1.15, 2, vocabulary-1), r}
}

func (l *language) word() string { return l.words[l.ranks.Uint64()] }

// write writes sentences, one on each line, until it has written so many bytes.
func (l *language) write(w io.Writer, bytes int) {
	var line []byte
	for ; bytes > 0; bytes -= len(line) {
		line = line[:0]
		for range 5 + l.r.IntN(16) {
			line = append(append(line, l.word()...), ' ')
		}
		line[0] -= 'a' - 'A'
		line = append(line[:len(line)-1], ".\n"...)
		_, _ = w.Write(line)
	}
}

const megabyte = 1_000_000

func text(w *bufio.Writer, size Size, r *rand.Rand) { newLanguage(r).write(w, int(size)*megabyte) }

func gzipText(w *bufio.Writer, size Size, r *rand.Rand) {
	packer := gzip.NewWriter(w)
	newLanguage(r).write(packer, int(size)*megabyte)
	_ = packer.Close()
}

func smallFiles(dir string, size Size, r *rand.Rand) error {
	const perMegabyte = 100
	l := newLanguage(r)
	for i := range int(size) * perMegabyte {
		path := filepath.Join(dir, fmt.Sprintf("%05d.txt", i))
		if err := write(path, func(w *bufio.Writer) { l.write(w, megabyte/perMegabyte) }); err != nil {
			return err
		}
	}
	return nil
}

// Lines gives the number of lines in each of the two files of "halves".
func (s Size) Lines() int { return int(s) * megabyte / 2 / 100 }

// halves is two files with the same distinct lines in opposite orders. A line's first 16 bytes identify it.
func halves(dir string, size Size, _ *rand.Rand) error {
	const odd = 0x9e3779b97f4a7c15 // so multiplying by it loses nothing
	for half := range 2 {
		err := write(filepath.Join(dir, fmt.Sprint(half, ".txt")), func(w *bufio.Writer) {
			for i := range size.Lines() {
				if half == 1 {
					i = size.Lines() - 1 - i
				}
				key := uint64(i) * odd
				printf(w, "%016x %020d %020d %020d %019d\n", key, key*odd, key*key, ^key, key>>1)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

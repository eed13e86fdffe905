package editor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	historyLimit = 2000 // entries kept when the file is trimmed
	lockPatience = time.Second
)

// History is the snippets entered so far, oldest first. Its file is private and
// holds one quoted snippet per line; shells that share it take turns by a lock.
// The zero History is empty and has no file.
type History struct {
	path    string
	entries []string
}

// OpenHistory loads the history in the file at path, which need not exist. On
// an error the History is still usable, without a file.
func OpenHistory(path string) (*History, error) {
	h := &History{path: path}
	if err := h.locked(h.load); err != nil {
		return &History{}, err
	}
	return h, nil
}

// Add records a snippet, unless it is blank or repeats the last one. After an
// error, the history goes on without its file.
func (h *History) Add(snippet string) error {
	if strings.TrimSpace(snippet) == "" || len(h.entries) > 0 && h.entries[len(h.entries)-1] == snippet {
		return nil
	}
	h.entries = append(h.entries, snippet)
	if h.path == "" {
		return nil
	}
	err := h.locked(func() error { return writeEntries(h.path, os.O_APPEND, []string{snippet}) })
	if err != nil {
		h.path = ""
	}
	return err
}

func (h *History) locked(work func() error) error {
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(h.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

func (h *History) load() error {
	content, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(content)) {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			h.entries = append(h.entries, entry)
		}
	}
	if len(h.entries) <= 2*historyLimit {
		return nil
	}
	h.entries = h.entries[len(h.entries)-historyLimit:]
	trimmed := h.path + ".new"
	if err := writeEntries(trimmed, os.O_TRUNC, h.entries); err != nil {
		return err
	}
	return os.Rename(trimmed, h.path)
}

func writeEntries(path string, mode int, entries []string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	var lines []byte
	for _, entry := range entries {
		lines = append(strconv.AppendQuote(lines, entry), '\n')
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Chmod(0o600), file.Close())
}

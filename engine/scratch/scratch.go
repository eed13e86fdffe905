// Package scratch owns goshell's folders: a private one for each session, and a
// cache of worker binaries that sessions share.
package scratch

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	sessionPattern = "goshell-session-*"
	lockName       = "lock"
	// readyName appears once the lock is held, so that a sweep spares a folder that is being made.
	readyName = "ready"
)

// Space makes a session's folders on demand, and removes them at its end.
// It is safe for concurrent use.
type Space struct {
	root     string
	sweeping sync.WaitGroup

	mutex   sync.Mutex
	folders map[string]*flock.Flock // by the folder that they are in
}

// New makes a Space whose main folder will be in root or, if that is empty, in
// the user's cache folder: the temporary folder may be in memory. It starts
// removing what killed sessions have left there.
func New(root string) (*Space, error) {
	if root == "" {
		if root = CacheDir(); root == "" {
			root = os.TempDir()
		}
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	s := &Space{root: root, folders: map[string]*flock.Flock{}}
	s.sweeping.Go(func() { sweep(root) })
	return s, nil
}

// CacheDir gives goshell's private cache folder, or "" if the user has none that can be written.
func CacheDir() string {
	dir, err := os.UserCacheDir()
	if dir = filepath.Join(dir, "goshell"); err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return dir
}

// Dir gives the session's main folder.
func (s *Space) Dir() (string, error) { return s.DirIn(s.root) }

// DirIn gives the session's folder in parent, an absolute path.
func (s *Space) DirIn(parent string) (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if lock := s.folders[parent]; lock != nil {
		dir := filepath.Dir(lock.Path())
		if _, err := os.Stat(dir); err == nil {
			return dir, nil
		}
		_ = lock.Close() // someone has removed the folder
	}
	if parent != s.root {
		sweep(parent)
	}
	lock, err := create(parent)
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for scratch data: %w", err)
	}
	s.folders[parent] = lock
	return filepath.Dir(lock.Path()), nil
}

func create(parent string) (*flock.Flock, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, sessionPattern)
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockName))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return lock, os.WriteFile(filepath.Join(dir, readyName), nil, 0o600)
}

// Close removes the session's folders. What it cannot remove, a later sweep will.
func (s *Space) Close() {
	s.sweeping.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for parent, lock := range s.folders {
		_ = lock.Close()
		_ = os.RemoveAll(filepath.Dir(lock.Path()))
		delete(s.folders, parent)
	}
}

// sweep removes the session folders in parent whose lock nobody holds.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent) // it need not exist
	for _, entry := range entries {
		if ours, _ := filepath.Match(sessionPattern, entry.Name()); ours && entry.IsDir() {
			if dir := filepath.Join(parent, entry.Name()); abandoned(dir) {
				_ = os.RemoveAll(dir)
			}
		}
	}
}

func abandoned(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, readyName)); err != nil {
		info, err := os.Stat(dir)
		if err != nil || time.Since(info.ModTime()) < time.Minute {
			return false
		}
	}
	lock := flock.New(filepath.Join(dir, lockName))
	defer func() { _ = lock.Close() }()
	free, _ := lock.TryLock()
	return free
}

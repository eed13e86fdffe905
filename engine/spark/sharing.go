package spark

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"weak"

	"goshell/engine/task/frame"
	"goshell/engine/task/record"
)

// leastShared is the size from which data is worth a broadcast of its own.
const leastShared = 16 << 10

// sharing turns large data into Spark broadcasts, so that it reaches each
// executor once however many tasks and jobs use it. Its failures are record.Faults.
type sharing struct {
	call  frame.Caller
	count int
	files map[string]string // names by path

	mutex sync.Mutex
	lists map[listID]string
}

// listID identifies a list of bytes that never change, by where they are.
type listID struct {
	first weak.Pointer[byte]
	size  int
}

func newSharing(call frame.Caller) *sharing {
	return &sharing{call: call, files: map[string]string{}, lists: map[listID]string{}}
}

func (s *sharing) send(data []byte) string {
	s.count++
	name := fmt.Sprint("shared_", s.count)
	_, err := s.call.Do(frame.Of("share", name).Bytes(data))
	record.Check(err)
	return name
}

// file gives the name of a broadcast of a worker binary. Only the latest few are kept.
func (s *sharing) file(path string) string {
	if s.files[path] == "" {
		if len(s.files) == maxBinaries {
			for _, name := range s.files {
				s.call(frame.Of("release", name))
			}
			clear(s.files)
		}
		content, err := os.ReadFile(path)
		record.Check(err)
		s.files[path] = s.send(content)
	}
	return s.files[path]
}

// list gives the name of a broadcast that holds a list as a frame, or "" if the
// list is small. The broadcast lasts as long as the list's memory.
func (s *sharing) list(list [][]byte) string {
	var first *byte
	size := 0
	for _, item := range list {
		if size += len(item); first == nil && len(item) > 0 {
			first = &item[0]
		}
	}
	if size < leastShared {
		return ""
	}
	id := listID{weak.Make(first), size}
	s.mutex.Lock()
	name := s.lists[id]
	s.mutex.Unlock()
	if name != "" {
		return name
	}
	var whole frame.Frame
	for _, item := range list {
		whole = whole.Bytes(item)
	}
	name = s.send(whole)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lists[id] = name
	runtime.AddCleanup(first, s.release, id)
	return name
}

func (s *sharing) release(id listID) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	go s.call(frame.Of("release", s.lists[id]))
	delete(s.lists, id)
}

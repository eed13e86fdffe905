package pattern

import (
	"reflect"
	"regexp"
	"sync"
	"sync/atomic"
	"unsafe"
)

// maxCached bounds a Cache, since a function may make a new pattern for every record.
const maxCached = 1024

// Cache keeps what one call in a program has compiled. The zero Cache is ready
// to use, and it is safe for concurrent use.
type Cache struct {
	last    atomic.Pointer[entry]
	mutex   sync.Mutex
	entries map[string]*entry
}

type entry struct {
	expression string
	program    func() *program
	regexp     func() (*regexp.Regexp, error)
	longest    uintptr // the offset in a Regexp of the flag that Longest sets
}

// find gives nil once the cache is full of other patterns.
func (c *Cache) find(expression string) *entry {
	if e := c.last.Load(); e != nil && e.expression == expression {
		return e
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := c.entries[expression]
	if e == nil && len(c.entries) < maxCached {
		if c.entries == nil {
			c.entries = map[string]*entry{}
		}
		e = newEntry(expression)
		c.entries[expression] = e
	}
	c.last.Store(e)
	return e
}

func newEntry(expression string) *entry {
	// A Regexp has no method that tells whether it prefers the longest match.
	field, known := reflect.TypeFor[regexp.Regexp]().FieldByName("longest")
	return &entry{
		expression: expression, longest: field.Offset,
		regexp: sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(expression) }),
		program: sync.OnceValue(func() *program {
			if !known || field.Type.Kind() != reflect.Bool {
				return nil
			}
			return compile(expression)
		}),
	}
}

// Compile is regexp.Compile. Each result is a copy, which its user may change.
func (c *Cache) Compile(expression string) (*regexp.Regexp, error) {
	if e := c.find(expression); e != nil {
		if re, err := e.regexp(); err == nil {
			return new(*re), nil
		}
	}
	return regexp.Compile(expression)
}

// MustCompile is regexp.MustCompile.
func (c *Cache) MustCompile(expression string) *regexp.Regexp {
	if re, err := c.Compile(expression); err == nil {
		return re
	}
	return regexp.MustCompile(expression)
}

// MatchString is regexp.MatchString.
func (c *Cache) MatchString(expression, text string) (bool, error) {
	re, err := c.Compile(expression)
	return err == nil && c.Of(re).MatchString(text), err
}

// Of gives re with quicker methods.
func (c *Cache) Of(re *regexp.Regexp) Regexp { return Regexp{re, c} }

// program gives nil if regexp must do the matching.
func (r Regexp) program() *program {
	e := r.cache.find(r.re.String())
	if e == nil {
		return nil
	}
	if p := e.program(); p != nil && !*(*bool)(unsafe.Add(unsafe.Pointer(r.re), e.longest)) {
		return p
	}
	return nil
}

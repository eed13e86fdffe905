package ui

import (
	"fmt"
	"strings"
)

// level is how much goes to standard error.
type level int

const (
	levelError level = iota // errors only
	levelWarn               // notes, and live progress on a terminal
	levelInfo               // finished jobs and stages
	levelDebug              // finished tasks
)

// SetLogLevel takes error, warn, info or debug, in any case, or one of Spark's
// other names, which stand for the nearest of those.
func (u *UI) SetLogLevel(name string) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch strings.ToLower(name) {
	case "error", "fatal", "off":
		u.level = levelError
	case "warn":
		u.level = levelWarn
	case "info":
		u.level = levelInfo
	case "debug", "trace", "all":
		u.level = levelDebug
	default:
		return fmt.Errorf("unknown log level %q: want error, warn, info or debug", name)
	}
	return nil
}

// LogLevel gives the name of the log level.
func (u *UI) LogLevel() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return [...]string{"error", "warn", "info", "debug"}[u.level]
}

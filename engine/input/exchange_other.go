//go:build !linux && !darwin

package input

import "errors"

// exchange would swap two names atomically.
func exchange(_, _ string) error { return errors.ErrUnsupported }

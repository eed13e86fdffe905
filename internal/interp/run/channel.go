package run

import (
	"reflect"
	"runtime"
)

// Select is Go's select statement, and with one case a send or a receive. It
// gives -1 if wait is false and no case is ready. Stopping the task ends the wait.
func (g *Guard) Select(cases []reflect.SelectCase, wait bool) (chosen int, received reflect.Value, ok bool) {
	g.Poll()
	n := len(cases)
	if !wait {
		chosen, received, ok = reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectDefault}))
		if chosen == n {
			chosen = -1
		}
		return chosen, received, ok
	}
	if done := g.Done(); done != nil {
		cases = append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(done)})
	}
	g.Wait(func() { chosen, received, ok = reflect.Select(cases) })
	if chosen == n || g.Stopped() {
		runtime.Goexit()
	}
	return chosen, received, ok
}

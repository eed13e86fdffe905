package builtins

// Call is one call of an operation.
type Call struct{}

func contextOps() []*Op { return []*Op{{Name: "Version", run: func(*Call) {}}} }

package builtins

import (
	"context"
	"go/types"
	"reflect"
	"sync"
	"sync/atomic"
	"weak"

	"goshell/engine"
	"goshell/engine/codegen"
	"goshell/engine/lineage"
	"goshell/internal/diag"
	"goshell/internal/interp"
)

// Lifter takes functions out of the shell. Its errors are *diag.Error.
type Lifter interface {
	// Lift gives the kernel of a func value that was passed at pos. It will be
	// given values of these types, or parts of them.
	Lift(fn interp.Value, given []types.Type, pos diag.Pos) (*codegen.Kernel, error)
	// Methods gives a kernel, without a Value, that holds the methods which fmt may call for a type.
	Methods(t types.Type, pos diag.Pos) (*codegen.Kernel, error)
}

// Display shows things to the user.
type Display interface {
	// Format gives a value on one line, as at the prompt.
	Format(v interp.Value) string
	// Table shows a slice or map; more says that the RDD has further rows.
	Table(rows interp.Value, more bool)
	// Bars charts a slice of pairs, or a map, with numbers for values.
	Bars(pairs interp.Value)
	Histogram(edges []float64, counts []int)
	SetLogLevel(level string) error
	UIWebURL() string
}

// Config is what a Context works with.
type Config struct {
	Engine  *engine.Engine
	Machine *interp.Machine
	Lifter  Lifter
	Display Display
	Version string
	// Running gives the context of the snippet that is running now.
	Running func() context.Context
}

// Context is the state behind sc. It is safe for concurrent use; jobs take turns.
type Context struct {
	Config
	prelude codegen.Prelude

	rdds, accumulators atomic.Int64 // how many have been made

	// running is held for a job, and for any change to what jobs read.
	running       sync.Mutex
	persisted     []weak.Pointer[lineage.RDD]
	checkpointing bool // some RDD has been marked for a checkpoint
	checkpointDir string
}

// NewContext makes a Context. Bind must be called before it is used.
func NewContext(config Config) *Context { return &Context{Config: config} }

// Bind takes the checked Prelude, before that is added to the Machine.
func (c *Context) Bind(prelude *types.Package) {
	c.prelude = codegen.Prelude{Package: prelude}
	for name, host := range map[string]reflect.Type{
		"RDD":         reflect.TypeFor[*RDD](),
		"Broadcast":   reflect.TypeFor[*Broadcast](),
		"Accumulator": reflect.TypeFor[*Accumulator](),
	} {
		c.Machine.Opaque(prelude.Scope().Lookup(name).(*types.TypeName), host)
	}
}

// Invocation is the arguments of one call of an Op.
type Invocation struct {
	Pos diag.Pos
	// Args holds those that were given, by parameter name. A variadic one is a slice.
	Args    map[string]interp.Value
	Results []*interp.Type
}

// Invoke calls an operation. Its error is a *diag.Error or ctx's.
func (c *Context) Invoke(ctx context.Context, op *Op, in Invocation) ([]reflect.Value, error) {
	call := &Call{Context: c, Invocation: in, ctx: ctx, name: op.Name}
	err := call.attempt(func() { op.run(call) })
	results := call.results
	// An RDD's plan holds on to its Call, and must neither keep nor read the shell's values.
	call.Args, call.results = nil, nil
	return results, err
}

package repl

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
	"time"

	"goshell/builtins"
	"goshell/internal/diag"
	"goshell/ui"
	"goshell/ui/words"
)

// This file holds the commands that look at RDDs and at the session.

// rdd evaluates an expression, if its type says that it is an RDD.
func (sh *shell) rdd(c call, expression string) (*builtins.RDD, error) {
	name, code := c.code(expression)
	t, err := sh.session.TypeOf(name, code)
	if err != nil {
		return nil, err
	}
	if builtins.Handle(t) != "RDD" {
		return nil, &diag.Error{
			Message: fmt.Sprintf("this command needs an RDD, and was given a value of type %s", typeText(t)),
			Hint:    "give it an RDD's name, or a chain without the action at its end",
		}
	}
	v, err := sh.session.Value(c.ctx, name, code)
	if err != nil {
		return nil, err
	}
	rdd, _ := v.Data.Interface().(*builtins.RDD)
	if rdd == nil {
		return nil, fmt.Errorf("%s has been declared, but not given an RDD", expression)
	}
	return rdd, nil
}

func (sh *shell) explain(c call) error {
	rdd, err := sh.rdd(c, c.argument)
	if err != nil {
		return err
	}
	stages, err := sh.session.Builtins().Explain(c.ctx, rdd)
	if err == nil {
		sh.ui.Explain(stages)
	}
	return err
}

func (sh *shell) trace(c call) error {
	rdd, err := sh.rdd(c, c.argument)
	if err != nil {
		return err
	}
	trace, err := sh.session.Builtins().Trace(c.ctx, rdd)
	if err == nil {
		sh.ui.Trace(trace)
	}
	return err
}

func (sh *shell) partitions(c call) error {
	rdd, err := sh.rdd(c, c.argument)
	if err != nil {
		return err
	}
	sizes, err := sh.session.Builtins().PartitionSizes(c.ctx, rdd)
	if err == nil {
		sh.ui.Partitions(sizes)
	}
	return err
}

func (sh *shell) lose(c call) error {
	split := strings.LastIndexAny(c.argument, " \t")
	partition, err := strconv.Atoi(c.argument[split+1:])
	if split < 0 || err != nil {
		return &diag.Error{Message: ":lose needs an RDD and the number of a partition", Hint: "for example, :lose words 0"}
	}
	expression := strings.TrimRight(c.argument[:split], " \t,")
	rdd, err := sh.rdd(c, expression)
	if err != nil {
		return err
	}
	if err := sh.session.Builtins().Lose(rdd, partition); err != nil {
		return err
	}
	sh.remark("Partition %d is lost. The next action that needs it will compute it again.", partition)
	return nil
}

func (sh *shell) showType(c call) error {
	t, err := sh.session.TypeOf(c.code(c.argument))
	if err == nil {
		sh.printf("%s\n", sh.ui.Paint(ui.Type, typeText(t)))
	}
	return err
}

func typeText(t types.Type) string {
	if results, ok := t.(*types.Tuple); ok && results.Len() == 0 {
		return "(no value)"
	}
	return diag.TypeName(types.Default(t))
}

func (sh *shell) vars(c call) error {
	objects := sh.session.Objects()
	if len(objects) == 0 {
		sh.remark("Nothing is declared yet.")
	}
	return sh.session.Run(c.ctx, func() {
		for _, obj := range objects {
			if variable, ok := obj.(*types.Var); ok {
				sh.ui.Summary(obj.Name(), sh.session.Var(variable))
			} else {
				sh.ui.SummaryDecl(obj)
			}
		}
	})
}

func (sh *shell) time(c call) error {
	name, code := c.code(c.argument)
	start := time.Now()
	if err := sh.eval(c.ctx, name, code); err != nil {
		return err
	}
	elapsed := time.Since(start)
	sh.ui.Settle()
	sh.remark("took %s", words.Duration(elapsed))
	return nil
}

func (sh *shell) reset(call) error {
	old := sh.session
	if err := sh.startSession(); err != nil {
		return err
	}
	old.Builtins().Stop()
	clear(sh.saved) // those files hold what the new session cannot write again
	if sh.prompt != nil {
		sh.remark("Every name is forgotten, and every cache freed.")
	}
	return nil
}

func (sh *shell) log(c call) error {
	if c.argument != "" {
		return sh.ui.SetLogLevel(c.argument)
	}
	sh.printf("%s\n", sh.ui.LogLevel())
	return nil
}

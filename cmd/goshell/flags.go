package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"unicode"

	"github.com/docker/go-units"
	"github.com/spf13/pflag"

	"goshell/engine"
	"goshell/streaming"
)

// version is set for a release, with -ldflags "-X main.version=...".
var version string

const usage = `goshell is a Go shell for Spark-style RDDs.

Usage:
  goshell [options]                      start the prompt, or run piped input
  goshell [options] FILE [ARG...]        run a script; FILE - is standard input
  goshell [options] -e CODE [ARG...]     run CODE
  goshell translate FILE                 print a PySpark or Scala file as Go
  goshell streaming OPTION...            run a Hadoop Streaming job; -help lists its options
  goshell --help | --version

Options:
%s
Example:
  goshell -e 'sc.TextFile("sample:two_roads.txt").FlatMap(strings.Fields).Count()'
`

// options are what the command line says.
type options struct {
	print     string   // the help or the version, if that is all that is wanted
	code      []string // of each -e
	file      string
	translate bool     // print the script as Go, and do not run it
	args      []string // os.Args as snippets see it
	engine    engine.Config
	logLevel  string
	streaming *streaming.Job // run this, and no script
	sparkLog  string
	ui        string
}

// usageError is a wrong command line.
type usageError struct{ error }

func parseFlags(args []string) (*options, error) {
	opts := &options{}
	flags := pflag.NewFlagSet("goshell", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetInterspersed(false) // what follows the script's name is the script's
	flags.StringArrayVarP(&opts.code, "eval", "e", nil, "run `CODE`; each further -e adds a line")
	flags.StringVar(&opts.engine.Master, "master", "", "where tasks run: `M` is local, local[N], local[*] (the default) or a Spark master's URL")
	flags.StringVar(&opts.engine.Exec, "exec", "", "how task functions run: `MODE` is auto (the default), interpret or compile")
	memory := flags.String("memory", "", "spill to disk past `SIZE`, such as 256m or 4g (default: half of the machine's memory)")
	flags.StringVar(&opts.engine.LocalDir, "local-dir", "", "keep shuffles, caches and spills under `DIR` (default: in your cache folder)")
	flags.StringVar(&opts.logLevel, "log-level", "", "`LEVEL` is error, warn, info (jobs and stages) or debug (tasks too)")
	flags.StringVar(&opts.ui, "ui", "", "serve the web UI at `ADDR`, or off (default: at the prompt only, on loopback port 4040 or the next free one)")
	flags.StringArrayVar(&opts.engine.Conf, "conf", nil, "pass `KEY=VALUE` to Spark; may be repeated")
	flags.StringVar(&opts.engine.ExecutorBinary, "executor-binary", "", "send Spark's executors the goshell at `PATH`, if their platform is not this one")
	flags.StringVar(&opts.sparkLog, "spark-log", "", "append Spark's own log to `FILE`")
	wantVersion := flags.Bool("version", false, "print the version")
	wantHelp := flags.BoolP("help", "h", false, "print this help")
	flags.Lookup("version").Hidden, flags.Lookup("help").Hidden = true, true // they have a line under Usage
	if err := cmp.Or(checkDashes(args, flags), flags.Parse(args)); err != nil {
		return nil, usageError{err}
	}
	if opts.code == nil && flags.Arg(0) == "streaming" {
		if err := opts.parseStreaming(flags.Args()[1:], flags); err != nil {
			return nil, usageError{err}
		}
	}
	switch {
	case *wantHelp:
		opts.print = fmt.Sprintf(usage, flags.FlagUsagesWrapped(80))
	case *wantVersion:
		opts.print = fmt.Sprintf("goshell %s (%s, %s/%s)\n", currentVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	}
	if flags.Changed("memory") {
		size, err := units.RAMInBytes(*memory)
		if err != nil || size <= 0 || size < units.MiB && !strings.ContainsFunc(*memory, unicode.IsLetter) {
			return nil, usageError{fmt.Errorf("--memory is a size with a unit, such as 256m or 4g, not %q", *memory)}
		}
		opts.engine.Memory = size
	}
	opts.args = append([]string{"goshell"}, flags.Args()...)
	if opts.translate = opts.code == nil && flags.Arg(0) == "translate"; opts.translate {
		if opts.file = flags.Arg(1); flags.NArg() != 2 || opts.file == "" || len(opts.file) > 1 && opts.file[0] == '-' {
			return nil, usageError{errors.New("translate takes one file of Python or Scala, or - for standard input")}
		}
	} else if opts.code == nil && flags.NArg() > 0 {
		opts.file, opts.args = flags.Arg(0), flags.Args()
		if opts.file == "" {
			return nil, usageError{errors.New("the script's name is empty")}
		}
	}
	return opts, nil
}

// checkDashes refuses a long option with one dash, as Go's own tools take them.
// Otherwise -exec would be -e with the code "xec".
func checkDashes(args []string, flags *pflag.FlagSet) error {
	for i := 0; i < len(args) && strings.HasPrefix(args[i], "-") && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		long := flags.Lookup(name)
		if long != nil && !strings.HasPrefix(args[i], "--") {
			return fmt.Errorf("write --%s, with two dashes", name)
		}
		if !hasValue && (name == "e" || long != nil && long.NoOptDefVal == "") {
			i++ // its value
		}
	}
	return nil
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return version
}

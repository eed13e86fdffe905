// Package streaming is `goshell streaming`, which runs a Hadoop Streaming job:
// it reads Hadoop's command line, and plans the job as pipes around a sorted shuffle.
package streaming

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Usage is the command's help.
const Usage = `goshell streaming runs a Hadoop Streaming job.

Usage:
  goshell streaming -input PATH... -output DIR -mapper COMMAND -reducer COMMAND

Options:
  -input PATH...         files, folders or globs; may be repeated
  -output DIR            a new folder, for part-00000... and _SUCCESS
  -mapper COMMAND        reads input lines, and prints key, tab, value
  -reducer COMMAND       reads those lines sorted by key; NONE for no reducers
  -combiner COMMAND      reduces each mapper's output first
  -numReduceTasks N      1 by default; with 0 the mappers write the output
  -file PATH...          puts files in the commands' working folder
  -files A,B#NAME        likewise; #NAME renames one
  -cmdenv NAME=VALUE     sets a variable for the commands
  -partitioner CLASS     only org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  -D PROPERTY=VALUE      separators, key fields and the like

goshell's own options, such as --master, may come anywhere.

Example:
  goshell streaming -input 'logs/*' -output counts -mapper 'cut -f1' -reducer 'uniq -c'
`

// ErrHelp is what Parse gives when the Usage is asked for.
var ErrHelp = errors.New("help was asked for")

// Job is a command line, understood.
type Job struct {
	inputs                    []string
	output                    string
	mapper, combiner, reducer []string // words; nil passes lines on unchanged
	files                     []shipped
	environ                   []string
	settings
}

// shipped is a file or folder that the commands find in their working folder.
type shipped struct{ path, name string }

// Parse reads the arguments after "streaming".
func Parse(args []string) (*Job, error) {
	job, given := new(Job), properties{}
	for len(args) > 0 {
		option := args[0]
		if args = args[1:]; len(option) > len("-D") && strings.HasPrefix(option, "-D") {
			option, args = "-D", append([]string{option[len("-D"):]}, args...)
		}
		if !strings.HasPrefix(option, "-") {
			return nil, fmt.Errorf("%q follows no option; put quotes around a command that has arguments", option)
		}
		name := strings.TrimLeft(option, "-")
		set := job.setter(name, given)
		switch {
		case name == "help" || name == "h" || name == "info":
			return nil, ErrHelp
		case name == "verbose":
			continue
		case set == nil:
			return nil, fmt.Errorf("the option %s is not supported", option)
		case len(args) == 0:
			return nil, fmt.Errorf("%s needs a value", option)
		}
		// A shell may have expanded a glob into many paths.
		count := 1
		for (name == "input" || name == "file") && count < len(args) && !strings.HasPrefix(args[count], "-") {
			count++
		}
		for _, value := range args[:count] {
			if err := set(value); err != nil {
				return nil, fmt.Errorf("%s %s: %w", option, value, err)
			}
		}
		args = args[count:]
	}
	if len(job.inputs) == 0 || job.output == "" {
		return nil, errors.New("a streaming job needs -input and -output")
	}
	var err error
	job.settings, err = given.settings()
	job.environ = append(given.environ(), job.environ...)
	return job, err
}

// setter gives what takes an option's value, or nil if there is no such option.
func (j *Job) setter(option string, given properties) func(value string) error {
	command := func(words *[]string) func(string) error {
		return func(value string) (err error) {
			*words, err = splitCommand(value)
			return err
		}
	}
	only := func(class string) func(string) error {
		return func(value string) error {
			if className(value) != class {
				return fmt.Errorf("only %s is supported", class)
			}
			return nil
		}
	}
	property := func(name string) func(string) error {
		return func(value string) error { return given.set(name + "=" + value) }
	}
	return map[string]func(string) error{
		"input":    func(path string) error { j.inputs = append(j.inputs, path); return nil },
		"output":   func(dir string) error { j.output = dir; return nil },
		"mapper":   command(&j.mapper),
		"combiner": command(&j.combiner),
		"reducer": func(value string) error {
			if value == "NONE" {
				return property(reducerOption)("0")
			}
			return command(&j.reducer)(value)
		},
		"numReduceTasks": property(reducerOption),
		"partitioner":    property(partitionerClass),
		"D":              given.set,
		"jobconf":        given.set,
		"inputformat":    only("TextInputFormat"),
		"outputformat":   only("TextOutputFormat"),
		"file":           j.ship,
		"files":          j.shipAll,
		"cacheFile":      j.shipAll,
		"cmdenv": func(setting string) error {
			if strings.Index(setting, "=") < 1 {
				return errors.New("it must be NAME=VALUE")
			}
			j.environ = append(j.environ, setting)
			return nil
		},
	}[option]
}

func className(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

// splitCommand divides a command at spaces outside quotes. As in Hadoop, a
// quote also ends a word, and a backslash is an ordinary character.
func splitCommand(command string) ([]string, error) {
	if strings.HasPrefix(command, "org.apache.") || command == "aggregate" {
		if strings.HasPrefix(className(command), "Identity") {
			return nil, nil
		}
		return nil, errors.New("classes of Java are not supported; name a program")
	}
	var words []string
	for _, match := range regexp.MustCompile(`'([^']*)'|"([^"]*)"|([^\s'"]+)|['"]`).FindAllStringSubmatch(command, -1) {
		switch match[0] {
		case `'`, `"`:
			return nil, errors.New("a quote is not closed")
		case "|":
			return nil, errors.New(`no shell runs the command; for a pipeline, write "sh -c 'a | b'"`)
		}
		words = append(words, match[1]+match[2]+match[3])
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	return words, nil
}

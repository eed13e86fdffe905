package streaming

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"goshell/engine/task/fields"
)

func parse(args ...string) (*Job, error) {
	return Parse(append([]string{"-input", "in", "-output", "out"}, args...))
}

func TestCommandsAreSplitAsHadoopDoes(t *testing.T) {
	for command, want := range map[string][]string{
		`tr " " \n`:          {"tr", " ", `\n`},
		`awk -F, '{ "$1" }'`: {"awk", "-F,", `{ "$1" }`},
		`cut -d';' -f2`:      {"cut", "-d", ";", "-f2"},
		`sh -c 'a | b'`:      {"sh", "-c", "a | b"},
		"org.apache.hadoop.mapred.lib.IdentityMapper": nil,
	} {
		if got, err := splitCommand(command); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}

func TestSortOptions(t *testing.T) {
	for options, want := range map[string][]fields.Span{
		"-nr":           {{FirstField: 1, FirstByte: 1, Numeric: true, Reverse: true}},
		"-k 2.3n,4.5r":  {{FirstField: 2, FirstByte: 3, LastField: 4, LastByte: 5, Numeric: true, Reverse: true}},
		"-k2n -k1,1 -r": {{FirstField: 2, FirstByte: 1, Numeric: true}, {FirstField: 1, FirstByte: 1, LastField: 1, Reverse: true}},
	} {
		job, err := parse("-D", "mapred.output.key.comparator.class=a.KeyFieldBasedComparator", "-D", "mapred.text.key.comparator.options="+options)
		if err != nil || !reflect.DeepEqual(job.order.Spans, want) {
			t.Errorf("%s: got %+v, %v; want %+v", options, job, err, want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for want, args := range map[string][]string{
		"-archives is not supported":              {"-archives", "a.tgz"},
		"-mapper needs a value":                   {"-mapper"},
		`"x.py" follows no option`:                {"-mapper", "python", "x.py"},
		"a quote is not closed":                   {"-mapper", "grep 'a"},
		"for a pipeline":                          {"-mapper", "cut -f1 | sort"},
		"-reducer aggregate: classes of Java":     {"-reducer", "aggregate"},
		"-numReduceTasks -1: it must be a number": {"-numReduceTasks", "-1"},
		"only TextInputFormat":                    {"-inputformat", "a.SequenceFileInputFormat"},
		"only KeyFieldBasedPartitioner":           {"-partitioner", "my.Partitioner"},
		"-k0 is not":                              {"-D", "mapred.text.key.partitioner.options=-k0"},
		"record.delimiter is not supported":       {"-D", "textinputformat.record.delimiter=;"},
		"a separator cannot be empty":             {"-D", "stream.map.output.field.separator="},
		"only the codec":                          {"-D", "mapred.output.compress=true"},
		"it must be NAME=VALUE":                   {"-cmdenv", "A"},
		"a/x.py has the same name":                {"-file", "a/x.py", "b/x.py"},
		`"../x" cannot be a name`:                 {"-files", "a#../x"},
	} {
		if _, err := parse(args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

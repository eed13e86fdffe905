package streaming

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"goshell/engine/input"
	"goshell/engine/task/fields"
)

// The properties that options set too.
const (
	reducerOption    = "-numReduceTasks" // it outranks mapreduce.job.reduces
	partitionerClass = "mapreduce.job.partitioner.class"
)

// settings are what a job's properties say.
type settings struct {
	mappers, reducers int // 0 mappers leaves it to the input's size
	// Each Joiner is what the next step expects.
	mapOutput, combinerOutput, reduceOutput fields.Format
	route, order                            fields.Selection
	codec                                   string
	anyExitStatus                           bool
}

// properties are the -D options, by the names that they were given under.
type properties map[string]string

func (p properties) set(setting string) error {
	name, value, ok := strings.Cut(setting, "=")
	if !ok || name == "" {
		return errors.New("it must be PROPERTY=VALUE")
	}
	p[name] = value
	return nil
}

// environ gives the properties as Hadoop shows them to commands.
func (p properties) environ() []string {
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if name != reducerOption {
			environ = append(environ, regexp.MustCompile(`[^0-9A-Za-z]`).ReplaceAllString(name, "_")+"="+p[name])
		}
	}
	return environ
}

// reader takes properties out of a copy, and keeps the first complaint.
type reader struct {
	left properties
	last string // the latest that was read, as NAME=VALUE
	err  error
}

// text gives the value of the first of a property's names that is set.
func (r *reader) text(otherwise string, names ...string) string {
	for _, name := range slices.Backward(names) {
		if value, ok := r.left[name]; ok {
			otherwise, r.last = value, name+"="+value
			delete(r.left, name)
		}
	}
	return otherwise
}

func (r *reader) check(ok bool, complaint string) {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("%s: %s", strings.Replace(r.last, reducerOption+"=", reducerOption+" ", 1), complaint)
	}
}

func (r *reader) number(otherwise, least int, names ...string) int {
	n, err := strconv.Atoi(r.text(strconv.Itoa(otherwise), names...))
	r.check(err == nil && n >= least && n <= input.MaxPartitions, fmt.Sprintf("it must be a number from %d to %d", least, input.MaxPartitions))
	return n
}

func (r *reader) flag(otherwise bool, names ...string) bool {
	value, err := strconv.ParseBool(r.text(strconv.FormatBool(otherwise), names...))
	r.check(err == nil, "it must be true or false")
	return value
}

func (r *reader) separator(names ...string) string {
	separator := r.text("\t", names...)
	r.check(separator != "", "a separator cannot be empty")
	return separator
}

// class reports whether a property names the one class that is supported besides Hadoop's default.
func (r *reader) class(standard, other string, names ...string) bool {
	class := className(r.text(standard, names...))
	r.check(class == standard || class == other, "only "+other+" is supported")
	return class == other
}

func (p properties) settings() (settings, error) {
	r := &reader{left: maps.Clone(p)}
	s := settings{
		mappers:       r.number(0, 0, "mapreduce.job.maps", "mapred.map.tasks"),
		reducers:      r.number(1, 0, reducerOption, "mapreduce.job.reduces", "mapred.reduce.tasks"),
		anyExitStatus: !r.flag(true, "stream.non.zero.exit.is.failure"),
	}
	s.mapOutput = fields.Format{
		Separator: r.separator("stream.map.output.field.separator"),
		Count:     r.number(1, 1, "stream.num.map.output.key.fields"),
		Joiner:    r.text("\t", "stream.reduce.input.field.separator"),
	}
	s.reduceOutput = fields.Format{
		Separator: r.separator("stream.reduce.output.field.separator"),
		Count:     r.number(1, 1, "stream.num.reduce.output.key.fields", "stream.num.reduce.output.fields"),
		Joiner:    r.text("\t", "mapreduce.output.textoutputformat.separator", "mapred.textoutputformat.separator"),
	}
	// A combiner writes as a reducer does, but must keep the mapper's keys.
	if s.combinerOutput = s.mapOutput; s.reduceOutput.Separator != s.mapOutput.Separator {
		s.combinerOutput.Separator, s.combinerOutput.Count = s.reduceOutput.Separator, s.reduceOutput.Count
	}
	s.route, s.order = r.keys()
	compress := r.flag(false, "mapreduce.output.fileoutputformat.compress", "mapred.output.compress")
	codec := r.text("", "mapreduce.output.fileoutputformat.compress.codec", "mapred.output.compression.codec")
	if r.check(!compress || className(codec) == "GzipCodec", "only the codec org.apache.hadoop.io.compress.GzipCodec is supported"); compress {
		s.codec = "gzip"
	}
	// The rest tune Hadoop or are the job's own, unless they would change what is read, matched or written.
	changesResults := regexp.MustCompile(`^(stream|textinputformat|mapred(uce)?\.(input|output|fieldsel))\.|^mapred.*\.class$`)
	harmless := regexp.MustCompile(`\.(tmpdir|truncate\.limit|split\.m..size|compress(ion)?\.type)$|^stream\.map\.input\.field\.separator$`)
	for _, name := range slices.Sorted(maps.Keys(r.left)) {
		if changesResults.MatchString(name) && !harmless.MatchString(name) {
			return s, cmp.Or(r.err, fmt.Errorf("the property %s is not supported", name))
		}
	}
	return s, r.err
}

// keys gives the parts of a key that choose its reducer, and that sort it. As in
// Hadoop, their options count only together with their classes.
func (r *reader) keys() (route, order fields.Selection) {
	separator := r.separator("mapreduce.map.output.key.field.separator", "map.output.key.field.separator")
	spans := r.spans("mapreduce.partition.keypartitioner.options", "mapred.text.key.partitioner.options")
	if count := r.number(0, 0, "num.key.fields.for.partition"); count > 0 {
		spans = []fields.Span{{FirstField: 1, FirstByte: 1, LastField: count}}
	}
	if r.class("HashPartitioner", "KeyFieldBasedPartitioner", partitionerClass, "mapred.partitioner.class") {
		route = fields.Selection{Separator: separator, Spans: spans}
	}
	spans = r.spans("mapreduce.partition.keycomparator.options", "mapred.text.key.comparator.options")
	if r.class("", "KeyFieldBasedComparator", "mapreduce.job.output.key.comparator.class", "mapred.output.key.comparator.class") {
		order = fields.Selection{Separator: separator, Spans: spans}
	}
	return route, order
}

// spans reads options in the manner of sort, such as "-k2,2nr -k1.3".
func (r *reader) spans(names ...string) []fields.Span {
	var spans []fields.Span
	general := ""
	form := regexp.MustCompile(`^-(?:([nr]+)|k([1-9]\d{0,5})(?:\.([1-9]\d{0,8}))?([nr]*)(?:,(\d{1,6})(?:\.(\d{1,9}))?([nr]*))?)$`)
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // none is 0
		return n
	}
	for _, option := range strings.Fields(strings.ReplaceAll(r.text("", names...), "-k ", "-k")) {
		m := form.FindStringSubmatch(option)
		switch {
		case m == nil:
			r.check(false, fmt.Sprintf("%s is not -n, -r or like -k2,2nr", option))
		case m[1] != "":
			general += m[1]
		default:
			spans = append(spans, ordered(fields.Span{
				FirstField: number(m[2]), FirstByte: max(number(m[3]), 1), LastField: number(m[5]), LastByte: number(m[6]),
			}, m[4]+m[7]))
		}
	}
	if spans == nil && general != "" {
		spans = []fields.Span{{FirstField: 1, FirstByte: 1}}
	}
	for i, span := range spans {
		if !span.Numeric && !span.Reverse {
			spans[i] = ordered(span, general)
		}
	}
	return spans
}

func ordered(span fields.Span, letters string) fields.Span {
	span.Numeric, span.Reverse = strings.Contains(letters, "n"), strings.Contains(letters, "r")
	return span
}

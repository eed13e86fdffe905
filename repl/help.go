package repl

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"goshell/builtins"
	"goshell/internal/diag"
	"goshell/repl/editor"
	"goshell/ui"
)

const (
	proseWidth = 88 // longer lines are hard to read
	indent     = "  "
)

const introduction = "Type Go, and Enter runs it. `sc` makes RDDs:"

const firstExample = `sc.Range(1, 11).Map(func(n int) int { return n * n }).Collect()`

const furtherHelp = "`:help operations` lists what RDDs can do, and `:help keys` what the keys do. " +
	"Try `:help ReduceByKey` or `:help strings.Fields`."

const keysHelp = `Enter          run the snippet, or start a new line if it is unfinished
Alt-Enter      start a new line in any case
Tab            complete; again to step through the choices
Up, Down       move between lines, and through the history
Ctrl-R         search the history; again for an older match
Ctrl-C         drop the input, or stop what is running
Ctrl-D         leave, at an empty prompt
Ctrl-A, Ctrl-E go to the start or end of the line
Alt-B, Alt-F   go a word back or forward
Ctrl-W, Alt-D  cut the word before or after the cursor
Ctrl-U, Ctrl-K cut to the start or end of the line
Ctrl-Y         put back what was cut
Ctrl-L         clear the screen`

var (
	quotedCode       = regexp.MustCompile("`[^`]*`")
	optionalArgument = regexp.MustCompile(`[( ]\[\w+ `)
)

// prose wraps text to the terminal. Code, which text has in backquotes, is kept
// on one line, and where there are colours, they replace the quotes.
func (sh *shell) prose(text, margin string) string {
	const hardSpace, hiddenQuote = "\u00a0", "\u200b"
	coloured := sh.ui.Paint(ui.Accent, "x") != "x"
	text = quotedCode.ReplaceAllStringFunc(text, func(code string) string {
		if coloured {
			code = strings.ReplaceAll(code, "`", hiddenQuote)
		}
		return strings.ReplaceAll(code, " ", hardSpace)
	})
	lines := ui.Wrap(text, min(sh.ui.Width()-1, proseWidth)-len(margin))
	parts := strings.Split(margin+strings.Join(lines, "\n"+margin), hiddenQuote)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = sh.ui.Paint(ui.Accent, parts[i])
	}
	return strings.ReplaceAll(strings.Join(parts, ""), hardSpace, " ")
}

func (sh *shell) help(c call) error {
	topic := strings.TrimSuffix(c.argument, "()")
	switch topic {
	case "":
		sh.overview()
	case "operations", "ops":
		sh.listOps()
	case "keys":
		sh.printf("%s\n", keysHelp)
	default:
		return sh.helpOn(c.ctx, topic)
	}
	return nil
}

func (sh *shell) overview() {
	sh.printf("%s\n%s%s\n", sh.prose(introduction, ""), indent, sh.painted(firstExample))
	group := ""
	for _, c := range commands() {
		if c.group != group {
			group = c.group
			sh.printf("\n%s\n", sh.ui.Paint(ui.Bold, group))
		}
		sh.printf("%s%s%s\n", indent, sh.ui.Paint(ui.Accent, fmt.Sprintf("%-20s", c.usage())), c.summary)
	}
	sh.printf("\n%s\n", sh.prose(furtherHelp, ""))
}

func (sh *shell) listOps() {
	var groups []builtins.Group
	names := map[builtins.Group][]string{}
	for _, op := range publicOps() {
		if names[op.Group] == nil {
			groups = append(groups, op.Group)
		}
		names[op.Group] = append(names[op.Group], op.Name)
	}
	for _, group := range groups {
		slices.Sort(names[group])
		sh.printf("%s\n%s\n", sh.ui.Paint(ui.Bold, string(group)), sh.prose(strings.Join(names[group], ", "), indent))
	}
	sh.printf("\n%s\n", sh.prose("`:help NAME` explains one, with an example.", ""))
}

// helpOn explains all that a name can mean: a declared name, operations (in any
// case, and after any receiver) and a command.
func (sh *shell) helpOn(ctx context.Context, topic string) error {
	obj := sh.session.Lookup(topic)
	found := obj != nil
	if found {
		sh.helpOnObject(ctx, topic, obj)
	}
	last := topic[strings.LastIndexByte(topic, '.')+1:]
	for _, op := range publicOps() {
		if strings.EqualFold(op.Name, last) && (obj == nil || last == topic) {
			if found {
				sh.printf("\n")
			}
			sh.helpOnOp(op)
			found = true
		}
	}
	if c := findCommand(strings.TrimPrefix(topic, ":")); c != nil {
		sh.helpOnCommand(c)
		found = true
	}
	if found {
		return nil
	}
	hint := ":help lists the commands, and :help operations the operations"
	if near := nearest(topic, sh.topicsLike(topic)); near != "" {
		hint = fmt.Sprintf("did you mean %s?", near)
	}
	return &diag.Error{Message: "there is no help on " + topic, Hint: hint}
}

// publicOps gives the operations that users can call.
func publicOps() []*builtins.Op {
	return slices.DeleteFunc(builtins.Ops(), func(op *builtins.Op) bool { return !token.IsExported(op.Name) })
}

func (sh *shell) helpOnCommand(c *command) {
	sh.printf("%s\n%s%s%s.\n", sh.ui.Paint(ui.Bold, c.usage()), indent, strings.ToUpper(c.summary[:1]), c.summary[1:])
}

func (sh *shell) helpOnOp(op *builtins.Op) {
	var lines []string
	for _, usage := range op.Usage() {
		lines = append(lines, breakAtCommas(usage, sh.ui.Width()-1))
	}
	usages := strings.Join(lines, "\n")
	sh.printf("%s\n%s\n", strings.ReplaceAll(usages, "."+op.Name+"(", "."+sh.ui.Paint(ui.Bold, op.Name)+"("), sh.prose(op.Help, indent))
	if optionalArgument.MatchString(usages) {
		sh.printf("%s%s\n", indent, sh.ui.Paint(ui.Faint, "An argument in [brackets] may be left out."))
	}
	block := func(title, text string) {
		if text = strings.TrimRight(text, "\n"); text != "" {
			sh.printf("%s\n%s%s\n", sh.ui.Paint(ui.Faint, title), indent, strings.ReplaceAll(text, "\n", "\n"+indent))
		}
	}
	block("Example", sh.painted(strings.ReplaceAll(op.Example, "\t", "    ")))
	block("It prints", op.Output)
}

// breakAtCommas wraps a signature between its parameters.
func breakAtCommas(signature string, width int) string {
	var lines []string
	start, comma, depth := 0, 0, 0
	for i, char := range signature + "," {
		switch {
		case strings.ContainsRune("([", char):
			depth++
		case strings.ContainsRune(")]", char):
			depth--
		case char == ',' && depth <= 1 && (depth == 0 || strings.Contains(signature[:i], "(")):
			if i-start >= width-2*len(indent)*min(start, 1) && comma > start {
				lines, start = append(lines, signature[start:comma+1]), comma+2
			}
			comma = i
		}
	}
	return strings.Join(append(lines, signature[start:]), "\n"+indent+indent)
}

func (sh *shell) helpOnObject(ctx context.Context, topic string, obj types.Object) {
	if doc := standardDoc(ctx, topic, obj); doc != "" {
		sh.printf("%s\n", doc)
		return
	}
	if pkg, ok := obj.(*types.PkgName); ok {
		exported := slices.DeleteFunc(pkg.Imported().Scope().Names(), func(name string) bool { return !token.IsExported(name) })
		sh.printf("package %s\n%s\n", pkg.Imported().Path(), sh.prose(strings.Join(exported, ", "), indent))
		return
	}
	if _, isType := obj.(*types.TypeName); isType && builtins.Handle(obj.Type()) != "" {
		sh.printf("%s\n", sh.painted("type "+diag.TypeName(obj.Type()))) // its fields are not the user's
	} else if _, isBuiltin := obj.(*types.Builtin); isBuiltin {
		sh.printf("%s is built into Go.\n", obj.Name())
	} else {
		sh.ui.SummaryDecl(obj)
	}
	if !slices.Contains(sh.session.Objects(), obj) {
		if doc := preludeDoc(obj); doc != "" {
			sh.printf("%s\n", sh.prose(doc, indent))
		}
	}
}

// standardDoc gives the documentation of a standard name, if Go is installed.
// goshell itself holds only such names' types.
func standardDoc(ctx context.Context, topic string, obj types.Object) string {
	_, member, _ := strings.Cut(topic, ".")
	var args []string
	switch _, isPackage := obj.(*types.PkgName); {
	case isPackage:
		return ""
	case obj.Pkg() == nil:
		args = []string{"doc", "-u", "builtin", obj.Name()}
	case obj.Pkg().Path() == "main":
		return ""
	default:
		if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
			receiver := diag.TypeName(fn.Signature().Recv().Type())
			member = receiver[strings.LastIndexByte(receiver, '.')+1:] + "." + fn.Name()
		}
		args = []string{"doc", obj.Pkg().Path(), member}
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "GO111MODULE=off", "GOFLAGS=", "GOTOOLCHAIN=local")
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	_, doc, _ := strings.Cut(string(out), "\n\n") // after the package clause
	return strings.TrimSpace(doc)
}

// preludeDoc gives the comment on a predeclared name.
func preludeDoc(obj types.Object) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package main\n"+builtins.Prelude, parser.ParseComments)
	if err != nil {
		return ""
	}
	name := obj.Name()
	if name == "sc" {
		name = "SparkContext"
	}
	var docs []string
	for node := range ast.Preorder(file) {
		if comment, ok := node.(*ast.CommentGroup); ok && strings.HasPrefix(comment.Text(), name+" ") {
			docs = append(docs, strings.Join(strings.Fields(comment.Text()), " "))
		}
	}
	return strings.Join(docs, "\n")
}

// topicsLike gives the topics that share typed's part up to its last dot.
func (sh *shell) topicsLike(typed string) (topics []string) {
	stem := typed[:strings.LastIndexByte(typed, '.')+1]
	_, names := sh.session.Complete(stem)
	for _, name := range names {
		topics = append(topics, stem+name.Name)
	}
	if stem != "" {
		return topics
	}
	topics = append(topics, "operations", "keys")
	for _, op := range publicOps() {
		topics = append(topics, op.Name)
	}
	for _, c := range commands() {
		topics = append(topics, ":"+c.name)
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

func (sh *shell) completeTopic(typed string) (start int, candidates []editor.Candidate) {
	if strings.Contains(typed, ".") {
		return sh.completeNames(typed)
	}
	return 0, matching(typed, sh.topicsLike(typed))
}

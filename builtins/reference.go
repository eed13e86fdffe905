package builtins

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"
)

//go:generate go test -run TestReference -update

// Usage gives an operation's signatures as users call them, such as
// "RDD[T].Take(count int) []T". Optional parameters are in brackets.
func (op *Op) Usage() []string {
	receiver := regexp.MustCompile(`^(?:\[[^\]]*\])?\((\w+) ((?:RDD\[Pair\[K, V\]\]|[^,)]+))(?:, )?`)
	optional := regexp.MustCompile(`(\w+)\? (func\([^)]*\) \w+|\w+)`)
	var usage []string
	for _, signature := range op.Signatures {
		match := receiver.FindStringSubmatch(signature)
		on, name, rest := match[2], op.Name, signature[len(match[0]):]
		if match[1] == "sc" {
			on = "sc"
		}
		if params, _, _ := strings.Cut(rest, ") RDD[T]"); on == "sc" && params != rest && !strings.Contains(params, "T") {
			name += "[T]"
		}
		usage = append(usage, on+"."+name+"("+optional.ReplaceAllString(rest, "[$1 $2]"))
	}
	return usage
}

// Reference gives the page docs/reference.md.
func Reference() string {
	var page strings.Builder
	page.WriteString("# Reference\n\n<!-- Generated from the operations' definitions by `go generate ./builtins`. -->\n\n" +
		"Every operation, with an example. Parameters in brackets are optional; `n` is a number of partitions.\n" +
		"[The language](language.md) has the rules for types and functions.\n\n")
	groups := []Group{Source, Transformation, PairTransform, Action, Storage, Shared, Setting}
	var body strings.Builder
	for _, group := range groups {
		fmt.Fprintf(&body, "\n## %s\n", group)
		var links []string
		for _, op := range Ops() {
			if op.Group != group || !token.IsExported(op.Name) {
				continue
			}
			title := op.Name
			if strings.HasPrefix(op.Usage()[0], "sc.") {
				title = "sc." + title
			}
			links = append(links, fmt.Sprintf("[%s](#%s)", op.Name, strings.ToLower(strings.ReplaceAll(title, ".", ""))))
			fmt.Fprintf(&body, "\n### %s\n\n`%s`\n\n%s\n\n```go\n%s\n```\n```output\n%s```\n",
				title, strings.Join(op.Usage(), "`  \n`"), op.Help, op.Example, op.Output)
		}
		fmt.Fprintf(&page, "- **%s:** %s\n", group, strings.Join(links, ", "))
	}
	return page.String() + body.String()
}

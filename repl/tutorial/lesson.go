package tutorial

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed lessons/*.md
var lessonFiles embed.FS

// Lesson is a few steps to run and an exercise to solve. Its file reads:
//
//	# Title
//	prose, then a snippet in a ```go fence; as many of those as needed
//	## Exercise
//	prose that asks for a variable named answer
//	type: the type that answer must have
//	check: an expression => the value that it must have
//	else: what to say if it has not (optional)
//	hint: as many as needed
//	the solution, a snippet to a fence
//	prose for when it is solved
type Lesson struct {
	Title    string
	Steps    []Step
	Task     string
	Type     string
	Checks   []Check
	Hints    []string
	Solution []string
	Closing  string
}

// Step is an explanation and the snippet that shows it.
type Step struct{ Text, Snippet string }

// Check is one thing that a right answer satisfies.
type Check struct {
	Expression string
	Want       string // its value, as the prompt shows it
	Else       string // said instead of what it gave and should give
}

// Lessons gives the embedded lessons, in order.
func Lessons() ([]Lesson, error) {
	files, err := lessonFiles.ReadDir("lessons")
	if err != nil {
		return nil, err
	}
	lessons := make([]Lesson, len(files))
	for i, file := range files {
		text, err := lessonFiles.ReadFile("lessons/" + file.Name())
		if err == nil {
			lessons[i], err = parseLesson(string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("lesson %s: %w", file.Name(), err)
		}
	}
	return lessons, nil
}

func parseLesson(text string) (l Lesson, err error) {
	heading, text, _ := strings.Cut(text, "\n")
	body, exercise, _ := strings.Cut(text, "## Exercise\n")
	l.Title = strings.TrimPrefix(heading, "# ")
	l.Steps, _ = splitSteps(body)
	solution, closing := splitSteps(exercise)
	if len(l.Steps) == 0 || len(solution) == 0 {
		return l, fmt.Errorf("want steps, and an exercise with a solution")
	}
	for _, step := range solution {
		l.Solution = append(l.Solution, step.Snippet)
	}
	l.Closing = closing
	for line := range strings.Lines(solution[0].Text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case name == "type":
			l.Type = value
		case name == "check":
			expression, want, _ := strings.Cut(value, " => ")
			l.Checks = append(l.Checks, Check{Expression: expression, Want: want})
		case name == "else" && len(l.Checks) > 0:
			l.Checks[len(l.Checks)-1].Else = value
		case name == "hint":
			l.Hints = append(l.Hints, value)
		default:
			l.Task += line
		}
	}
	l.Task = strings.TrimSpace(l.Task)
	if l.Type == "" || len(l.Checks) == 0 || len(l.Hints) == 0 {
		return l, fmt.Errorf("want a type, a check and a hint")
	}
	return l, nil
}

// splitSteps cuts text at its fenced snippets. The rest follows the last one.
func splitSteps(text string) (steps []Step, rest string) {
	for {
		prose, after, found := strings.Cut(text, "```go\n")
		if !found {
			return steps, strings.TrimSpace(prose)
		}
		var snippet string
		snippet, text, _ = strings.Cut(after, "\n```")
		steps = append(steps, Step{strings.TrimSpace(prose), snippet})
	}
}

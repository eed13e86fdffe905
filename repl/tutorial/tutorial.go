// Package tutorial is the course behind :tutorial: embedded lessons whose
// snippets are put at the prompt one by one, each lesson ending in an exercise
// that is checked against the live session.
package tutorial

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// Shell is what the tutorial needs from the shell that runs it.
type Shell interface {
	// TypeOf gives the type of an expression as users write it.
	TypeOf(expression string) (string, error)
	// Show quietly evaluates an expression, and gives its value as the prompt shows it.
	Show(ctx context.Context, expression string) (string, error)
	// Heading prints a title.
	Heading(title string)
	// Say prints paragraphs, in which code stands between backquotes.
	Say(prose string)
}

// touchesAnswer matches an input that may have changed the answer.
var touchesAnswer = regexp.MustCompile(`\banswer\b|^\s*\.`)

// Tutorial is one student's place in the course.
type Tutorial struct {
	shell    Shell
	lessons  []Lesson
	lesson   int
	step     int      // past the lesson's steps comes its exercise
	hints    int      // how many have been given
	solution []string // what is left to run of a solution that was asked for
	solved   bool
}

// New makes a Tutorial that stands before its first lesson.
func New(shell Shell) (*Tutorial, error) {
	lessons, err := Lessons()
	return &Tutorial{shell: shell, lessons: lessons}, err
}

// List prints the lessons' numbers and titles.
func (t *Tutorial) List() {
	var list strings.Builder
	for i, l := range t.lessons {
		fmt.Fprintf(&list, "%2d  %s\n", i+1, l.Title)
	}
	t.shell.Say(list.String() + "\n`:tutorial 5` starts lesson 5. Each lesson stands alone.")
}

// Resume starts the lesson that the student has reached.
func (t *Tutorial) Resume() {
	if t.solved {
		t.lesson++
	}
	t.start(t.lesson % len(t.lessons))
}

// Start starts the lesson with the given number, counted from 1.
func (t *Tutorial) Start(number int) error {
	if number < 1 || number > len(t.lessons) {
		return fmt.Errorf("there is no lesson %d: they go from 1 to %d", number, len(t.lessons))
	}
	t.start(number - 1)
	return nil
}

func (t *Tutorial) start(lesson int) {
	*t = Tutorial{shell: t.shell, lessons: t.lessons, lesson: lesson}
	t.shell.Heading(fmt.Sprintf("Lesson %d of %d: %s", lesson+1, len(t.lessons), t.current().Title))
	t.shell.Say(t.current().Steps[0].Text)
}

func (t *Tutorial) current() Lesson { return t.lessons[t.lesson] }

func (t *Tutorial) inExercise() bool { return t.step == len(t.current().Steps) }

// Done reports whether the course is over.
func (t *Tutorial) Done() bool { return t.solved && t.lesson == len(t.lessons)-1 }

// Offer gives the snippet to put at the prompt, if any, and a note to show under it.
func (t *Tutorial) Offer() (snippet, note string) {
	switch {
	case t.solved:
		return ":next", "Enter starts the next lesson. :stop leaves the tutorial."
	case len(t.solution) > 0:
		return t.solution[0], "This is one solution. Enter runs it."
	case t.inExercise():
		return "", ":hint helps, :next skips the exercise, :stop leaves the tutorial."
	}
	return t.current().Steps[t.step].Snippet, "Enter runs it. Ctrl-C lets you try your own. :stop leaves the tutorial."
}

// Ran tells the tutorial of an input that has run. It is the offered snippet,
// perhaps edited, or else the student's own.
func (t *Tutorial) Ran(ctx context.Context, input string, offered, failed bool) {
	if failed || t.solved {
		return
	}
	snippet, _ := t.Offer()
	offered = offered || input == snippet
	if !t.inExercise() {
		if offered {
			t.Next()
		}
		return
	}
	if offered && len(t.solution) > 0 {
		t.solution = t.solution[1:]
	}
	if touchesAnswer.MatchString(input) && !strings.HasPrefix(input, ":") {
		t.mark(ctx)
	}
}

// Next moves on to the next step, or from an exercise to the next lesson.
func (t *Tutorial) Next() {
	switch {
	case !t.inExercise():
		if t.step++; t.inExercise() {
			t.shell.Heading("Exercise")
			t.shell.Say(t.current().Task)
		} else {
			t.shell.Say(t.current().Steps[t.step].Text)
		}
	case t.lesson+1 < len(t.lessons):
		t.start(t.lesson + 1)
	default:
		t.solved = true
		t.shell.Say("That was the last lesson. `:tutorial list` shows them all.")
	}
}

// Hint gives the exercise's next hint, and after the last one offers the solution.
func (t *Tutorial) Hint() {
	hints := t.current().Hints
	switch {
	case !t.inExercise() || t.solved:
		t.shell.Say("Hints are for exercises. Here, Enter is all that you need.")
	case t.hints < len(hints)-1:
		t.shell.Say(hints[t.hints] + "\n\n`:hint` again tells you more.")
		t.hints++
	case t.hints < len(hints):
		t.shell.Say(hints[t.hints] + "\n\n`:hint` again shows a solution.")
		t.hints++
	default:
		t.solution = t.current().Solution
	}
}

func (t *Tutorial) mark(ctx context.Context) {
	if fault := t.fault(ctx); fault == "" {
		t.solved = true
		t.shell.Heading("Right!")
		t.shell.Say(t.current().Closing)
	} else if len(t.solution) == 0 && ctx.Err() == nil {
		t.shell.Say("Not yet: " + fault)
	}
}

// fault says what is wrong with the session's answer, or nothing if it is right.
func (t *Tutorial) fault(ctx context.Context) string {
	lesson := t.current()
	got, err := t.shell.TypeOf("answer")
	if err != nil {
		return "there is no variable named `answer`. Declare it with `answer := ...`."
	}
	if got != lesson.Type {
		return fmt.Sprintf("`answer` has the type `%s`, and it should have `%s`.", got, lesson.Type)
	}
	for _, check := range lesson.Checks {
		switch got, err := t.shell.Show(ctx, check.Expression); {
		case err == nil && got == check.Want:
		case check.Else != "":
			return check.Else
		case err != nil:
			return fmt.Sprintf("`%s` fails: %v. Run it to see more.", check.Expression, err)
		default:
			return fmt.Sprintf("`%s` gives\n  %s\nand it should give\n  %s", check.Expression, shorten(got), check.Want)
		}
	}
	return ""
}

func shorten(value string) string {
	const limit = 200
	if chars := []rune(value); len(chars) > limit {
		return string(chars[:limit]) + "…"
	}
	return value
}

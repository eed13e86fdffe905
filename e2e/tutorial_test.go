//go:build unix

package e2e

import (
	"fmt"
	"testing"

	"goshell/repl/tutorial"
)

// A student runs every step, asks for every hint, and then takes the solution.
func TestTutorialPlaysThrough(t *testing.T) {
	t.Parallel()
	lessons, err := tutorial.Lessons()
	if err != nil {
		t.Fatal(err)
	}
	for i, lesson := range lessons {
		t.Run(lesson.Title, func(t *testing.T) {
			t.Parallel()
			s := startTerminal(t, t.TempDir())
			shown := s.enter(fmt.Sprint(":tutorial ", i+1), lesson.Title)
			for range lesson.Steps {
				shown = s.enter("")
			}
			s.expect(shown, "Exercise")
			s.enter(`answer := "a guess"`, "Not yet", "type")
			for range lesson.Hints {
				s.enter(":hint", "again")
			}
			s.enter(":hint", "one solution")
			for range lesson.Solution {
				shown = s.enter("")
			}
			s.expect(shown, "Right!")
			if i+1 < len(lessons) {
				s.enter("", lessons[i+1].Title)
			}
		})
	}
}

func TestTutorialMarksOwnAnswers(t *testing.T) {
	t.Parallel()
	s := startTerminal(t, t.TempDir())
	s.enter(":tutorial list", "11  K-means")
	s.enter(":tutorial 12", "error: there is no lesson 12")
	s.enter(":tutorial", "Lesson 1 of", "goshell> numbers :=")
	s.press(ctrlC)
	s.enter("1 + 1", "int = 2", "goshell> numbers :=")
	s.enter("")
	s.enter("")
	s.enter(":next")
	s.enter(":next", "Exercise")
	s.enter("answer := squares", "Not yet", "[1, 4, 9, 16, 25, 36, 49, 64]", "[4, 16, 36, 64]")
	s.enter(".Filter(func(n int) bool { return n&1 == 0 })", "Right!")
	s.enter(":stop", "left the tutorial")
	s.enter(":tutorial", "Lesson 2 of")
}

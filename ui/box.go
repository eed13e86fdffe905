package ui

// boxMargin is the columns that a box takes beyond those of its content.
const boxMargin = 4

// box frames content, with title in the top edge. It is exactly width wide.
func box(edge Style, title line, content []line, width int) []line {
	inner := width - boxMargin
	title = title.cut(inner - 1)
	lines := []line{join(styled(edge, "╭─ "), title, spaces(1), repeat(edge, "─", inner-1-title.width()), styled(edge, "╮"))}
	for _, l := range content {
		lines = append(lines, join(styled(edge, "│ "), l.left(inner), styled(edge, " │")))
	}
	return append(lines, join(styled(edge, "╰"), repeat(edge, "─", width-2), styled(edge, "╯")))
}

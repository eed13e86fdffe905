package web

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/d2lang/dagro"

	"goshell/engine/event"
	"goshell/ui"
	"goshell/ui/words"
)

// Sizes in the picture's own units, which style.css shares. Its text is monospaced.
const (
	mostDrawnStages = 40
	mostDrawnRDDs   = 40 // in one stage
	mostLabelChars  = 34
	titleCharWidth  = 10.3
	charWidth       = 7.9
	nodePadding     = 12
	nodeLineHeight  = 17
	stagePadding    = 16
	stageHeader     = 58
)

// dag is a picture of a job: its stages from left to right, and in each the RDDs from top to bottom.
type dag struct {
	Width, Height float64
	Stages        []dagStage
	Shuffles      []arrow
	Earlier       int   // stages left out
	Err           error // why there is no picture
}

type rect struct{ X, Y, Width, Height float64 }

type dagStage struct {
	rect
	Stage   event.Stage
	Caption string
	Inset   rect // where the nodes are, within the stage
	Nodes   []dagNode
	Arrows  []arrow
	Remark  []nodeLine // instead of nodes
}

type dagNode struct {
	rect
	RDD   event.RDD
	Title string
	Lines []nodeLine
	Kept  bool // it is cached or checkpointed, in whole or in part
}

type nodeLine struct {
	Text, Class string
	Y           float64
}

type arrow struct {
	Path           string
	Label          string
	LabelX, LabelY float64
}

func drawDAG(stages []event.Stage) dag {
	d := dag{Earlier: max(len(stages)-mostDrawnStages, 0)}
	g := graph{direction: "LR", gap: 36, labelWidth: 56}
	for _, s := range stages[d.Earlier:] {
		box, err := drawStage(s)
		if err != nil {
			return dag{Err: err}
		}
		d.Stages = append(d.Stages, box)
		label := "shuffle"
		if s.Survey {
			label = "survey"
		}
		g.add(s.ID, s.Parents, box.rect, label)
	}
	placed, err := g.layOut()
	for i, r := range placed.nodes {
		d.Stages[i].rect = r
	}
	d.Width, d.Height, d.Shuffles, d.Err = placed.width, placed.height, placed.arrows, err
	return d
}

func drawStage(s event.Stage) (dagStage, error) {
	box := dagStage{Stage: s, Caption: fmt.Sprintf("%s, %d/%d tasks", s.State, s.TasksDone, s.Tasks)}
	if s.State == event.Skipped {
		box.Caption = "skipped: output reused"
	}
	earlier := max(len(s.RDDs)-mostDrawnRDDs, 0)
	if earlier > 0 {
		box.Caption += ", " + words.Count(earlier, "earlier step") + " not drawn"
	}
	widest := 0.0
	for _, r := range s.RDDs[earlier:] {
		node := drawNode(r)
		box.Nodes, widest = append(box.Nodes, node), max(widest, node.Width)
	}
	g := graph{direction: "TB", gap: 26}
	for _, node := range box.Nodes {
		g.add(node.RDD.ID, node.RDD.Parents, rect{Width: widest, Height: node.Height}, "")
	}
	placed, err := g.layOut()
	for i, r := range placed.nodes {
		box.Nodes[i].rect = r
	}
	if len(s.RDDs) == 0 {
		for _, text := range ui.Wrap(words.Relay, 24) {
			placed.height += nodeLineHeight
			box.Remark = append(box.Remark, nodeLine{Text: text, Y: stageHeader + placed.height - 4})
		}
	}
	// The caption's room allows for its longest state, so that the picture holds still.
	inner := math.Ceil(max(placed.width, float64(max(len(box.Caption), len("cancelled, 100/100 tasks")))*charWidth))
	box.Width, box.Height = inner+2*stagePadding, stageHeader+placed.height+stagePadding
	box.Inset = rect{X: (box.Width - placed.width) / 2, Y: stageHeader}
	box.Arrows = placed.arrows
	return box, err
}

func drawNode(r event.RDD) dagNode {
	node := dagNode{RDD: r, Title: fmt.Sprintf("%s #%d", r.Op, r.ID), Kept: r.Cached > 0 || r.Checkpointed}
	node.Width, node.Height = float64(len(node.Title))*titleCharWidth, 24
	add := func(class, text string) {
		if text != "" {
			text = ui.Shorten(text, mostLabelChars)
			node.Width, node.Height = max(node.Width, float64(ui.TextWidth(text))*charWidth), node.Height+nodeLineHeight
			node.Lines = append(node.Lines, nodeLine{text, class, node.Height})
		}
	}
	add("type", r.Type)
	add("", r.Name)
	add("", strings.TrimSuffix(words.Count(r.Partitions, "partition")+" · "+words.Place(r.Pos), " · "))
	add("kept", words.Caching(r))
	node.Width, node.Height = math.Ceil(node.Width)+2*nodePadding, node.Height+nodePadding
	return node
}

// graph is boxes and arrows on their way to the layout library.
type graph struct {
	direction  string
	gap        float64 // between one rank and the next
	labelWidth float64 // kept free on each arrow
	nodes      []dagro.LayoutNode
	edges      []dagro.LayoutEdge
	labels     []string    // on the arrows that leave each node
	index      map[int]int // of nodes, by ID
}

// add adds a box of that size, with an arrow from each of its parents that is already there.
func (g *graph) add(id int, parents []int, size rect, label string) {
	g.labels = append(g.labels, label)
	if g.index == nil {
		g.index = map[int]int{}
	}
	for _, parent := range parents {
		if from, ok := g.index[parent]; ok {
			edge := dagro.NewLayoutEdge(from, len(g.nodes))
			edge.Name, edge.HasName = strconv.Itoa(len(g.edges)), true // a parent may come twice
			edge.Width, edge.LabelPos = g.labelWidth, "c"
			if g.labelWidth > 0 {
				edge.Height = nodeLineHeight
			}
			g.edges = append(g.edges, edge)
		}
	}
	g.index[id] = len(g.nodes)
	g.nodes = append(g.nodes, dagro.LayoutNode{ID: strconv.Itoa(len(g.nodes)), Parent: -1, Width: size.Width, Height: size.Height})
}

type layout struct {
	width, height float64
	nodes         []rect // in the order added
	arrows        []arrow
}

func (g *graph) layOut() (layout, error) {
	if len(g.nodes) == 0 {
		return layout{}, nil
	}
	in := dagro.DefaultLayoutInput()
	in.RankDir, in.RankSep, in.NodeSep, in.MarginX, in.MarginY = g.direction, g.gap, 24, 2, 2
	in.Nodes, in.Edges = g.nodes, g.edges
	var out dagro.LayoutOutput
	if err := dagro.LayoutTyped(&in, &out); err != nil {
		return layout{}, err
	}
	placed := layout{width: out.Width, height: out.Height}
	for _, n := range out.Nodes {
		placed.nodes = append(placed.nodes, rect{n.X - n.Width/2, n.Y - n.Height/2, n.Width, n.Height})
	}
	for i, e := range out.Edges {
		var path strings.Builder
		for _, p := range e.Points {
			fmt.Fprintf(&path, " %.1f,%.1f", p.X, p.Y)
		}
		placed.arrows = append(placed.arrows, arrow{"M" + path.String(), g.labels[g.edges[i].V], e.X, e.Y})
	}
	return placed, nil
}

package difftest

import (
	"fmt"
	"slices"
	"strings"
)

// variable names a variable of type t, or gives "" if none is in scope.
func (g *generator) variable(t string) string {
	var names []string
	for _, v := range g.variables {
		if v.typ == t {
			names = append(names, v.name)
		}
	}
	if names == nil {
		return ""
	}
	return g.oneOf(names...)
}

func (g *generator) literal(t string) string {
	switch t {
	case "string":
		return g.oneOf(`""`, `"a"`, `"bc"`, `"é世"`)
	case "bool":
		return g.oneOf("true", "false")
	case "float64", "float32":
		return t + "(" + g.oneOf("0", "0.1", "-2.5", "3", "1e9") + ")"
	case "Rec", "*Rec":
		return fmt.Sprintf("(%s{Inner: Inner{%s, %s}, F: 1.5})", strings.Replace(t, "*", "&", 1), g.literal("int"), g.literal("string"))
	case "[3]int", "[]int":
		return fmt.Sprintf("(%s{%s, 2, %s})", t, g.literal("int"), g.literal("int"))
	case "[]Rec":
		return "([]Rec{{}, " + g.literal("Rec") + "})"
	case "map[string]int":
		return `(map[string]int{"a": 1})`
	case "*int":
		return "new(" + g.literal("int") + ")"
	case "Sizer", "any":
		return t + "(" + g.literal(g.oneOf("Rec", "Level")) + ")"
	}
	if t[0] == 'u' {
		return t + "(" + g.oneOf("0", "1", "7", "200") + ")"
	}
	return t + "(" + g.oneOf("0", "1", "-1", "5", "127", "-128") + ")"
}

// target gives something of type t that can be assigned.
func (g *generator) target(t string) string {
	if t == "int" && g.random.IntN(6) == 0 {
		return g.variable("map[string]int") + "[" + g.oneOf(g.variable("string"), g.literal("string")) + "]"
	}
	return g.addressable(t)
}

func (g *generator) addressable(t string) string {
	if g.random.IntN(2) == 0 {
		return g.variable(t)
	}
	record := g.oneOf(g.variable("Rec"), g.variable("*Rec"), "shared", g.variable("[]Rec")+"[0]")
	switch t {
	case "int":
		index := "[uint(" + g.variable("int") + ")%3]"
		return g.oneOf(record+".N", record+".cells"+index, g.variable("[3]int")+index, g.variable("[]int")+"[0]", "(*"+g.variable("*int")+")")
	case "string":
		return record + ".name"
	case "float64":
		return record + ".F"
	case "Level":
		return record + ".Level"
	case "[3]int":
		return record + ".cells"
	case "Rec":
		return g.oneOf("(*"+g.variable("*Rec")+")", "shared", g.variable("[]Rec")+"[0]")
	}
	return g.variable(t)
}

// expr gives an expression of type t that is not a constant.
func (g *generator) expr(t string, depth int) string {
	switch n := g.random.IntN(10); {
	case depth <= 0 || n == 0:
		return g.target(t)
	case n == 1:
		return fmt.Sprintf("pick[%s](%s, %s, %s)", t, g.expr("bool", depth-1), g.expr(t, depth-1), g.operand(t, depth-1))
	case t == "int" && n < 6:
		return g.intCall(depth - 1)
	case slices.Contains(numberTypes, t):
		return g.arithmetic(t, depth-1)
	case t == "bool":
		return g.condition(depth - 1)
	}
	return g.composite(t, depth-1)
}

// operand gives an expression of type t that may be a constant.
func (g *generator) operand(t string, depth int) string {
	if g.random.IntN(3) == 0 {
		return g.literal(t)
	}
	return g.expr(t, depth)
}

// intCall gives a call, often one that changes variables that the rest of its statement reads.
func (g *generator) intCall(depth int) string {
	switch g.random.IntN(8) {
	case 0:
		return "tick()"
	case 1:
		return "bump(&" + g.addressable("int") + ")"
	case 2:
		return g.addressable("Rec") + ".Grow(" + g.expr("int", depth) + ")"
	case 3:
		return g.expr(g.oneOf("Sizer", "Rec", "*Rec", "Level"), depth) + ".Size()"
	case 4:
		return "len(" + g.expr(g.oneOf("string", "[]int", "map[string]int"), depth) + ")"
	case 5:
		return g.oneOf("sum("+g.expr("[]int", depth)+"...)", "sum("+g.expr("int", depth)+", "+g.operand("int", depth)+")")
	}
	if f := g.variable("func(int) int"); f != "" {
		return f + "(" + g.operand("int", depth) + ")"
	}
	return "counter"
}

func (g *generator) arithmetic(t string, depth int) string {
	x, y, isFloat := g.expr(t, depth), g.operand(t, depth), slices.Contains(floatTypes, t)
	switch n := g.random.IntN(9); {
	case n == 0 && isFloat:
		return t + "(" + g.expr(g.oneOf(numberTypes...), depth) + ")"
	case n == 0:
		return t + "(" + g.expr(g.oneOf(integerTypes...), depth) + ")"
	case n == 1:
		return g.oneOf("min", "max") + "(" + x + ", " + y + ")"
	case n == 2:
		return "(-" + x + ")"
	case isFloat: // the conversion forbids a fused multiply and add
		return t + "(" + g.oneOf(y+" - "+x, x+" + "+y, x+" * "+y, y+" / "+x) + ")"
	case n == 3:
		return "(" + g.oneOf(x, y) + g.oneOf(" << ", " >> ") + "(" + g.expr("uint8", depth) + " % 70))"
	case n == 4:
		return "(" + y + g.oneOf(" / ", " % ") + "(" + x + " | 1))"
	case n == 5:
		return "(^" + x + g.oneOf(" / 3", " % 5", " >> 2", " << 3") + ")"
	}
	op := g.oneOf(" + ", " - ", " * ", " & ", " | ", " ^ ", " &^ ")
	return "(" + g.oneOf(x+op+y, y+op+x) + ")"
}

func (g *generator) condition(depth int) string {
	switch g.random.IntN(5) {
	case 0:
		return "(" + g.expr("bool", depth) + g.oneOf(" && ", " || ") + g.expr("bool", depth) + ")"
	case 1:
		return "(!" + g.expr("bool", depth) + ")"
	case 2:
		t := g.oneOf(plainTypes...)
		return "(" + g.expr(t, depth) + g.oneOf(" == ", " != ") + g.operand(t, depth) + ")"
	}
	t := g.oneOf(g.oneOf(numberTypes...), "int", "string")
	x, op, y := g.expr(t, depth), g.oneOf(" < ", " <= ", " > ", " >= "), g.operand(t, depth)
	return "(" + g.oneOf(x+op+y, y+op+x) + ")"
}

func (g *generator) composite(t string, depth int) string {
	switch t {
	case "string":
		return g.oneOf("clip("+g.expr(t, depth)+" + "+g.operand(t, depth)+")",
			"clip(fmt.Sprint("+g.expr(g.oneOf(plainTypes...), depth)+"))", "string(rune("+g.expr("uint8", depth)+"))")
	case "Rec", "*Rec":
		if t == "*Rec" && g.random.IntN(2) == 0 {
			return "(&" + g.addressable("Rec") + ")"
		}
		return fmt.Sprintf("(%s{Inner{%s, %s}, %s, %s, %s})", strings.Replace(t, "*", "&", 1),
			g.expr("int", depth), g.operand("string", 0), g.operand("float64", 0), g.operand("Level", depth), g.operand("[3]int", 0))
	case "[3]int":
		return fmt.Sprintf("([3]int{%s, 2: %s})", g.expr("int", depth), g.expr("int", depth))
	case "[]int":
		return g.oneOf("append("+g.expr(t, depth)+", "+g.operand("int", depth)+")", g.addressable("[3]int")+"[1:]",
			g.variable(t)+"[:1:1]", "([]int{"+g.expr("int", depth)+", "+g.expr("int", depth)+"})")
	case "[]Rec":
		return "append(" + g.expr(t, depth) + ", " + g.expr("Rec", depth) + ")"
	case "*int":
		return g.oneOf("(&"+g.addressable("int")+")", "new("+g.expr("int", depth)+")")
	case "Sizer":
		return "Sizer(" + g.expr(g.oneOf("Rec", "Level"), depth) + ")"
	case "any":
		return "any(" + g.expr(g.oneOf(plainTypes...), depth) + ")"
	}
	return "(map[string]int{" + g.expr("string", depth) + ": " + g.expr("int", depth) + "})"
}

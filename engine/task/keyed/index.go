package keyed

import "goshell/engine/task/record"

// Index finds the values of a key among the entries of a Grouper that has not
// spilled. A key's values lie together, and its slot points straight at them.
type Index struct {
	grouper *Grouper
	// Each group is a flag that says it has been found, then each value after its length plus one, then 0.
	groups  []byte
	starts  []uint32
	touched byte
}

// Index packs the values. Only the Index may be used afterwards.
func (g *Grouper) Index() *Index {
	ends := make([]uint32, g.table.Len())
	value := func(m member) []byte { return record.ParseEntry(g.held.entry(m.at)).Value }
	for _, m := range g.members {
		size := len(value(m))
		ends[m.group] += uint32(record.UintSize(uint64(size)+1) + size)
	}
	starts, total := make([]uint32, len(ends)), uint32(0)
	for group, size := range ends {
		starts[group], ends[group], total = total, total+1, total+size+2
	}
	groups := make([]byte, total)
	for _, m := range g.members {
		v := value(m)
		ends[m.group] = uint32(len(append(record.AppendUint(groups[:ends[m.group]], uint64(len(v))+1), v...)))
	}
	g.table.Renumber(starts)
	return &Index{grouper: g, groups: groups, starts: starts}
}

// Find gives the groups of at most Stride IDs, for Values.
func (x *Index) Find(ids []string) []uint32 {
	groups := x.grouper.table.Find(ids)
	var touched byte // loading them all now makes their cache misses overlap
	for _, group := range groups {
		if group != Absent {
			touched += x.groups[group]
		}
	}
	x.touched = touched
	return groups
}

// Values appends at most limit of a group's values, in input order, and marks it found.
func (x *Index) Values(dst [][]byte, group uint32, limit int) [][]byte {
	if group == Absent {
		return dst
	}
	x.groups[group] = 1
	for size, rest := record.Uint(x.groups[group+1:]); size > 0 && len(dst) < limit; size, rest = record.Uint(rest[size-1:]) {
		dst = append(dst, rest[:size-1])
	}
	return dst
}

// EachUnfound visits, in input order, the entries of the groups that Values has never given.
func (x *Index) EachUnfound(visit func(record.Entry)) {
	for _, m := range x.grouper.members {
		if x.groups[x.starts[m.group]] == 0 {
			visit(record.ParseEntry(x.grouper.held.entry(m.at)))
		}
	}
}

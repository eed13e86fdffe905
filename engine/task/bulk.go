package task

import "slices"

// ReplaceBulk gives a copy of an operator in which each list of bytes that may
// be large, and that many tasks may share, is what replace makes of it. A
// cluster sends those apart from the tasks.
func ReplaceBulk(operator Operator, replace func(list [][]byte) [][]byte) Operator {
	one := func(data []byte) []byte {
		if list := replace([][]byte{data}[:min(len(data), 1)]); len(list) > 0 {
			return list[0]
		}
		return nil
	}
	switch op := operator.(type) {
	case Fused:
		op.Kernels = slices.Clone(op.Kernels)
		for i := range op.Kernels {
			variables := slices.Clone(op.Kernels[i].Variables)
			for j, data := range variables {
				variables[j] = one(data)
			}
			op.Kernels[i].Variables = variables
		}
		return op
	case Literal:
		op.Batches = replace(op.Batches)
		return op
	case Program:
		op.Contents = replace(op.Contents)
		return op
	case Scatter:
		op.Partitioner.Bounds = replace(op.Partitioner.Bounds)
		return op
	}
	return operator
}

package codegen

import "go/types"

var errorType = types.Universe.Lookup("error").Type()

// Results gives a function's results without a last one of type error.
func Results(sig *types.Signature) (results []types.Type, fails bool) {
	for result := range sig.Results().Variables() {
		results = append(results, result.Type())
	}
	if last := len(results) - 1; last >= 0 && types.Identical(results[last], errorType) {
		return results[:last], true
	}
	return results, false
}

// Result gives the type of the Value that Call gives for a kernel.
func (p Prelude) Result(k *Kernel) types.Type {
	results, _ := Results(k.Signature)
	if len(results) == 2 {
		return p.Pair(results[0], results[1])
	}
	return results[0]
}

// Spread says which of the arguments are pairs that a function takes as two parameters.
func (p Prelude) Spread(sig *types.Signature, args ...types.Type) []bool {
	spare := sig.Params().Len() - len(args)
	if sig.Variadic() {
		spare--
	}
	spread, param := make([]bool, len(args)), 0
	for i, arg := range args {
		if spare > 0 && p.Name(arg) == "Pair" && (i == len(args)-1 || !types.AssignableTo(arg, sig.Params().At(param).Type())) {
			spread[i], spare, param = true, spare-1, param+1
		}
		param++
	}
	return spread
}

// Arguments writes what to pass a function for some values.
func (p Prelude) Arguments(sig *types.Signature, args ...Value) Code {
	var argTypes []types.Type
	for _, arg := range args {
		argTypes = append(argTypes, arg.Type)
	}
	var codes []Code
	for i, spread := range p.Spread(sig, argTypes...) {
		if spread {
			codes = append(codes, args[i].Key().Code(), args[i].Value().Code())
		} else {
			codes = append(codes, args[i].Code())
		}
	}
	return List(codes)
}

// FirstParameter names the first parameter of the literal that Forward writes.
const FirstParameter = "_p0"

// Forward writes a func literal that passes its parameters, but for the first few, to callee.
func Forward(sig *types.Signature, skip int, callee Code) Code {
	return Write("func", spellSignature(sig), " { ", passOn(sig, skip, callee), " }")
}

func passOn(sig *types.Signature, skip int, callee Code) Code {
	var args []Code
	for i := skip; i < sig.Params().Len(); i++ {
		args = append(args, Write("_p", i))
	}
	call := Write(callee, "(", List(args))
	if sig.Variadic() {
		call.Add("...")
	}
	if sig.Results().Len() > 0 {
		return Write("return ", call, ")")
	}
	return Write(call, ")")
}

package lift

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"goshell/engine/codegen"
)

// probed is the methods that the standard library looks for in an `any`, an error or a reader.
const probed = "String Error Format GoString Scan LogValue Unwrap Is As IsZero WriteString WriteTo ReadFrom ReadByte " +
	"MarshalJSON UnmarshalJSON MarshalText UnmarshalText AppendText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML"

// reach notes the users' types in a type, and the methods that its interfaces may call.
func (k *lifting) reach(t types.Type) {
	if t = types.Unalias(t); t == nil || k.reached[t] {
		return
	}
	k.reached[t] = true
	switch t := t.(type) {
	case *types.Named:
		k.reachNamed(t)
	case *types.TypeParam:
		k.reach(t.Constraint())
	case *types.Interface:
		for name := range strings.FieldsSeq(probed) {
			k.dynamic[name] = true
		}
		for m := range t.Methods() {
			k.dynamic[m.Name()] = true
		}
	case *types.Signature:
		k.reach(t.Params())
		k.reach(t.Results())
		for param := range t.TypeParams().TypeParams() {
			k.reach(param)
		}
	case *types.Tuple:
		for v := range t.Variables() {
			k.reach(v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			k.reach(field.Type())
		}
	case *types.Map:
		k.reach(t.Key())
		k.reach(t.Elem())
	case interface{ Elem() types.Type }:
		k.reach(t.Elem())
	}
}

func (k *lifting) reachNamed(t *types.Named) {
	for arg := range t.TypeArgs().Types() {
		k.reach(arg)
	}
	users := codegen.IsUsers(t.Obj()) && k.prelude.Name(t) == ""
	if users || types.IsInterface(t) {
		k.reach(t.Origin().Underlying())
	}
	if users && !slices.Contains(k.receivers, t.Origin()) {
		k.receivers = append(k.receivers, t.Origin())
		for param := range t.Origin().TypeParams().TypeParams() {
			k.reach(param)
		}
	}
}

// addDynamicMethods adds, of the types reached, the methods that may be called
// without being named. Others stay behind, so a type can have methods that only
// the shell can run.
func (k *lifting) addDynamicMethods() {
	for i := 0; i < len(k.receivers) && !k.static; i++ {
		for m := range k.receivers[i].Methods() {
			wanted := k.dynamic[m.Name()] || k.reflective && m.Exported() && !strings.Contains(m.Name(), "·")
			if wanted && !slices.ContainsFunc(k.Kernel.Methods, func(added codegen.Method) bool { return added.Func == m }) {
				k.reach(m.Signature())
				k.Kernel.Methods = append(k.Kernel.Methods, codegen.Method{Func: m, Name: m.Name(), Private: k.declared(m)})
			}
		}
	}
}

// lacks gives the finished kernel's Lacks, which keeps little else alive.
func (k *lifting) lacks() func(*types.Named, string) bool {
	receivers, dynamic, methods := k.receivers, k.dynamic, k.Kernel.Methods
	return func(receiver *types.Named, name string) bool {
		return dynamic[name] && slices.Contains(receivers, receiver.Origin()) &&
			!slices.ContainsFunc(methods, func(m codegen.Method) bool { return m.Name == name && m.Receiver().Origin() == receiver.Origin() })
	}
}

// noteVerbs notes a constant that may be a format which shows names.
func (k *lifting) noteVerbs(value constant.Value) {
	if value == nil || value.Kind() != constant.String {
		return
	}
	switch format := constant.StringVal(value); {
	case strings.Contains(format, "%T"), strings.Contains(format, "%#v"):
		k.Sees = codegen.SeesTypeNames
	case strings.Contains(format, "%+v"):
		k.Sees = max(k.Sees, codegen.SeesFieldNames)
	}
}

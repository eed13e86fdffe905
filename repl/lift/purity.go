package lift

import (
	"go/types"
	"slices"
	"strings"

	"goshell/engine/codegen"
)

// purePackages do nothing outside the process, apart from what isPure excepts.
const purePackages = "bufio bytes cmp container/heap container/list container/ring crypto/md5 crypto/sha1 crypto/sha256 crypto/sha512 " +
	"encoding/base32 encoding/base64 encoding/binary encoding/csv encoding/hex encoding/json errors hash hash/adler32 hash/crc32 hash/crc64 " +
	"hash/fnv hash/maphash html io iter maps math math/big math/bits math/cmplx math/rand math/rand/v2 net/netip net/url path " +
	"regexp slices sort strconv strings sync sync/atomic time unicode unicode/utf16 unicode/utf8"

// use notes that the kernel uses something of the standard library's.
func (k *lifting) use(object types.Object) {
	switch path := object.Pkg().Path(); path {
	case "sync", "time":
		k.concurrent = k.concurrent || path == "sync" || object.Name() == "AfterFunc"
	case "reflect", "text/template", "html/template":
		k.reflective, k.Sees = true, codegen.SeesTypeNames
	}
	k.Pure = k.Pure && isPure(object)
}

// isPure reports whether a user could not tell that a task had used an object twice.
func isPure(object types.Object) bool {
	switch object.(type) {
	case *types.Const, *types.TypeName:
		return true
	}
	switch name := object.Name(); object.Pkg().Path() {
	case "fmt": // Fprint is as pure as its writer, which the kernel must get from somewhere
		return !strings.HasPrefix(name, "Print") && !strings.HasPrefix(name, "Scan")
	case "path/filepath":
		return slices.Contains([]string{"Base", "Dir", "Ext", "Join", "Clean", "Split"}, name)
	case "time":
		return name != "Sleep" // a job that sleeps gains nothing from starting again
	}
	return slices.Contains(strings.Fields(purePackages), object.Pkg().Path())
}

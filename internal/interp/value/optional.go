package value

import (
	"context"
	"crypto/cipher"
	"image"
	"io/fs"
	"math/rand"
	"net"
	"net/http"
	"reflect"
)

// widerInterfaces add optional methods to an interface of their package. A value
// that implements one gets its proxy.
var widerInterfaces = [...]reflect.Type{
	reflect.TypeFor[rand.Source64](), reflect.TypeFor[fs.ReadDirFile](),
	reflect.TypeFor[fs.ReadDirFS](), reflect.TypeFor[fs.ReadFileFS](), reflect.TypeFor[fs.StatFS](),
	reflect.TypeFor[fs.GlobFS](), reflect.TypeFor[fs.SubFS](), reflect.TypeFor[fs.ReadLinkFS](),
	reflect.TypeFor[image.PalettedImage](), reflect.TypeFor[image.RGBA64Image](),
}

// optionalMethods change what standard code does with a value of the interface.
var optionalMethods = [...]struct {
	iface reflect.Type
	names []string
}{
	{reflect.TypeFor[fs.FS](), []string{"ReadDir", "ReadFile", "Stat", "Glob", "Sub", "ReadLink"}},
	{reflect.TypeFor[fs.File](), []string{"ReadDir", "Seek"}},
	{reflect.TypeFor[http.ResponseWriter](), []string{
		"Hijack", "Push", "CloseNotify", "FlushError", "SetReadDeadline", "SetWriteDeadline", "EnableFullDuplex",
	}},
	{reflect.TypeFor[http.RoundTripper](), []string{"CloseIdleConnections", "CancelRequest"}},
	{reflect.TypeFor[net.Conn](), []string{"CloseWrite", "ConnectionState"}},
	{reflect.TypeFor[context.Context](), []string{"AfterFunc", "String"}},
	{reflect.TypeFor[image.Image](), []string{"ColorIndexAt", "RGBA64At", "Opaque"}},
	{reflect.TypeFor[cipher.Block](), []string{"NewGCM", "NewCTR", "NewCBCEncrypter", "NewCBCDecrypter"}},
}

// checkedProxy gives b as an iface, unless that would hide an optional method.
func (b box) checkedProxy(iface reflect.Type) (any, error) {
	proxy := b.proxy(iface)
	if proxy == nil {
		return nil, unsupported("using %s as %s", b.typ, iface)
	}
	for _, optional := range optionalMethods {
		if !iface.Implements(optional.iface) {
			continue
		}
		for _, name := range optional.names {
			if b.typ.Method(name) != nil && !reflect.ValueOf(proxy).MethodByName(name).IsValid() {
				return nil, unsupported("using %s, with its optional method %s, as %s", b.typ, name, iface)
			}
		}
	}
	return proxy, nil
}

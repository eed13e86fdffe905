//go:build !unix

package source

import "io/fs"

const openFlags = 0

func fileID(fs.FileInfo) uint64 { return 0 }

#!/bin/sh
# Builds goshell's release archives and their checksums.
#
#   scripts/release.sh VERSION [FOLDER [OS/ARCH...]]
#
# FOLDER defaults to dist, and the platforms to Linux, macOS and Windows on
# amd64 and arm64. It needs Go, tar, zip, and sha256sum or shasum.
set -eu

case ${1:-} in
'' | -* | *[!A-Za-z0-9.+-]*)
	echo "usage: $0 VERSION [FOLDER [OS/ARCH...]], with a version such as 1.0.0" >&2
	exit 2
	;;
esac
version=$1
root=$(cd "$(dirname "$0")/.." && pwd)
folder=${2:-$root/dist}
shift $(($# < 2 ? $# : 2))
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

case $* in *windows/*)
	command -v zip >/dev/null || { echo "$0: the Windows archives need zip; install it" >&2; exit 1; }
esac

mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$root"

# The licences of Go and of the modules in the binary, which must go with it.
licences() {
	{
		echo "Go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/goshell | sort -u
	} | while read -r module dir; do
		printf '\n==== %s ====\n\n' "$module"
		find "$dir/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
	done
}

for platform; do
	export CGO_ENABLED=0 GOOS="${platform%/*}" GOARCH="${platform#*/}"
	name=goshell-$version-$GOOS-$GOARCH
	mkdir -p "$stage/$name/examples"
	go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/goshell
	cp -R README.md LICENSE docs "$stage/$name/"
	cp examples/*.gosh "$stage/$name/examples/"
	licences >"$stage/$name/THIRD-PARTY-LICENSES.txt"
	if [ "$GOOS" = windows ]; then
		archive=$name.zip
		(cd "$stage" && zip -qr "$archive" "$name")
	else
		archive=$name.tar.gz
		tar -C "$stage" -czf "$stage/$archive" "$name"
	fi
	(cd "$stage" && { sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive"; }) >>"$stage/sums"
	mv "$stage/$archive" "$folder/"
	echo "$folder/$archive"
done
mv "$stage/sums" "$folder/goshell-$version-SHA256SUMS"

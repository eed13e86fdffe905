package worker

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"goshell/engine/codegen"
	"goshell/engine/scratch"
)

// ErrNoToolchain is why nothing can be built without Go.
var ErrNoToolchain = errors.New("there is no go command on PATH")

// Builder compiles workers with the user's Go toolchain, and caches them by
// their source. It is safe for concurrent use.
type Builder struct {
	runtime fs.FS
	space   *scratch.Space
	target  Target
	setup   func() (*toolchain, error)

	ctx      context.Context
	cancel   context.CancelFunc
	building sync.WaitGroup

	mutex  sync.Mutex
	builds map[string][]*Build // by the key of a segment that they hold
}

// Target is the platform that workers run on.
type Target struct{ OS, Arch string }

// ThisPlatform is the Target of local workers.
func ThisPlatform() Target { return Target{runtime.GOOS, runtime.GOARCH} }

// Build is one worker binary, which may not be ready yet.
type Build struct {
	Done <-chan struct{} // closed once Path or Err is set
	Path string
	Err  error

	keys map[string]bool
}

// Ready reports whether the build has ended.
func (b *Build) Ready() bool {
	select {
	case <-b.Done:
		return true
	default:
		return false
	}
}

// NewBuilder makes a Builder. The runtime holds the folder "task", with the
// source of that package.
func NewBuilder(runtime fs.FS, space *scratch.Space, target Target) *Builder {
	b := &Builder{runtime: runtime, space: space, target: target, builds: map[string][]*Build{}}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	b.setup = sync.OnceValues(b.findToolchain)
	return b
}

// Close stops the builds that are running.
func (b *Builder) Close() {
	b.cancel()
	b.building.Wait()
}

// Known gives a build of this session that holds all the segments, or nil.
func (b *Builder) Known(segments []*codegen.Segment) *Build {
	b.mutex.Lock()
	defer b.mutex.Unlock()
search:
	for _, build := range b.builds[segments[0].Key] {
		for _, s := range segments {
			if !build.keys[s.Key] {
				continue search
			}
		}
		if !build.Ready() || build.Err != nil || touch(build.Path) {
			return build
		}
	}
	return nil
}

// Start gives a build that holds the segments. Unless it is in the cache, it
// is compiled in the background.
func (b *Builder) Start(segments []*codegen.Segment) *Build {
	if build := b.Known(segments); build != nil {
		return build
	}
	done := make(chan struct{})
	build := &Build{Done: done, keys: map[string]bool{}}
	b.mutex.Lock()
	for _, s := range segments {
		build.keys[s.Key] = true
		b.builds[s.Key] = append(b.builds[s.Key], build)
	}
	b.mutex.Unlock()

	tools, err := b.setup()
	source, clash := codegen.Main(segments)
	if build.Err = cmp.Or(err, clash); build.Err != nil {
		close(done)
		return build
	}
	if build.Path = tools.binary(source); touch(build.Path) {
		close(done)
		return build
	}
	b.building.Go(func() {
		defer close(done)
		build.Err = b.compile(tools, source, build.Path)
	})
	return build
}

// Remember notes, for later sessions, that a worker for the segments is worth building.
func (b *Builder) Remember(segments []*codegen.Segment) {
	if path := b.pathOf(segments); path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path+wantedSuffix, nil, 0o600) // without it, they are only interpreted again
		trimBinaries(filepath.Dir(path))
	}
}

// Recalls reports whether a worker for the segments is in the cache, or has been remembered.
func (b *Builder) Recalls(segments []*codegen.Segment) bool {
	path := b.pathOf(segments)
	return path != "" && (touch(path) || touch(path+wantedSuffix))
}

const wantedSuffix = ".wanted"

// pathOf gives where a worker for the segments would be, or "" if none can be built.
func (b *Builder) pathOf(segments []*codegen.Segment) string {
	tools, err := b.setup()
	source, clash := codegen.Main(segments)
	if err != nil || clash != nil {
		return ""
	}
	return tools.binary(source)
}

// toolchain is how workers are built, and where they go.
type toolchain struct {
	command  string
	flags    []string
	environ  []string
	files    map[string][]byte // the module that workers import
	module   string            // its folder
	binaries string
	identity string
	suffix   string
}

func (t *toolchain) binary(source string) string {
	return filepath.Join(t.binaries, digest(t.identity, source)+t.suffix)
}

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))[:32]
}

// findToolchain builds offline and deaf to the user's Go settings, but with the
// settings that goshell was built with, so that Go's build cache is warm.
func (b *Builder) findToolchain() (*toolchain, error) {
	command, err := exec.LookPath("go")
	if err != nil {
		return nil, ErrNoToolchain
	}
	info, err := os.Stat(command)
	if err != nil {
		return nil, err
	}
	t := &toolchain{command: command, flags: []string{"build", "-ldflags=-s -w", "-buildvcs=false", "-pgo=off"}}
	// The interpreter rounds each product, so the compiler must not fuse it with an addition.
	t.flags = append(t.flags, "-gcflags=-d=fmahash=qn")
	t.environ = []string{
		"GOFLAGS=-mod=mod", "GOWORK=off", "GOPROXY=off", "GOTOOLCHAIN=local", "GO111MODULE=on", "CGO_ENABLED=0",
		"GOOS=" + b.target.OS, "GOARCH=" + b.target.Arch, "GOAMD64=v1",
	}
	if built, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range built.Settings {
			if setting.Key == "-trimpath" {
				t.flags = append(t.flags, "-trimpath")
			} else if setting.Key == "GOAMD64" && b.target == ThisPlatform() {
				t.environ = append(t.environ, "GOAMD64="+setting.Value)
			}
		}
	}
	if b.target.OS == "windows" {
		t.suffix = ".exe"
	}
	cache := scratch.CacheDir()
	if cache == "" {
		if cache, err = b.space.Dir(); err != nil {
			return nil, err
		}
		t.environ = append(t.environ, "GOCACHE="+filepath.Join(cache, "go-build"), "GOPATH="+filepath.Join(cache, "go"))
	}
	version := ""
	if t.files, version, err = moduleFiles(b.runtime); err != nil {
		return nil, err
	}
	t.module, t.binaries = filepath.Join(cache, "runtime-"+version), filepath.Join(cache, "workers")
	t.identity = digest(version, command, info.ModTime().String(), strings.Join(t.environ, " "))
	return t, nil
}

func (b *Builder) compile(t *toolchain, source, binary string) error {
	if err := errors.Join(extract(t.files, t.module), os.MkdirAll(t.binaries, 0o700)); err != nil {
		return err
	}
	session, err := b.space.Dir()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(session, "build-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	main := filepath.Join(dir, "main.go")
	if err := os.WriteFile(main, []byte(source), 0o600); err != nil {
		return err
	}
	// The binary gets its name only when it is whole.
	unfinished := binary + "." + filepath.Base(dir)
	defer func() { _ = os.Remove(unfinished) }()
	cmd := exec.Command(t.command, append(t.flags[:len(t.flags):len(t.flags)], "-o", unfinished, main)...)
	cmd.Dir, cmd.Env = t.module, append(append(os.Environ(), t.environ...), "GOTMPDIR="+dir)
	if err := runToEnd(b.ctx, cmd); err != nil {
		return err
	}
	trimBinaries(t.binaries)
	return os.Rename(unfinished, binary)
}

// runToEnd runs a tool. Its error is the first line of the tool's complaint.
func runToEnd(ctx context.Context, cmd *exec.Cmd) error {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	group, err := StartGroup(cmd)
	if err != nil {
		return err
	}
	defer group.Release()
	defer context.AfterFunc(ctx, group.Kill)()
	if err = cmd.Wait(); err == nil {
		return nil
	}
	for line := range strings.Lines(output.String()) {
		if !strings.HasPrefix(line, "#") {
			return errors.New(strings.TrimSpace(line))
		}
	}
	return err
}

package spark

import (
	"crypto/sha256"
	"debug/buildinfo"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"goshell/engine/scratch"
	"goshell/engine/worker"
)

//go:embed bridge.scala
var bridgeSource []byte

// findSubmit gives the path of spark-submit.
func findSubmit() (string, error) {
	home := os.Getenv("SPARK_HOME")
	if home == "" {
		submit, err := exec.LookPath("spark-submit")
		if err != nil {
			return "", errors.New("this master needs Apache Spark: set SPARK_HOME, or put spark-submit on PATH")
		}
		return submit, nil
	}
	submit, err := exec.LookPath(filepath.Join(home, "bin", "spark-submit"))
	if err != nil {
		return "", fmt.Errorf("SPARK_HOME is %s, which has no bin/spark-submit", home)
	}
	return filepath.Abs(submit)
}

// bridgeJar gives the bridge, compiled by the Scala compiler that comes with
// Spark. It is cached for each installation.
func bridgeJar(submit string, config Config) (string, error) {
	session, err := config.Space.Dir()
	if err != nil {
		return "", err
	}
	installed, err := filepath.EvalSymlinks(submit)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(installed)
	if err != nil {
		return "", err
	}
	identity := sha256.Sum256(fmt.Append(nil, bridgeSource, installed, info.ModTime().UnixNano()))
	cache := scratch.CacheDir()
	if cache == "" {
		cache = session
	}
	jar := filepath.Join(cache, fmt.Sprintf("bridge-%x.jar", identity[:8]))
	if _, err := os.Stat(jar); err == nil {
		return jar, nil
	}
	config.Note("compiling goshell's bridge for this Spark; that happens once")
	source, unfinished := filepath.Join(session, "bridge.scala"), jar+"."+filepath.Base(session)+".jar"
	if err := os.WriteFile(source, bridgeSource, 0o600); err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(unfinished) }()
	compile := exec.Command(submit, "--master", "local", "--deploy-mode", "client",
		"--class", "scala.tools.nsc.Main", "spark-internal", "-usejavacp", "-nowarn", "-d", unfinished, source)
	log := &complaint{forward: config.Log}
	compile.Stdout, compile.Stderr, compile.Env = log, log, quickJVM()
	if err := compile.Run(); err != nil {
		return "", fmt.Errorf("cannot compile goshell's bridge with %s: %s", submit, log.or(err))
	}
	return jar, os.Rename(unfinished, jar)
}

// platformOf translates a JVM's os.name and os.arch.
func platformOf(name, arch string) worker.Target {
	target := worker.Target{OS: strings.ToLower(strings.Fields(name)[0]), Arch: arch}
	if target.OS == "mac" {
		target.OS = "darwin"
	}
	if known, ok := map[string]string{"x86_64": "amd64", "aarch64": "arm64", "x86": "386", "i386": "386", "loongarch64": "loong64"}[arch]; ok {
		target.Arch = known
	}
	return target
}

// executorBinary gives the goshell to send to executors, which must be of this
// version: a task means nothing to another.
func executorBinary(named string, executors worker.Target) (string, error) {
	build := fmt.Sprintf("CGO_ENABLED=0 GOOS=%s GOARCH=%s go build ./cmd/goshell", executors.OS, executors.Arch)
	if named == "" && executors == worker.ThisPlatform() {
		return os.Executable()
	}
	if named == "" {
		return "", fmt.Errorf("the executors are %s/%s and this goshell is for %s/%s; name one for them with --executor-binary (%s)",
			executors.OS, executors.Arch, runtime.GOOS, runtime.GOARCH, build)
	}
	theirs, err := buildinfo.ReadFile(named)
	if err != nil {
		return "", fmt.Errorf("--executor-binary: %w", err)
	}
	var platform worker.Target
	for _, setting := range theirs.Settings {
		switch setting.Key {
		case "GOOS":
			platform.OS = setting.Value
		case "GOARCH":
			platform.Arch = setting.Value
		}
	}
	if platform != executors {
		return "", fmt.Errorf("--executor-binary %s is for %s/%s, but the executors are %s/%s (%s)",
			named, platform.OS, platform.Arch, executors.OS, executors.Arch, build)
	}
	if ours, ok := debug.ReadBuildInfo(); ok && (ours.Path != theirs.Path || ours.Main.Version != theirs.Main.Version) {
		return "", fmt.Errorf("--executor-binary %s is %s %s, but this is %s %s; build both from one source",
			named, theirs.Path, theirs.Main.Version, ours.Path, ours.Main.Version)
	}
	return filepath.Abs(named)
}

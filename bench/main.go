// Command bench times goshell against Spark's Scala shell, PySpark and DuckDB,
// checks that their answers agree, and prints Markdown tables. It needs Linux.
// docs/performance.md describes the method.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// bench is one run of the command.
type bench struct {
	sections, workloads, sizes, peers []string

	goshell, master, exec string
	root, page            string
	runs                  int
	allPySpark            bool

	scratch string
	serial  int
	results map[trial]result
	wrong   []error
}

func main() {
	log.SetFlags(0)
	cache, _ := os.UserCacheDir() // without one, the data goes in the current folder
	b := &bench{results: map[trial]result{}}
	pflag.StringSliceVarP(&b.sections, "sections", "s", []string{"workloads", "interpreted", "latency", "scaling", "corpus", "spill"}, "what to measure")
	pflag.StringSliceVarP(&b.workloads, "workloads", "w", nil, "only these workloads: "+strings.Join(workloadNames(), ", "))
	pflag.StringSliceVar(&b.sizes, "sizes", []string{"small", "large"}, "the inputs of the workloads section")
	pflag.StringSliceVarP(&b.peers, "peers", "p", []string{scala, pyspark, duckdb}, "what to compare with, or none")
	pflag.IntVarP(&b.runs, "runs", "n", 3, "take the best of so many runs")
	pflag.BoolVar(&b.allPySpark, "all-pyspark", false, "run PySpark on every large input, which takes many minutes")
	pflag.StringVar(&b.master, "master", "", "instead of the sections, compare with Scala on this Spark cluster")
	pflag.StringVar(&b.exec, "exec", "auto", "goshell's --exec")
	pflag.StringVar(&b.goshell, "goshell", "", "the binary to measure (default: build ./cmd/goshell)")
	pflag.StringVar(&b.root, "data", filepath.Join(cache, "goshell-bench"), "where inputs are kept between runs")
	pflag.StringVar(&b.page, "write", "", "also replace the tables in this page, such as docs/performance.md")
	pflag.Parse()
	if err := b.run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run() (err error) {
	sections := map[string]section{
		"workloads": b.compare, "interpreted": b.interpreted, "latency": b.latency,
		"scaling": b.scaling, "corpus": b.corpus, "spill": b.spill,
	}
	if b.master != "" {
		b.sections, sections["cluster"] = []string{"cluster"}, b.cluster
	}
	for _, name := range b.sections {
		if sections[name] == nil {
			return fmt.Errorf("there is no section %q", name)
		}
	}
	if err := b.checkFlags(); err != nil {
		return err
	}
	if b.root, err = filepath.Abs(b.root); err != nil {
		return err
	}
	b.scratch = filepath.Join(b.root, fmt.Sprint("run-", os.Getpid()))
	if err := os.MkdirAll(b.scratch, 0o755); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if b.goshell == "" {
		b.goshell = filepath.Join(b.scratch, "goshell")
		if output, err := exec.Command("go", "build", "-o", b.goshell, "goshell/cmd/goshell").CombinedOutput(); err != nil {
			return fmt.Errorf("building goshell: %w\n%s", err, output)
		}
	}
	if err := b.runSessions(); err != nil {
		return err
	}
	for _, name := range b.sections {
		wrong := len(b.wrong)
		tables, err := sections[name]()
		if err != nil {
			b.wrong = append(b.wrong, fmt.Errorf("%s: %w", name, err))
		}
		fmt.Printf("## %s\n\n%s\n", name, tables)
		if b.page != "" && len(b.wrong) == wrong {
			b.wrong = append(b.wrong, replaceTables(b.page, name, tables))
		}
	}
	return errors.Join(b.wrong...)
}

func (b *bench) checkFlags() error {
	b.peers = slices.DeleteFunc(b.peers, func(peer string) bool { return peer == "none" })
	commands := map[string]string{scala: "spark-shell", pyspark: "spark-submit", duckdb: "duckdb"}
	for _, peer := range b.peers {
		if commands[peer] == "" {
			return fmt.Errorf("there is no peer %q", peer)
		}
		if _, err := exec.LookPath(commands[peer]); err != nil && (b.master == "" || peer == scala) {
			return fmt.Errorf("%w; install it, or leave %s out of --peers", err, peer)
		}
	}
	for _, name := range b.workloads {
		if !slices.Contains(workloadNames(), name) {
			return fmt.Errorf("there is no workload %q", name)
		}
	}
	for _, name := range b.sizes {
		if sizeNamed(name) == 0 {
			return fmt.Errorf("there is no size %q", name)
		}
	}
	if b.runs < 1 {
		return errors.New("--runs must be at least 1")
	}
	return nil
}

// newPath gives a path in the scratch folder that has not been used.
func (b *bench) newPath(suffix string) string {
	b.serial++
	return filepath.Join(b.scratch, fmt.Sprint(b.serial, suffix))
}

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"goshell/bench/data"
)

// trial is a workload on one folder of inputs, by one runner.
type trial struct{ runner, name, dir string }

// runSessions runs all that the sections need from Spark, in one session for each language.
func (b *bench) runSessions() error {
	plans := map[string][]trial{}
	plan := func(runner string, size data.Size, runs int, workloads []workload) error {
		for _, w := range workloads {
			dir, err := data.Make(b.root, size, w.inputs...)
			if err != nil {
				return err
			}
			n := runs
			if (w.name == "files" || w.name == "ngrams") && size == large {
				n = 1 // these take so long that the JVM is warm for nearly all of one run
			}
			if t := (trial{runner, w.name, dir}); !slices.Contains(plans[runner], t) {
				plans[runner] = append(plans[runner], slices.Repeat([]trial{t}, n)...)
			}
		}
		return nil
	}
	var err error
	all, quick := b.chosen(workloadNames()...), b.chosen(interpretedWorkloads()...)
	for _, name := range []string{"large", "small"} { // a small input alone would not warm the JVM
		if size := sizeNamed(name); slices.Contains(b.sizes, name) && slices.Contains(b.sections, "workloads") {
			err = cmp.Or(err, plan(scala, size, b.runs, all))
			if size == small || b.allPySpark {
				err = cmp.Or(err, plan(pyspark, size, min(b.runs, 2), all))
			}
		}
	}
	if slices.Contains(b.sections, "interpreted") {
		err = cmp.Or(err, plan(pyspark, large, min(b.runs, 2), quick))
	}
	if b.master != "" {
		onCluster := b.chosen(clusterWorkloads()...)
		for _, runner := range []string{scala, goshell} {
			err = cmp.Or(err, plan(runner, small, 1, onCluster), plan(runner, large, b.runs, onCluster))
		}
	}
	if slices.Contains(b.sections, "corpus") {
		for _, copies := range []int{1, corpusCopies} { // the first warms the JVM
			if dir, err := data.MakeCorpus(b.root, copies); err == nil { // or else the section says why
				plans[scala] = append(plans[scala], trial{scala, "wordcount", dir})
			}
		}
	}
	for _, runner := range append([]string{goshell}, b.peers...) {
		if err == nil && plans[runner] != nil {
			err = b.session(runner, plans[runner])
		}
	}
	return err
}

// marker starts the line, with the nanoseconds taken, that a session prints after each trial.
const marker = "@took "

// program writes the script that runs trials, each with its own output.
func program(runner string, trials []trial, outs []string) string {
	var text strings.Builder
	switch runner {
	case scala:
		text.WriteString("sc.setLogLevel(\"ERROR\")\n")
		text.WriteString("def timed(run: => Unit): Unit = { val start = System.nanoTime; run; println(\"" + marker + "\" + (System.nanoTime - start)) }\n")
	case pyspark:
		text.WriteString("import time, pyspark\nsc = pyspark.SparkContext()\nsc.setLogLevel('ERROR')\n")
	}
	defined := map[string]bool{}
	for i, t := range trials {
		source := script(runner, t.name)
		switch runner {
		case scala:
			// Defined once, so that later runs use the code that the JVM has compiled.
			if !defined[t.name] {
				defined[t.name] = true
				fmt.Fprintf(&text, "def run_%s(data: String, out: String): Unit = {\n%s}\n", t.name, source)
			}
			fmt.Fprintf(&text, "println(%q); timed(run_%s(%q, %q))\n", "\n"+marker+"0", t.name, t.dir, outs[i])
		case pyspark:
			fmt.Fprintf(&text, "data, out, start = %q, %q, time.monotonic_ns()\n%sprint(%q + str(time.monotonic_ns() - start), flush=True)\n", t.dir, outs[i], source, marker)
		case goshell:
			fmt.Fprintf(&text, "start := time.Now()\n%sfmt.Print(%q, time.Since(start).Nanoseconds(), \"\\n\")\n", withArgs(source, t.dir, outs[i]), marker)
		}
	}
	return text.String()
}

// withArgs writes a goshell script's arguments into it.
func withArgs(source, dir, out string) string {
	return strings.NewReplacer("os.Args[1]", fmt.Sprintf("%q", dir), "os.Args[2]", fmt.Sprintf("%q", out)).Replace(source)
}

// session runs trials in one process, which times them itself.
func (b *bench) session(runner string, trials []trial) error {
	var outs []string
	for range trials {
		outs = append(outs, b.newPath(""))
	}
	path := b.newPath(map[string]string{scala: ".scala", pyspark: ".py", goshell: ".gosh"}[runner])
	if err := os.WriteFile(path, []byte(program(runner, trials, outs)), 0o644); err != nil {
		return err
	}
	master := cmp.Or(b.master, "local[2]")
	spark := []string{"--master", master, "--driver-memory", "4g", "--conf", "spark.ui.enabled=false",
		"--conf", "spark.ui.showConsoleProgress=false", "--conf", "spark.local.dir=" + b.scratch}
	cmd := map[string]*exec.Cmd{
		scala:   exec.Command("spark-shell", append(spark, "-I", path)...),
		pyspark: exec.Command("spark-submit", append(spark, path)...),
		goshell: exec.Command(b.goshell, "--master", master, "--exec", b.exec, path),
	}[runner]
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		return err
	}
	var memory gauge
	defer memory.watch(cmd.Process.Pid, 200*time.Millisecond)()
	var results []result
	printed := ""
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		var took time.Duration
		if _, err := fmt.Sscanf(lines.Text(), marker+"%d", &took); err != nil {
			printed += lines.Text() + "\n"
			continue
		}
		if took > 0 { // 0 only ends the shell's own chatter
			log.Printf("%s %s %s: %s", runner, trials[len(results)].name, trials[len(results)].dir, seconds(took))
			results = append(results, result{took: took, memory: memory.take(), answer: printed})
		} else if strings.Contains(printed, "error:") || strings.Contains(printed, "Exception") {
			stderr.WriteString(printed)
		}
		printed = ""
	}
	if err := cmd.Wait(); err != nil || len(results) < len(trials) {
		return fmt.Errorf("%s finished %d of %d runs: %v\n%s%s", runner, len(results), len(trials), err, printed, &stderr)
	}
	for i, r := range results {
		if r.answer, err = answer(r.answer, outs[i]); err != nil {
			return err
		}
		b.results[trials[i]] = better(b.results[trials[i]], r)
	}
	return nil
}

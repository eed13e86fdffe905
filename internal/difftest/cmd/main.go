// Command cmd compares the interpreter with the Go compiler, on the programs
// named as arguments or else on random ones.
//
//	go run ./internal/difftest/cmd program.go...
//	go run ./internal/difftest/cmd -seed 100 -programs 20
//	go run ./internal/difftest/cmd -seed 107 -print
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"goshell/internal/difftest"
)

func main() {
	seed := flag.Uint64("seed", 1, "the first random program's seed")
	programs := flag.Uint64("programs", 1, "how many random programs to try")
	cases := flag.Int("cases", 50, "functions in each random program")
	show := flag.Bool("print", false, "print the first random program, and run nothing")
	flag.Parse()
	if *show {
		fmt.Print(difftest.Random(*seed, *cases))
		return
	}
	status := 0
	compare := func(name, source string) {
		if err := difftest.Compare(context.Background(), source); err != nil {
			fmt.Printf("%s: %v\n", name, err)
			status = 1
		}
	}
	for _, name := range flag.Args() {
		source, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		compare(name, string(source))
	}
	for i := uint64(0); i < *programs && flag.NArg() == 0; i++ {
		compare(fmt.Sprint("seed ", *seed+i), difftest.Random(*seed+i, *cases))
	}
	os.Exit(status)
}

package e2e

import (
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshell/translate"
)

// Each snippet is piped in, so it must also be recognised for what it is.
func TestTranslatedSnippetsPrintWhatSparkDid(t *testing.T) {
	t.Parallel()
	for _, path := range glob(t, "translate/testdata/*.txtar") {
		files := txtar.Parse([]byte(readFile(t, path))).Files
		for i := 0; i < len(files); i += 2 {
			t.Run(files[i].Name, func(t *testing.T) {
				t.Parallel()
				tiers := []string{"interpret"}
				if everything() {
					tiers = append(tiers, "compile")
				}
				for _, tier := range tiers {
					cmd := command(t, t.TempDir(), "--master", "local[2]", "--exec", tier)
					cmd.Stdin = strings.NewReader(string(files[i].Data))
					finish(t, cmd).want(t, string(files[i+1].Data))
				}
			})
		}
	}
}

// twinShell has the one name that the cases' PySpark twins are given besides sc.
type twinShell struct{ translate.Shell }

const twinPrintln = "func println(values ...any) { fmt.Println(values...) }\n"

func (twinShell) TypeOf(name string) types.Type {
	if name != "println" {
		return nil
	}
	values := types.NewParam(0, nil, "values", types.NewSlice(types.Universe.Lookup("any").Type()))
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(values), nil, true)
}

func TestTwinsTranslateRightlyOrNotAtAll(t *testing.T) {
	t.Parallel()
	const known = 37 // how many translate; it must not fall
	twins, translated := glob(t, "testdata/cases/spark/*.py"), 0
	for _, twin := range twins {
		name := filepath.Base(twin)
		code, err := translate.New(twinShell{}).Translate(name, readFile(t, twin), translate.Python)
		if err != nil {
			t.Logf("%s: %v", name, err)
			continue
		}
		translated++
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, caseDir(t), "--master", "local[2]", "-e", twinPrintln+code).want(t, readFile(t, strings.TrimSuffix(twin, ".py")+".out"))
		})
	}
	if t.Logf("%d of %d twins translate", translated, len(twins)); translated < known {
		t.Errorf("%d twins translate, want at least %d", translated, known)
	}
}

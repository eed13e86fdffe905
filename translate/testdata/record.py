"""Record what real Spark prints for the snippets in python.txtar and scala.txtar.

Usage: record.py [--all] [python] [scala]

Needs PySpark under Python 3.11 or 3.12, and spark-shell on PATH. Each NAME.py
or NAME.scala in an archive gets a NAME.out after it, unless it has one and
--all is not given. Snippets run with two cores, in a folder that
holds a copy of goshell's samples.
"""

import contextlib
import doctest
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parent.parent / "examples" / "data"


def read_archive(path: Path) -> tuple[str, dict[str, str]]:
    """Give an archive's opening comment, and its files by name."""
    comment, *rest = re.split(r"^-- (\S+) --\n", path.read_text(encoding="utf-8"), flags=re.M)
    return comment, dict(zip(rest[::2], rest[1::2]))


def as_python3(source: str) -> str:
    """Take the prompts from a transcript, and Python 2's syntax from old code."""
    if ">>> " in source:
        source = "".join(example.source for example in doctest.DocTestParser().get_examples(source))
    try:
        compile(source, "snippet", "exec")
    except SyntaxError:
        from lib2to3.refactor import RefactoringTool

        fixers = ["lib2to3.fixes.fix_" + name for name in ("print", "tuple_params", "xrange")]
        source = str(RefactoringTool(fixers).refactor_string(source, "snippet"))
    return source


def run_python(snippets: dict[str, str]) -> dict[str, str]:
    import pyspark
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
    sc = spark.sparkContext
    sc.setLogLevel("ERROR")
    # A snippet's own set-up gets the one context, and cannot stop it.
    pyspark.SparkContext = type("Shared", (), {"__new__": lambda *_, **__: sc, "getOrCreate": lambda *_: sc})
    type(sc).stop = SparkSession.stop = lambda _: None
    outputs = {}
    for name, source in snippets.items():
        print(name, file=sys.stderr)
        try:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(as_python3(source), {"__name__": "__main__", "sc": sc, "spark": spark})
        except Exception:
            traceback.print_exc()
        else:
            outputs[name] = output.getvalue()
    return outputs


def run_scala(snippets: dict[str, str]) -> dict[str, str]:
    commands = [":silent"]
    for name, source in snippets.items():
        if "scala> " in source:
            source = "\n".join(re.findall(r"^(?:scala>| +\|) (.*)", source, flags=re.M))
        application = re.search(r"^object (\w+)", source, flags=re.M)
        call = f"{application[1]}.main(Array())" if application else ""
        Path(name).write_text(f'println("<begin {name}>")\n{source}\n{call}\nprintln("<end>")\n', encoding="utf-8")
        commands.append(f":paste {name}")
    shell = ["spark-shell", "--master", "local[2]", "--conf", "spark.ui.enabled=false"]
    shell += ["--driver-java-options", "-Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8"]
    log = subprocess.run(shell, input="\n".join(commands) + "\n", stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    print(log, file=sys.stderr)
    return dict(re.findall(r"<begin (\S+)>\n((?:(?!<begin ).)*?)<end>", log, flags=re.S))


def record(language: str, again: bool) -> set[str]:
    """Bring an archive's outputs up to date, and give the snippets that failed."""
    archive = HERE / f"{language}.txtar"
    comment, files = read_archive(archive)
    snippets = {name: Path(name).stem + ".out" for name in files if not name.endswith(".out")}
    wanted = {name: files[name].replace("sample:", "") for name, out in snippets.items() if again or out not in files}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(SAMPLES, scratch, dirs_exist_ok=True)
        outputs = {"python": run_python, "scala": run_scala}[language](wanted)
    files |= {snippets[name]: output for name, output in outputs.items()}
    names = [name for pair in snippets.items() for name in pair if name in files]
    archive.write_text(comment + "".join(f"-- {name} --\n{files[name]}" for name in names), encoding="utf-8")
    return wanted.keys() - outputs.keys()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    for language in [arg for arg in sys.argv[1:] if arg != "--all"] or ["python", "scala"]:
        if failed := record(language, again="--all" in sys.argv):
            sys.exit(f"failed: {sorted(failed)}")

"""The rows for whole classes, each beside a shell loop that does the same with no sandbox."""

import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import samples
from measure import JUDGE, expect_full_marks, grade, row, run, size, write

# Of each 10, 6 are right, 2 are wrong on one case, 1 crashes on one and 1 does not compile.
TEN = "right wrong right right crash right wrong right broken right".split()
MIXED = (TEN * 2)[: size(20)]

CXX = "g++ -O2 -std=gnu++20 -pthread"
DEBIANS_MAVEN = Path("/usr/share/maven-repo")
JUNIT_JARS = ":".join(
    str(jar)
    for name in ("junit-jupiter", "junit-platform", "opentest4j", "apiguardian", "picocli.")
    for jar in sorted(Path("/usr/share/java").glob(f"{name}*jar"))
    if not re.search(r"-\d|standalone|migration|suite|jfr|runner|testkit", jar.name)
)


def configure(folder: Path, settings: str) -> None:
    python = f"languages.python3.tool = ['{sys.executable}']"
    write(folder, {"judge.toml": f"{python}\n[problems.p]\n{settings}\n"})


def enrol(folder: Path, files: dict[str, str], kinds: list[str] = MIXED) -> None:
    """Writes the reference, and a student of each of the `kinds`. Their files all differ."""
    homes = {"solution": "right"} | {f"class/{n:03}-{kind}": kind for n, kind in enumerate(kinds)}
    for n, (home, kind) in enumerate(homes.items()):
        headers = samples.CPP_INCLUDES[n % len(samples.CPP_INCLUDES)].split()
        includes = "\n".join(f"#include <{header}>" for header in headers)
        for name, text in files.items():
            if "FAULT" in text:
                fault = "" if kind == "right" else samples.FAULTS[Path(name).suffix][kind]
                text = re.sub(r"\bFAULT\b", fault, text)
            write(folder / home, {name: text.replace("SALT", str(n)).replace("INCLUDES", includes)})


def each_case(folder: Path, count: int, program: str) -> str:
    """Writes the cases. Returns the shell's loop over them, which fails if one does."""
    for n in range(count):
        numbers = [(n + k) % 17 for k in range(40 + n)]
        given = f"{n + 5}\n{' '.join(map(str, numbers))}\n"
        write(folder / "fixtures/p", {f"{n}.in": given, f"{n}.ans": f"{sum(set(numbers))}\n"})
    compare = f'{program} <"$f" | diff - "${{f%.in}}.ans" || wrong=1'
    return f"for f in ../../fixtures/p/*.in; do {compare}; done && test -z $wrong"


def race(folder: Path, work: str, steps: list[str]) -> None:
    """`judge` goes first, since the loop leaves its products in the students' folders."""
    right = len(list(folder.glob("class/*-right")))
    ours = run(grade(1, "--cache-dir", "empty"), folder)
    expect_full_marks(folder, right)
    each = " && ".join(['cd "$student"', *steps, "touch passed"])
    by_hand = run(["bash", "-c", f"for student in class/*; do ({each}); done; true"], folder)
    passed = len(list(folder.glob("class/*/passed")))
    if passed != right:
        sys.exit(f"{passed} students pass in the loop, where {right} should")
    row(work, f"{by_hand:.1f} s / {ours:.1f} s = {by_hand / ours:.1f}×")


def java(folder: Path) -> None:
    configure(folder, "")
    enrol(folder, {"Main.java": samples.JAVA})
    race(folder, "Java, 5 cases", ["javac Main.java", each_case(folder, 5, "java Main")])


def cpp(folder: Path) -> None:
    configure(folder, "")
    enrol(folder, {"p.cpp": samples.CPP})
    race(folder, "C++, 5 cases", [f"{CXX} p.cpp", each_case(folder, 5, "./a.out")])


def hanging(folder: Path) -> None:
    configure(folder, "limits.time = '2s'")
    enrol(folder, {"p.cpp": samples.CPP}, [*MIXED, "hang"])
    steps = [f"{CXX} p.cpp", each_case(folder, 5, "timeout 2 ./a.out")]
    race(folder, "… with one more student, who hangs on every case", steps)


def go(folder: Path) -> None:
    """`judge` is timed with an empty cache and again, for another class, with the one it made."""
    configure(folder, "")
    enrol(folder, {"p.go": samples.GO})
    steps = [f"GOCACHE={folder}/go-cache go build -o p p.go", each_case(folder, 5, "./p")]
    warming = run(["bash", "-c", steps[0]], folder / "solution")
    race(folder, "Go, 5 cases; the loop's build cache is warm", steps)
    shutil.rmtree(folder / "class")
    enrol(folder, {"p.go": samples.GO.replace("SALT", "1000 + SALT")})
    race(folder, "… for the next class, with the standard library in `judge`'s cache too", steps)
    row("… warming the loop's cache", f"{warming:.1f} s")


def python(work: str, source: str, kinds: list[str], folder: Path) -> None:
    configure(folder, "")
    enrol(folder, {"p.py": source}, kinds)
    run_all = each_case(folder, 30, f"{sys.executable} p.py")
    race(
        folder, work, ["export OMP_NUM_THREADS=1", f"{sys.executable} -m py_compile p.py", run_all]
    )


def suite(folder: Path, framework: str, own: dict[str, str], tests: dict[str, str]) -> None:
    group = f"{{ name = 'unit', suite = {{ framework = '{framework}', files = {list(tests)} }} }}"
    configure(folder, f"required = {list(own)}\nreference = 'solution'\ngroups = [{group}]")
    enrol(folder, own)
    write(folder, tests)
    run([JUDGE, "reference"], folder)


def twenty(test: str) -> str:
    return "".join(re.sub(r"(?<![A-Za-z])N\b", str(n), test) for n in range(20))


def pytest(folder: Path) -> None:
    tests = {"test_stack.py": "from stack import Stack\n" + twenty(samples.PYTEST)}
    suite(folder, "pytest", {"stack.py": samples.PYTHON_STACK}, tests)
    steps = ["cp ../../test_stack.py .", f"{sys.executable} -m pytest -q"]
    race(folder, "pytest, 20 tests", steps)


def junit(folder: Path) -> None:
    source = f"import org.junit.jupiter.api.*;\nclass StackTest {{{twenty(samples.JUNIT)}}}\n"
    suite(folder, "junit", {"Stack.java": samples.JAVA_STACK}, {"StackTest.java": source})
    steps = [
        f"javac -cp {JUNIT_JARS} -d . Stack.java ../../StackTest.java",
        f"java -cp {JUNIT_JARS}:. org.junit.platform.console.ConsoleLauncher -c StackTest",
    ]
    race(folder, "JUnit 5, 20 tests", steps)


def googletest(work: str, header: str, folder: Path) -> None:
    source = '#include <gtest/gtest.h>\n#include "stack.h"\n' + twenty(samples.GOOGLETEST)
    own = {"stack.cpp": samples.CPP_STACK, "stack.h": header}
    suite(folder, "googletest", own, {"stack_test.cpp": source})
    steps = [f"{CXX} -I. stack.cpp ../../stack_test.cpp -lgtest -lgtest_main", "./a.out"]
    race(folder, work, steps)


def maven(folder: Path) -> None:
    """Its plug-ins and its one dependency are Debian's."""
    plugins = ""
    for name in ("maven-compiler-plugin", "maven-resources-plugin"):
        version = max((DEBIANS_MAVEN / "org/apache/maven/plugins" / name).glob("*.*.*")).name
        plugins += f"<plugin><artifactId>{name}</artifactId><version>{version}</version></plugin>"
    jar = "org/apache/commons/commons-lang3/debian/commons-lang3-debian.jar"
    source = samples.JAVA.replace("nextInt()", "next()").replace(
        "in.next()", "org.apache.commons.lang3.math.NumberUtils.toInt(in.next())"
    )
    pom = samples.POM.replace("PLUGINS", plugins)
    enrol(folder, {"pom.xml": pom, "src/main/java/Main.java": source})
    program = f"['java', '-cp', 'target/classes:{{store}}/maven/{jar}', 'Main']"
    configure(folder, f"build = [['mvn', 'compile']]\nrun = {program}\nreference = 'solution'")
    mirror = (
        f"<mirror><id>near</id><url>file://{DEBIANS_MAVEN}</url><mirrorOf>*</mirrorOf></mirror>"
    )
    write(folder, {".m2/settings.xml": f"<settings><mirrors>{mirror}</mirrors></settings>"})
    cases = each_case(folder, 5, f"java -cp target/classes:{DEBIANS_MAVEN}/{jar} Main")
    home = f"MAVEN_OPTS=-Duser.home={folder}"
    run(["env", home, JUDGE, "fetch"], folder)
    run(["env", home, "mvn", "compile"], folder / "solution")
    steps = [f"{home} mvn --offline --quiet compile", cases]
    race(folder, "Maven, with the staff's `pom.xml` and a dependency, 5 cases", steps)


def cargo(folder: Path) -> None:
    enrol(folder, {"Cargo.toml": samples.CARGO_MANIFEST, "src/main.rs": samples.RUST})
    commands = "build = [['cargo', 'build']]\nrun = ['target/debug/sum']"
    configure(folder, f"{commands}\nreference = 'solution'")
    steps = ["cargo build --offline", each_case(folder, 5, "target/debug/sum")]
    run([JUDGE, "fetch"], folder)
    race(folder, "Cargo, with two dependencies, 5 cases", steps)


ROWS: dict[str, Callable[[Path], None]] = {
    "headers": cpp,
    "hang": hanging,
    "java": java,
    "pytest": pytest,
    "junit": junit,
    "googletest": partial(
        googletest, "GoogleTest, 20 tests, one header for all", samples.CPP_STACK_HEADER
    ),
    "own-headers": partial(
        googletest, "… each with a header of their own", samples.OWN_CPP_STACK_HEADER
    ),
    "maven": maven,
    "cargo": cargo,
    "go": go,
    "numpy": partial(python, "Python with NumPy, 30 cases", samples.NUMPY, MIXED),
    "numpy-100": partial(python, "… 100 students", samples.NUMPY, MIXED * 5),
    "pandas": partial(python, "Python with pandas, 30 cases", samples.PANDAS, MIXED),
}

"""The rows for whole classes, each beside a shell loop that does the same with no sandbox."""

import os
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import samples
from measure import JUDGE, expect_full_marks, grade, row, run, write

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


def enrol(folder: Path, count: int, files: dict[str, str]) -> None:
    """Writes the reference, and so many students whose files differ."""
    for n, home in enumerate(["solution", *(f"class/{n}" for n in range(count))]):
        headers = samples.CPP_INCLUDES[n % len(samples.CPP_INCLUDES)].split()
        includes = "\n".join(f"#include <{header}>" for header in headers)
        for name, text in files.items():
            write(folder / home, {name: text.replace("SALT", str(n)).replace("INCLUDES", includes)})


def each_case(folder: Path, count: int, program: str) -> str:
    """Writes the cases, and returns the shell's loop over them."""
    for n in range(count):
        numbers = [(n + k) % 17 for k in range(40 + n)]
        case = {f"{n}.in": " ".join(map(str, numbers)) + "\n", f"{n}.ans": f"{sum(set(numbers))}\n"}
        write(folder / "fixtures/p", case)
    compare = f'{program} <"$f" | diff - "${{f%.in}}.ans"'
    return f"for f in ../../fixtures/p/*.in; do {compare}; done"


def race(folder: Path, work: str, steps: list[str], target: str) -> None:
    """`judge` goes first, since the loop leaves its products in the students' folders."""
    count = len(os.listdir(folder / "class"))
    ours = run(grade(1, "--cache-dir", "empty"), folder)
    expect_full_marks(folder, count)
    loop = f'for student in class/*; do (cd "$student"; {"; ".join(steps)}); done'
    by_hand = run(["bash", "-ec", loop], folder)
    row(work, f"{by_hand:.1f} s / {ours:.1f} s = {by_hand / ours:.1f}×", target)


def java(folder: Path) -> None:
    configure(folder, "")
    enrol(folder, 20, {"Main.java": samples.JAVA})
    steps = ["javac Main.java", each_case(folder, 5, "java Main")]
    race(folder, "Java, 20 students, 5 cases", steps, "at least 1.8×")


def cpp(folder: Path) -> None:
    configure(folder, "")
    enrol(folder, 20, {"p.cpp": samples.CPP})
    steps = [f"{CXX} p.cpp", each_case(folder, 5, "./a.out")]
    race(folder, "C++ with standard headers, 20 students, 5 cases", steps, "at least 1.8×")


def python(package: str, source: str, count: int, target: str, folder: Path) -> None:
    configure(folder, "")
    enrol(folder, count, {"p.py": source})
    steps = ["export OMP_NUM_THREADS=1", each_case(folder, 30, f"{sys.executable} p.py")]
    race(folder, f"Python with {package}, {count} students, 30 cases", steps, target)


def suite(folder: Path, framework: str, own: dict[str, str], tests: dict[str, str]) -> None:
    group = f"{{ name = 'unit', suite = {{ framework = '{framework}', files = {list(tests)} }} }}"
    configure(folder, f"required = {list(own)}\nreference = 'solution'\ngroups = [{group}]")
    enrol(folder, 30, own)
    write(folder, tests)
    run([JUDGE, "reference"], folder)


def twenty(test: str) -> str:
    return "".join(re.sub(r"(?<![A-Za-z])N\b", str(n), test) for n in range(20))


def pytest(folder: Path) -> None:
    tests = {"test_stack.py": "from stack import Stack\n" + twenty(samples.PYTEST)}
    suite(folder, "pytest", {"stack.py": samples.PYTHON_STACK}, tests)
    steps = ["cp ../../test_stack.py .", f"{sys.executable} -m pytest -q"]
    race(folder, "pytest, 30 students, 20 tests", steps, "at least 2×")


def junit(folder: Path) -> None:
    source = f"import org.junit.jupiter.api.*;\nclass StackTest {{{twenty(samples.JUNIT)}}}\n"
    suite(folder, "junit", {"Stack.java": samples.JAVA_STACK}, {"StackTest.java": source})
    steps = [
        f"javac -cp {JUNIT_JARS} -d . Stack.java ../../StackTest.java",
        f"java -cp {JUNIT_JARS}:. org.junit.platform.console.ConsoleLauncher -c StackTest",
    ]
    race(folder, "JUnit 5, 30 students, 20 tests", steps, "at least 2×")


def googletest(work: str, header: str, folder: Path) -> None:
    source = '#include <gtest/gtest.h>\n#include "stack.h"\n' + twenty(samples.GOOGLETEST)
    own = {"stack.cpp": samples.CPP_STACK, "stack.h": header}
    suite(folder, "googletest", own, {"stack_test.cpp": source})
    steps = [f"{CXX} -I. stack.cpp ../../stack_test.cpp -lgtest -lgtest_main", "./a.out"]
    race(folder, work, steps, "at least 2×")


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
    enrol(folder, 30, {"pom.xml": pom, "src/main/java/Main.java": source})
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
    race(folder, "Maven with a dependency, 30 students, 5 cases", steps, "at least 2×")


def cargo(folder: Path) -> None:
    enrol(folder, 30, {"Cargo.toml": samples.CARGO_MANIFEST, "src/main.rs": samples.RUST})
    commands = "build = [['cargo', 'build']]\nrun = ['target/debug/sum']"
    configure(folder, f"{commands}\nreference = 'solution'")
    steps = ["cargo build --offline", each_case(folder, 5, "target/debug/sum")]
    run([JUDGE, "fetch"], folder)
    race(folder, "Cargo with two dependencies, 30 students, 5 cases", steps, "at least 2×")


ROWS: dict[str, Callable[[Path], None]] = {
    "java": java,
    "headers": cpp,
    "numpy": partial(python, "numpy", samples.NUMPY, 20, "at least 3×"),
    "numpy-100": partial(python, "numpy", samples.NUMPY, 100, "at least 8×"),
    "pandas": partial(python, "pandas", samples.PANDAS, 20, "at least 3×"),
    "pytest": pytest,
    "junit": junit,
    "googletest": partial(
        googletest, "GoogleTest, 30 students, 20 tests, one header", samples.CPP_STACK_HEADER
    ),
    "own-headers": partial(
        googletest, "… each with a header of their own", samples.CPP_STACK_HEADER + "// SALT\n"
    ),
    "maven": maven,
    "cargo": cargo,
}

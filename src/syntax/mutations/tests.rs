//! Each language's faults, spelt out in full, so that one too many fails as one too few does.

use super::{mutations, test_modules};
use crate::settings::Languages;
use crate::syntax::parses;

/// `wanted` has `old→new` for each fault, with ` ¦ ` between them.
#[track_caller]
fn check(id: &str, source: &str, wanted: &str) {
    let all = Languages::built_in();
    let language = all.get(id).unwrap();
    assert_eq!(parses(language, source), Some(true));
    let mut found = Vec::new();
    for mutation in mutations(language, source).unwrap() {
        let mutant = mutation.applied_to(source);
        assert_eq!(parses(language, &mutant), Some(true), "{mutant}");
        found.push(format!("{}→{}", source[mutation.range].trim(), mutation.text.trim()));
    }
    assert_eq!(found.join(" ¦ "), wanted);
}

#[test]
fn python() {
    let source = "import os\ndef f(a: Literal[3]):\n    'doc 1 < 2'\n    n = 0  # 1 + 1\n    \
        n = a + n\n    assert n > 4\n    return not a <= n or a not in f'{a + 1}' + x\n\
        def test_f():\n    f(7)\nif __name__ == '__main__':\n    f(True)\n";
    let wanted = "0→1 ¦ n = a + n→pass ¦ +→- ¦ not→ ¦ <=→> ¦ <=→< ¦ or→and ¦ not in→in ¦ \
        f(True)→pass ¦ True→False";
    check("python3", source, wanted);
}

#[test]
fn c() {
    let source = "#include <stdio.h>\n#if 0\nint a = 5;\n#endif\n#if N > 2\nint b = 0xfu;\n#endif\n\
        int f(int *p) {\n  assert(*p < 9);\n  if (!p) puts(\"1+1\");\n  (*p)++;\n  return *p >> 2; }";
    let wanted = "0xfu→0x10u ¦ !→ ¦ puts(\"1+1\");→{} ¦ (*p)++;→ ¦ ++→-- ¦ >>→<< ¦ 2→3";
    check("c", source, wanted);
}

#[test]
fn cpp() {
    let source = "template <class T> bool f(std::array<T, 3> a, int n) {\n\
        std::vector<std::pair<int, int>> v; std::cout << g<int>(n); return n < 2.5; }\n\
        TEST(A, b) { f(1); }";
    check("cpp", source, "std::cout << g<int>(n);→ ¦ <→> ¦ <→<= ¦ 2.5→3.5");
}

#[test]
fn java() {
    let source = "import java.util.*;\nclass A { @Size(4) List<String> a = new ArrayList<>();\n\
        boolean f(long n) { n -= 1L; throw new E(\"a\" + n + n); }\n@Test void t() { f(2); } }";
    let wanted = "n -= 1L;→ ¦ -=→+= ¦ 1L→2L ¦ 1L→0L ¦ throw new E(\"a\" + n + n);→";
    check("java", source, wanted);
}

#[test]
fn javascript() {
    let source = "'use strict';\nrequire('./a');\nfunction f(a) { while (a === /1+/) break; \
        return `${a + 1}` && -a; }\ntest('f', () => { f(3); });";
    check("javascript", source, "===→!== ¦ break;→{} ¦ &&→|| ¦ -→");
}

#[test]
fn typescript() {
    let source = "import { a } from './a';\ntype T = 1 | 2;\n\
        function f<U>(n: Map<U, 3>): boolean { g<number>(n!); return n.size >= 8 || false; }";
    let wanted = "g<number>(n!);→ ¦ >=→< ¦ >=→> ¦ 8→9 ¦ ||→&& ¦ false→true";
    check("typescript", source, wanted);
}

#[test]
fn go() {
    let source = "package a\nimport \"fmt\"\nfunc f[T any](n int) int {\n\tm := n % 2\n\tm++\n\
        \tfmt.Println(\"1\")\n\treturn m\n}\nfunc TestF(t *testing.T) { f(3) }\n";
    check("go", source, "%→/ ¦ 2→3 ¦ m++→ ¦ ++→-- ¦ fmt.Println(\"1\")→");
}

#[test]
fn rust() {
    let source = "use a::*;\nfn f(v: &mut Vec<(u8, u8)>) -> bool {\n    for i in 0..v.len() {\n        \
        v[i].0 *= 3u8;\n    }\n    assert!(v[4]);\n    true\n}\n\
        #[cfg(test)]\n// why\nmod tests { fn g() { f(1 + 1); } }\n#[test]\nfn t() { f(2); }";
    let wanted = "0→1 ¦ ..→..= ¦ v[i].0 *= 3u8;→ ¦ *=→+= ¦ 3u8→4u8 ¦ true→false";
    check("rust", source, wanted);
}

#[test]
fn csharp() {
    let source = "using System;\nclass A { bool F(List<int> a) { a.Add(0); return a![2] != b || true; }\n\
        [Fact] void T() { F(5); } }";
    check("csharp", source, "a.Add(0);→ ¦ 0→1 ¦ 2→3 ¦ !=→== ¦ ||→&& ¦ true→false");
}

#[test]
fn kotlin() {
    let source = "import a.b\nfun f(n: Int): Boolean {\n    val a = listOf<Int>(n)\n    \
        for (i in 0..n) {\n        m += i\n    }\n    println(\"${n + 1}\")\n    return n > m && true\n}\n\
        @Test\nfun t() {\n    f(4)\n}\n";
    let wanted = "0→1 ¦ ..→until ¦ m += i→ ¦ +=→-= ¦ println(\"${n + 1}\")→ ¦ >→< ¦ >→>= ¦ &&→|| ¦ \
        true→false";
    check("kotlin", source, wanted);
}

#[test]
fn ruby() {
    let source = "require 'set'\ndef f(n)\n  a = []\n  (2..n).each do |i|\n    a << i\n  end\n  \
        a.size == n / 4\nend\n";
    let wanted = "2→3 ¦ ..→... ¦ a << i→ ¦ a.size == n / 4→ ¦ ==→!= ¦ /→* ¦ 4→5";
    check("ruby", source, wanted);
}

#[test]
fn shell() {
    let source = ". ./lib.sh\nif [ \"$a\" -lt 3 ] && [ $b = x ]; then\n  n=$((a + b))\nfi\n\
        cat <in 2>&1\n";
    check("shell", source, "-lt→-le ¦ 3→4 ¦ &&→|| ¦ =→!= ¦ n=$((a + b))→: ¦ +→-");
}

#[test]
fn a_fault_knows_its_innermost_function() {
    let source = "def f():\n    def g():\n        return 2\n    return 3\nx = 4\n";
    let found = mutations(Languages::built_in().get("python3").unwrap(), source).unwrap();
    let functions = Vec::from_iter(found.iter().map(|one| one.function.as_deref()));
    assert_eq!(functions, [Some("g"), Some("f"), None]);
}

#[test]
fn a_module_that_only_tests_use_is_known() {
    let source = "mod a;\n#[cfg(test)]\nmod b;\n#[cfg(not(test))]\nmod c;\n#[cfg(test)]\nmod d {}";
    assert_eq!(test_modules(Languages::built_in().get("rust").unwrap(), source), ["b"]);
}

#[test]
fn a_language_without_a_parser_has_none() {
    assert!(mutations(Languages::built_in().get("haskell").unwrap(), "f = 1 + 2").is_none());
}

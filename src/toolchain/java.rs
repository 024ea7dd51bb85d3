//! Reads enough of a Java source to name its file and its main class as `javac` and `java` want.

use std::sync::LazyLock;

use regex::Regex;

/// Comments and literals, which may hold anything; then words and the marks that matter.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let skipped =
        r#"//[^\n]*|/\*(?s:.*?)\*/|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
    Regex::new(&format!(r"{skipped}|([\w$.]+|[{{}};(])")).unwrap()
});

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// With its last dot; empty for none.
    package: String,
    /// Where the package line ends, and where the imports do.
    after_package: usize,
    after_imports: usize,
    first: Option<String>,
    pub public: Option<String>,
    /// As `Outer$Inner`.
    with_main: Option<String>,
    /// It declares methods outside any class.
    bare: bool,
}

impl Outline {
    pub fn of(source: &str) -> Outline {
        let tokens: Vec<_> = TOKEN.captures_iter(source).filter_map(|found| found.get(1)).collect();
        let word = |at: usize| tokens.get(at).map_or("", |token| token.as_str());
        let mut outline = Outline::default();
        // For each open brace, the type that it opens, if any.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut start) = (None, 0);
        for (at, token) in tokens.iter().enumerate() {
            let statement = || (start..at).map(word);
            match word(at) {
                "class" | "interface" | "enum" => declared = Some(word(at + 1)),
                "record" if word(at + 2) == "(" => declared = Some(word(at + 1)),
                "main" if at > 0 && word(at - 1) == "void" && outline.with_main.is_none() => {
                    let names: Vec<&str> = open.iter().flatten().copied().collect();
                    outline.with_main = (!names.is_empty()).then(|| names.join("$"));
                }
                "{" => {
                    if open.is_empty() {
                        let name = declared.map(str::to_owned);
                        outline.bare |= name.is_none() && outline.first.is_none();
                        outline.first = outline.first.or(name.clone());
                        outline.public =
                            outline.public.or(name.filter(|_| statement().any(|w| w == "public")));
                    }
                    open.push(declared.take());
                }
                "}" => drop(open.pop()),
                ";" if open.is_empty() && word(start) == "package" => {
                    outline.package = format!("{}.", word(start + 1));
                    (outline.after_package, outline.after_imports) = (token.end(), token.end());
                }
                ";" if open.is_empty() && word(start) == "import" => {
                    outline.after_imports = token.end()
                }
                _ => {}
            }
            if matches!(word(at), "{" | "}" | ";") {
                start = at + 1;
            }
        }
        outline
    }

    pub fn main_class(&self) -> String {
        let class = self.with_main.as_ref().or(self.public.as_ref()).or(self.first.as_ref());
        format!("{}{}", self.package, class.map_or("Main", String::as_str))
    }
}

/// A pasted function made whole: with the usual imports, and in a class. Lines keep their numbers.
pub fn complete(source: &str) -> String {
    let outline = Outline::of(source);
    let (package, rest) = source.split_at(outline.after_package);
    let (imports, body) = rest.split_at(outline.after_imports - outline.after_package);
    let usual =
        "import java.io.*; import java.math.*; import java.util.*; import java.util.stream.*;";
    let (open, close) = if outline.bare { ("class Pasted {", "\n}") } else { ("", "") };
    format!("{package}{usual}{imports}{open}{body}{close}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_past_comments_and_strings() {
        let outline = Outline::of(
            "// public class Wrong {\npackage a.b;\nimport java.util.*;\nclass Result { String s \
             = \"}\"; char c = '{'; Class<?> k = Result.class; }\npublic final class Outer { \
             static class Inner { public static void main(String[] a) {} } }",
        );
        assert_eq!(outline.public.as_deref(), Some("Outer"));
        assert_eq!(outline.main_class(), "a.b.Outer$Inner");
        assert!(!outline.bare);
    }

    #[test]
    fn a_bare_method_is_put_in_a_class() {
        let whole = complete("import a.B;\nstatic int f(int[][] s) { return 0; }");
        assert!(
            whole.ends_with("import a.B;class Pasted {\nstatic int f(int[][] s) { return 0; }\n}")
        );
    }
}

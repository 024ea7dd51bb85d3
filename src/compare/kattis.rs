//! The package format's default output validator.

use super::modes::is_space;
use super::tokens::number;
use crate::settings::TokenRules;

pub fn matches(rules: &TokenRules, output: &[u8], golden: &[u8]) -> bool {
    let pieces = |text| {
        <[u8]>::chunk_by(text, |a, b| is_space(a) == is_space(b))
            .filter(|piece| rules.space_sensitive || !is_space(&piece[0]))
    };
    let mut output = pieces(output);
    pieces(golden).all(|wanted| output.next().is_some_and(|got| same(rules, got, wanted)))
        && output.next().is_none()
}

/// With a tolerance, the golden's token decides whether the two are numbers.
fn same(rules: &TokenRules, got: &[u8], wanted: &[u8]) -> bool {
    match number(wanted).filter(|_| rules.absolute.or(rules.relative).is_some()) {
        Some(wanted) => number(got).is_some_and(|got| {
            let allowed = [rules.absolute, rules.relative.map(|relative| relative * wanted.abs())];
            allowed.into_iter().flatten().any(|allowed| (got - wanted).abs() <= allowed)
        }),
        None if rules.case_sensitive => got == wanted,
        None => got.eq_ignore_ascii_case(wanted),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_flag_does_what_the_format_says() {
        let rows = [
            ("", "yes\x0b\n 1", "YES 1\n", true),
            ("", "1.0", "1", false),
            ("", "1 1", "1", false),
            ("", "\u{feff}1", "1", false),
            ("case_sensitive", "yes", "YES", false),
            ("space_change_sensitive", "A b\n", "a b\n", true),
            ("space_change_sensitive", "a b", "a b\n", false),
            ("space_change_sensitive", " a", "a", false),
            ("float_absolute_tolerance 0.5", "+.5 1E2 5.", "1 100 5", true),
            ("float_absolute_tolerance 0.5", "101", "100", false),
            ("float_relative_tolerance 0.1", "109", "100", true),
            ("float_relative_tolerance 0.1", "0.01", "0", false),
            ("float_tolerance 0.1", "0.01 109 NaN", "0 100 nan", true),
            ("float_tolerance 1e9", "inf", "1", false),
            ("float_tolerance 1e9", "0x1", "1", false),
        ];
        for (flags, output, golden, accepted) in rows {
            let rules =
                TokenRules::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>())
                    .unwrap();
            assert_eq!(
                matches(&rules, output.as_bytes(), golden.as_bytes()),
                accepted,
                "{flags}: {output:?}"
            );
        }
    }
}

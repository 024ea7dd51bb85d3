//! The weights of `@GradedTest`, for a list of tests that was written before they were in it.

use regex::regex;

use crate::basics::Diagnostic;
use crate::settings::{Framework, Language, Rules, Suite};
use crate::syntax;

/// Only plain numbers are read. Anything else takes a run of the tests.
pub fn add_weights(suite: &mut Suite, group: &str) -> Result<(), Diagnostic> {
    if suite.framework != Some(Framework::Junit) || suite.tests.iter().any(|it| it.weight.is_some())
    {
        return Ok(());
    }
    let java = Language { rules: Some(Rules::Java), ..Language::default() };
    let files = suite.files.iter().filter(|file| file.extension() == "java");
    for source in files.map(|file| file.text()).filter(|text| text.contains("@GradedTest")) {
        let source = syntax::without_remarks(&java, &source);
        for item in syntax::items(&java, &source) {
            let Some(body) = &item.body else { continue };
            let head =
                regex!(r#""(\\.|[^"\\])*""#).replace_all(&source[item.range.start..body.start], "");
            let id = format!("{}.{}", item.owner, item.name);
            let mut tests = suite
                .tests
                .iter_mut()
                .filter(|test| {
                    let before = test.without_parameters().strip_suffix(&id);
                    before.is_some_and(|it| it.is_empty() || it.ends_with(['.', '$']))
                })
                .peekable();
            if !head.contains("@GradedTest") || tests.peek().is_none() {
                continue;
            }
            let stated = regex!(r"\b(?:max_score|points)\s*=\s*([^,)]*)").captures(&head);
            let weight = stated.map_or(Ok(1.0), |found| found[1].trim().parse::<f64>());
            let Some(weight) = weight.ok().filter(|_| !head.contains("visibility")) else {
                let error =
                    format!("the list of the tests of `{group}` lacks what @GradedTest says");
                return Err(suite.named_at.saying(error).help("run `judge reference`"));
            };
            tests.for_each(|test| test.weight = Some(weight));
        }
    }
    Ok(())
}

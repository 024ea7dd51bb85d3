//! Whether a toolchain works. A failure only counts against a student if it does.

use std::sync::Arc;

use super::call::Call;
use super::complaint::complaint;
use super::context::{BuildContext, Shared};
use super::find::Toolchain;
use super::limits;
use super::runner::Runner;
use super::sources::Sources;
use super::unseen;
use crate::basics::{Fault, about, text};
use crate::files::File;
use crate::settings::Language;

/// Builds and runs the language's `hello` in the sandbox, the first time that it is asked.
pub fn check(shared: Shared, tools: &Arc<Toolchain>, of: &Arc<Language>) -> Result<(), Fault> {
    let Some(hello) = &of.hello else { return Ok(()) };
    let health = tools.health.get_or_init(|| match &of.built_in {
        Some(built_in) => {
            check(shared, &Arc::new(Toolchain::find(built_in, shared.sandbox.hidden())?), built_in)
        }
        None => try_hello(shared, tools, of, hello),
    });
    health.clone()
}

fn try_hello(
    shared: Shared,
    tools: &Arc<Toolchain>,
    of: &Arc<Language>,
    hello: &str,
) -> Result<(), Fault> {
    let context = || BuildContext::new(shared, tools.clone());
    let Some(trouble) = try_source(context(), of, hello)? else { return Ok(()) };
    let private = shared.sandbox.hidden();
    let candidates = &unseen::of_programs(std::slice::from_ref(&tools.tool), private)
        | &unseen::of_any_tool(&trouble, private);
    unseen::blame(
        &context(),
        of,
        &candidates,
        |wider| Ok(try_source(wider, of, hello)?.is_none()),
    )?;
    let (name, tool, level) = (of.name(), tools.tool.display(), shared.sandbox.level());
    let trouble = text::shorten(&text::single_spaced(&trouble), 300);
    let why = format!("fails on a trivial program at isolation `{level}`: {trouble}");
    Err(Fault::Toolchain(format!("{name} ({tool}) {why}")))
}

/// Builds and runs a source of our own. `Some` says what went wrong.
pub fn try_source(
    context: BuildContext,
    language: &Arc<Language>,
    source: &str,
) -> Result<Option<String>, Fault> {
    let _about = about("a trial of the toolchain");
    let path = format!("hello.{}", language.extension());
    let files = vec![File::new(path, source.as_bytes())];
    let sources = &Sources::new(language.clone(), files);
    let runner = Runner::new(Arc::new(context), sources, None);
    if runner.has_build() {
        let built = runner.compile()?;
        if let Some(complaint) = complaint(&built, &limits::of_build(&sources.language)) {
            return Ok(Some(complaint));
        }
        runner.install(&built.files)?;
    }
    let outcome = runner.execute(&Call { is_visible: true, ..Call::default() })?;
    Ok((!outcome.succeeded()).then(|| format!("{} {:?}", outcome.stderr, outcome.ending)))
}

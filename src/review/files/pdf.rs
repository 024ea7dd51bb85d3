//! Has a PDF measured and drawn by a process of its own, which cannot stall or end the review.

use super::pdf_process::{ARGUMENT, DAMAGED, INCOMPLETE, NEEDS_PASSWORD};
use crate::basics::{Fault, MIB};
use crate::markup::Picture;
use crate::markup::picture;
use crate::sandbox::{self, Ending, Job, Level, Limit, Limits, Outcome, Sandbox};

const MOST_PAGES: usize = 500;

/// For each page.
const LIMITS: Limits = Limits {
    cpu_ms: 20_000,
    wall_ms: 40_000,
    memory: 1024 * MIB,
    output: 64 * MIB,
    disk: 64 * MIB,
    processes: 16,
};

pub struct Pages {
    pub count: usize,
    pub shown: Vec<Picture>,
}

/// `content` is the hash of the `pdf`. The error is a clause that says why there are none.
pub fn pages(pdf: &[u8], content: &str) -> Result<Pages, String> {
    let sizes: Vec<[u32; 2]> =
        serde_json::from_slice(&ask(pdf, None)?.stdout).map_err(|error| error.to_string())?;
    let mut shown = Vec::new();
    for (number, &[width, height]) in (1..=MOST_PAGES).zip(&sizes) {
        shown.push(Picture {
            address: format!("page?content={content}&number={number}"),
            width,
            height,
        });
    }
    Ok(Pages { count: sizes.len(), shown })
}

/// A page's media type and picture. Whatever went wrong is written on that, so that a marker
/// never takes our failure for a blank page.
pub fn page(pdf: &[u8], number: usize) -> (&'static str, Vec<u8>) {
    let svg = match ask(pdf, Some(number)) {
        Ok(drawn) if drawn.succeeded() => return ("image/png", drawn.stdout),
        Ok(drawn) => {
            let size = imagesize::blob_size(&drawn.stdout)
                .map_or([1500, 2000], |it| [it.width as u32, it.height as u32]);
            let image = picture::image_element(&picture::data_address("image/png", &drawn.stdout));
            picture::svg(size, &(image + &banner("Part of this page could not be drawn.")))
        }
        Err(why) => {
            picture::svg([1500, 200], &banner(&format!("This page cannot be shown, since {why}.")))
        }
    };
    (picture::SVG, svg)
}

fn banner(sentence: &str) -> String {
    let sentence = sentence.replace(['<', '&'], " ");
    format!(
        r##"<rect width="100%" height="70" fill="#ffe08a"/><text x="24" y="45" font-family="sans-serif" font-size="28">{sentence} Download the PDF to read it.</text>"##
    )
}

fn ask(pdf: &[u8], number: Option<usize>) -> Result<Outcome, String> {
    let outcome = run(pdf, number).map_err(|fault| fault.to_string())?;
    let why = match outcome.ending {
        Ending::Exit(code) if code == 0 || code == i32::from(INCOMPLETE) => return Ok(outcome),
        Ending::Exit(code) if code == i32::from(NEEDS_PASSWORD) => "it needs a password",
        Ending::Exit(code) if code == i32::from(DAMAGED) => "it is damaged",
        Ending::Over(Limit::Cpu | Limit::Wall) => "it takes too long to draw",
        Ending::Over(_) => "it takes too much memory to draw",
        Ending::Exit(_) | Ending::Signal(_) => "it could not be read",
    };
    Err(why.to_owned())
}

/// The program is our own, so it needs limits and no isolation.
fn run(pdf: &[u8], number: Option<usize>) -> Result<Outcome, Fault> {
    let binary = sandbox::own_binary().map_err(|error| Fault::Sandbox(error.to_string()))?;
    let mut argv = vec![binary.to_string_lossy().into_owned(), ARGUMENT.to_owned()];
    argv.extend(number.map(|number| number.to_string()));
    let sandbox = Sandbox::open(Level::None, &[])?;
    let folder = sandbox.new_build_folder()?;
    let job = Job { argv, stdin: pdf.into(), ..Job::new(LIMITS) };
    sandbox.start_helper(folder.path(), &[], None)?.run(&job)
}

//! `judge merge`, and the shards that it joins.

use std::path::PathBuf;

use super::options::{Options, percentage};
use super::{Outcome, summary};
use crate::diagnostic::Diagnostic;
use crate::fault::Trouble;
use crate::model::{Run, Shard, fingerprint};
use crate::report::{self, Overview};
use crate::store::{Out, Records};
use crate::text;
use crate::units::Points;

#[derive(clap::Args)]
pub struct Args {
    /// The results folder of each shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Exit 1 if any student is below this, extra credit aside
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<Points>,
}

/// Parses `I/N`.
pub fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(part, of)| Some(Shard { part: part.parse().ok()?, of: of.parse().ok()? }));
    numbers
        .filter(|shard| (1..=shard.of).contains(&shard.part))
        .ok_or_else(|| "expected I/N with I from 1 to N, such as 2/8".to_owned())
}

pub fn run(options: &Options, args: &Args) -> Outcome {
    let shards = open(&args.shards)?;
    let real = |path: &std::path::Path| std::fs::canonicalize(path).ok();
    if args.shards.iter().any(|shard| real(shard) == real(options.out())) {
        return Err(Diagnostic::new(format!("{} is one of the shards", options.out().display()))
            .help("choose another folder with --out")
            .into());
    }
    let run = &shards[0].run;
    let ids = run.students.iter().chain(run.course.roster.iter().map(|person| &person.id));
    let mut for_lms = run.course.upload.is_some();
    for (shard, id) in shards.iter().filter_map(|shard| Some((shard, shard.run.recorded.first()?)))
    {
        for_lms |= shard.student(id)?.origin.lms.is_some();
    }
    let out = Out::lock(options.out(), report::planned(ids.map(String::as_str), for_lms))?;
    Ok(summary::exit(&join(options, &shards, &out)?, args.fail_under.as_ref()))
}

/// Every shard of one run, each once.
pub fn open(folders: &[PathBuf]) -> Result<Vec<Records>, Diagnostic> {
    let shards: Vec<Records> =
        folders.iter().map(|folder| Records::open(folder)).collect::<Result<_, _>>()?;
    let mut holders = std::collections::BTreeMap::new();
    for (folder, records) in folders.iter().map(|folder| folder.display()).zip(&shards) {
        let shard = records
            .run
            .shard
            .ok_or_else(|| Diagnostic::new(format!("{folder} was not graded with --shard")))?;
        if let Some(what) = difference(&shards[0].run, &records.run) {
            let error = Diagnostic::new(format!(
                "{folder} and {} differ in their {what}",
                folders[0].display()
            ));
            return Err(error.help("grade every shard with the same files and options"));
        }
        if let Some(other) = holders.insert(shard.part, folder.to_string()) {
            return Err(Diagnostic::new(format!("{other} and {folder} are both shard {shard}")));
        }
    }
    let of = shards[0].run.shard.map_or(0, |shard| shard.of);
    let missing: Vec<String> = (1..=of)
        .filter(|part| !holders.contains_key(part))
        .map(|part| Shard { part, of }.to_string())
        .collect();
    if !missing.is_empty() {
        return Err(Diagnostic::new(format!("missing: shard {}", text::list(missing))));
    }
    let mut recorded: Vec<&String> = shards.iter().flat_map(|shard| &shard.run.recorded).collect();
    recorded.sort();
    if !recorded.into_iter().eq(&shards[0].run.students) {
        return Err(Diagnostic::new("the shards do not hold each student once")
            .help("grade every shard with the same version of judge"));
    }
    Ok(shards)
}

fn difference(a: &Run, b: &Run) -> Option<&'static str> {
    let aspects = [
        (a.shard.map(|shard| shard.of) == b.shard.map(|shard| shard.of), "number of shards"),
        (a.students == b.students, "class"),
        (fingerprint(&a.rubric) == fingerprint(&b.rubric), "problems, cases, limits or rubric"),
        (
            fingerprint(&a.course) == fingerprint(&b.course),
            "gradebook, overrides, marks or lateness",
        ),
        (a.isolation == b.isolation, "isolation level"),
    ];
    aspects.into_iter().find(|(is_same, _)| !is_same).map(|aspect| aspect.1)
}

pub fn join(options: &Options, shards: &[Records], out: &Out) -> Result<Overview, Trouble> {
    let stage = out.stage()?;
    for shard in shards {
        shard.run.recorded.iter().try_for_each(|id| stage.put_student(&shard.student(id)?))?;
    }
    let run =
        Run { shard: None, recorded: shards[0].run.students.clone(), ..shards[0].run.clone() };
    let records = stage.put_run(run)?;
    Ok(summary::publish(options, &records, stage)?)
}

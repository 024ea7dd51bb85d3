//! `judge grade --slurm`: one shard to each task of a job array. Slurm does the scheduling.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tracing::info;

use super::screen;
use crate::basics::{Diagnostic, Fault, Trouble, text};
use crate::store;

const TRIES: usize = 3;

/// How long `squeue` may keep failing, as it does while a controller restarts.
const SQUEUE_PATIENCE: Duration = Duration::from_secs(300);

/// The options that are ours alone, or that each task gets its own of. Each takes a value.
const NOT_PASSED_ON: &[&str] = &["--slurm", "--sbatch", "--out", "--fail-under"];

struct Array<'a> {
    folder: PathBuf,
    options: &'a [String],
    /// The job that each unfinished shard is in.
    jobs: BTreeMap<usize, Job>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Job {
    id: String,
    /// Where `sbatch` sent it, if it was given `--clusters`.
    cluster: Option<String>,
}

/// Grades the shards under `out`, which the nodes have to share, and returns their folders.
pub fn grade(out: &Path, count: usize, options: &[String]) -> Result<Vec<PathBuf>, Trouble> {
    // A folder of its own, since the tasks of a killed run may still be writing.
    let made = fs::create_dir_all(out.join(store::SHARDS))
        .and_then(|()| tempfile::tempdir_in(out.join(store::SHARDS)));
    let folder = made
        .and_then(|made| std::path::absolute(made.keep()))
        .map_err(|error| Fault::io("write", out, error))?;
    fs::write(folder.join("task.sh"), script(&folder, count)?)
        .map_err(|error| Fault::io("write", &folder, error))?;
    let mut array = Array { folder, options, jobs: BTreeMap::new() };
    array.submit(&Vec::from_iter(1..=count)).map_err(|why| {
        Diagnostic::new(why).help("--slurm needs Slurm's commands, and options that sbatch takes")
    })?;

    let (progress, mut tries) = (screen::progress(count, "shards"), vec![1; count + 1]);
    for pause in (1..).map(|round: u64| Duration::from_millis((250 * round).min(5000))) {
        wait(pause)?;
        let queued = array.queued()?;
        for part in Vec::from_iter(array.jobs.keys().copied().filter(|part| !queued.contains(part)))
        {
            array.jobs.remove(&part);
            // A shared disk may show a node's files a little late.
            let is_done = || store::holds_results(&array.folder.join(part.to_string()));
            if is_done() || wait(Duration::from_secs(3)).map(|()| is_done())? {
                progress.inc(1);
                progress.suspend(|| screen::say(&format!("shard {part}/{count} is done")));
            } else if tries[part] < TRIES {
                tries[part] += 1;
                progress.suspend(|| {
                    screen::warn(&format!("shard {part}/{count} died, and is submitted again"))
                });
                array.submit(&[part]).map_err(Fault::Cluster)?;
            } else {
                let log = array.folder.join(format!("{part}.log"));
                let said =
                    fs::read(&log).map(|bytes| text::excerpt(&bytes, 2000)).unwrap_or_default();
                let why = format!(
                    "shard {part}/{count} died {TRIES} times; {} says:\n{said}",
                    log.display()
                );
                return Err(Fault::Cluster(why).into());
            }
        }
        if array.jobs.is_empty() {
            break;
        }
    }
    Ok((1..=count).map(|part| array.folder.join(part.to_string())).collect())
}

/// This command again, for one shard.
fn script(folder: &Path, count: usize) -> Result<String, Diagnostic> {
    let own = env::current_exe()
        .map_err(|error| Diagnostic::new(format!("cannot find this program: {error}")))?;
    let mut given = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let mut words = vec![own.to_string_lossy().into_owned()];
    // What follows `--` is never an option, so ours have to go before it.
    while let Some(word) = given.next().filter(|word| word != "--") {
        match word.split_once('=') {
            Some((name, _)) if NOT_PASSED_ON.contains(&name) => {}
            _ if NOT_PASSED_ON.contains(&&*word) => drop(given.next()),
            _ => words.push(word),
        }
    }
    let quote = |word: &str| shlex::try_quote(word).map(String::from).unwrap_or_default();
    let line = |words: Vec<String>| Vec::from_iter(words.iter().map(|word| quote(word))).join(" ");
    let (command, operands) = (line(words), line(given.collect()));
    let folder = quote(&folder.to_string_lossy());
    Ok(format!(
        "#!/bin/sh\nexec {command} --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --out \
         {folder}/\"$SLURM_ARRAY_TASK_ID\" -- {operands}\n"
    ))
}

fn wait(pause: Duration) -> Result<(), Fault> {
    let started = Instant::now();
    while started.elapsed() < pause {
        super::exit::unless_interrupted()?;
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

fn ask(command: &mut Command) -> Result<String, String> {
    // Ctrl-C must not end an `sbatch` before it has said which job to cancel.
    crate::sandbox::detach(command);
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run {name}: {error}"))?;
    info!(target: "run", "{command:?} ends with {}", output.status);
    if !output.status.success() {
        return Err(format!("{name} failed: {}", text::read(&output.stderr).trim()));
    }
    Ok(text::read(&output.stdout))
}

impl Array<'_> {
    fn submit(&mut self, parts: &[usize]) -> Result<(), String> {
        let list = format!("--array={}-{}", parts[0], parts[parts.len() - 1]);
        let log = format!("--output={}/%a.log", self.folder.to_string_lossy().replace('%', "%%"));
        let mut sbatch = Command::new("sbatch");
        sbatch
            .arg("--job-name=judge")
            .args(self.options)
            .args(["--parsable", &list, &log])
            .arg(self.folder.join("task.sh"));
        let answer = ask(&mut sbatch)?;
        let job =
            Job::named_in(&answer).ok_or_else(|| format!("sbatch gave no job id: {answer}"))?;
        self.jobs.extend(parts.iter().map(|&part| (part, job.clone())));
        Ok(())
    }

    fn distinct_jobs(&self) -> BTreeSet<&Job> {
        self.jobs.values().collect()
    }

    /// The shards that are waiting or running.
    fn queued(&self) -> Result<BTreeSet<usize>, Fault> {
        let mut queued = BTreeSet::new();
        for job in self.distinct_jobs() {
            queued.extend(job.queued()?);
        }
        Ok(queued)
    }
}

impl Job {
    /// From the last line of `sbatch --parsable`: `ID` or `ID;CLUSTER`.
    fn named_in(answer: &str) -> Option<Job> {
        let mut fields = answer.lines().next_back()?.trim().split(';').map(str::to_owned);
        let id = fields.next().filter(|id| id.parse::<u64>().is_ok())?;
        Some(Job { id, cluster: fields.next() })
    }

    /// `squeue` or `scancel` on its cluster, without the user's default filters, which could hide it.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let prefix = format!("{}_", program.to_uppercase());
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with(&prefix) {
                command.env_remove(name);
            }
        }
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command
    }

    fn queued(&self) -> Result<Vec<usize>, Fault> {
        let started = Instant::now();
        let options = ["--noheader", "--array", "--format=%K", "--jobs", &self.id];
        loop {
            match ask(self.command("squeue").args(options)) {
                // With `--clusters` there is a line that names the cluster, even with `--noheader`.
                Ok(listing) => {
                    return Ok(listing.lines().flat_map(|line| line.trim().parse()).collect());
                }
                // Slurm has forgotten a job that ended a while ago.
                Err(why) if why.contains("Invalid job id") => return Ok(Vec::new()),
                Err(why) if started.elapsed() > SQUEUE_PATIENCE => return Err(Fault::Cluster(why)),
                Err(_) => wait(Duration::from_secs(5))?,
            }
        }
    }
}

impl Drop for Array<'_> {
    fn drop(&mut self) {
        for job in self.distinct_jobs() {
            if let Err(why) = ask(job.command("scancel").arg(&job.id)) {
                screen::warn(&format!("the job {} may still be running: {why}", job.id));
            }
        }
    }
}

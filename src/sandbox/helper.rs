//! `judge`'s end of a helper process: starts it, sends it jobs and reads its replies.

use std::borrow::Cow;
use std::io::{self, BufReader, BufWriter, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use tempfile::TempDir;

use super::inputs::{Content, InputCopies};
use super::relocate::{self, Relocation};
use super::wire::{self, Done, Kind, Setup};
use super::{Job, Level, Outcome, Pipes, STDERR_FILE, system};
use crate::basics::Fault;
use crate::files::File;

type Control = Mutex<Option<BufWriter<ChildStdin>>>;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static CONTROLS: Mutex<Vec<Weak<Control>>> = Mutex::new(Vec::new());

/// Stops every run, now and until [`carry_on`].
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    for control in CONTROLS.lock().unwrap().iter().filter_map(Weak::upgrade) {
        control.lock().unwrap().take();
    }
}

/// For a command that an interruption ends in good order, and that still has work to finish.
pub fn carry_on() {
    INTERRUPTED.store(false, Ordering::SeqCst);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

pub struct Helper {
    process: Child,
    control: Arc<Control>,
    replies: BufReader<ChildStdout>,
    relocation: Option<Relocation>,
    inputs: Arc<InputCopies>,
    /// It can mount the copy of a large input, which then need not be sent.
    can_borrow: bool,
    _home: TempDir,
}

impl Helper {
    pub(super) fn start(
        setup: &Setup,
        home: TempDir,
        inputs: Arc<InputCopies>,
        pipes: Option<Pipes>,
    ) -> Result<Helper, Fault> {
        let failed = |error| Fault::Sandbox(format!("cannot start the sandbox's helper: {error}"));
        let mut command = Command::new(system::own_binary().map_err(failed)?);
        command.arg(wire::HELPER_ARGUMENT).env_clear().envs(system::helper_env());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl-C, or a kill of our process group, has to leave the helper alive to clean up.
        system::detach(&mut command);
        pipes.map_or(Ok(()), |pipes| system::pass_pipes(&mut command, pipes)).map_err(failed)?;
        let mut process = command.spawn().map_err(failed)?;
        let control = Arc::new(Mutex::new(process.stdin.take().map(BufWriter::new)));
        let replies = BufReader::new(process.stdout.take().expect("it was piped"));
        let mut controls = CONTROLS.lock().unwrap();
        controls.retain(|control| control.strong_count() > 0);
        controls.push(Arc::downgrade(&control));
        drop(controls);
        let can_borrow = setup.level == Level::Full;
        let relocation = (setup.level != Level::Full).then(|| Relocation::of(setup));
        let helper =
            Helper { process, control, replies, relocation, inputs, can_borrow, _home: home };
        helper.tell(|control| wire::send_json(control, Kind::Setup, setup));
        Ok(helper)
    }

    /// After a fault the helper is of no more use.
    pub fn run(&mut self, job: &Job) -> Result<Outcome, Fault> {
        if interrupted() {
            return Err(Fault::Interrupted);
        }
        self.send(job)?;
        let heard = self.listen();
        let mut outcome =
            heard.map_err(|fault| if interrupted() { Fault::Interrupted } else { fault })?;
        if let Some(relocation) = self.relocation.as_ref().filter(|_| job.tree.is_some()) {
            outcome
                .files
                .iter_mut()
                .for_each(|file| relocation.take_out(Arc::make_mut(&mut file.bytes)));
        }
        if let Some(relocation) = self.relocation.as_ref().filter(|_| job.dialogue.is_none()) {
            outcome.stdout = relocation.as_printed_at_full(&outcome.stdout);
            for stderr in outcome.files.iter_mut().filter(|file| file.path == STDERR_FILE) {
                stderr.bytes = relocation.as_printed_at_full(&stderr.bytes).into();
            }
        }
        Ok(outcome)
    }

    fn send(&self, job: &Job) -> Result<(), Fault> {
        let (mut sent, mut lent) = (Vec::new(), Vec::new());
        let inputs = job.inputs.iter().map(|(name, input)| (name.as_str(), input));
        for (name, input) in inputs.chain([(wire::STDIN, &job.stdin)]) {
            let can_share = self.can_borrow && !name.contains('/') && !job.reopens_stdin;
            match self.inputs.content(input)? {
                Content::Copy { name: copy, .. } if can_share => lent.push((name, copy)),
                content => sent.push((name, content)),
            }
        }
        let files = job.files.iter().map(|file| (&*file.path, file.bytes.len()));
        let sizes = Vec::from_iter(files.chain(sent.iter().map(|(name, one)| (*name, one.size()))));
        self.tell(|control| {
            wire::send_json(control, Kind::Job, &(job, sizes, lent))?;
            job.files
                .iter()
                .try_for_each(|file| control.write_all(&self.placed(job, &file.bytes)))?;
            sent.iter().try_for_each(|(_, content)| content.write_to(control))
        });
        Ok(())
    }

    /// A file of a job, as it has to be in this helper's case folder.
    fn placed<'b>(&self, job: &Job, bytes: &'b [u8]) -> Cow<'b, [u8]> {
        let mut placed = Cow::Borrowed(bytes);
        if let Some(relocation) = &self.relocation
            && job.has_built_tree
            && relocate::names_the_case_folder(bytes)
        {
            relocation.put_in(placed.to_mut());
        }
        placed
    }

    /// For another thread to cut the run short with, which then fails.
    pub fn stopper(&self) -> impl FnOnce() + use<> {
        let control = self.control.clone();
        move || drop(control.lock().unwrap().take())
    }

    /// A helper that stopped reading says why in its reply, so a failed write is not the news.
    fn tell(&self, write: impl FnOnce(&mut BufWriter<ChildStdin>) -> io::Result<()>) {
        if let Some(control) = self.control.lock().unwrap().as_mut() {
            let _ = write(control).and_then(|()| control.flush());
        }
    }

    fn listen(&mut self) -> Result<Outcome, Fault> {
        let mut stdout = Vec::new();
        let mut all_stderr = Vec::new();
        let (mut paths, mut contents) = (Vec::new(), Vec::<Vec<u8>>::new());
        loop {
            let (kind, payload) = wire::receive(&mut self.replies).map_err(unreadable)?;
            let text = || String::from_utf8_lossy(&payload).into_owned();
            match (kind, contents.last_mut()) {
                (Kind::Stdout, _) => stdout.extend(&payload),
                (Kind::Stderr, _) => all_stderr.extend(&payload),
                (Kind::File, _) => {
                    paths.push(text());
                    contents.push(Vec::new());
                }
                (Kind::Data, Some(bytes)) => bytes.extend(&payload),
                (Kind::Done, _) => {
                    let Done { ending, usage, spilled, stderr } = serde_json::from_slice(&payload)
                        .map_err(|error| unreadable(error.into()))?;
                    let files = paths.into_iter().zip(contents);
                    let mut files =
                        Vec::from_iter(files.map(|(path, bytes)| File::new(path, bytes)));
                    if !all_stderr.is_empty() {
                        files.push(File::new(STDERR_FILE, all_stderr));
                    }
                    return Ok(Outcome { ending, usage, stdout, spilled, stderr, files });
                }
                (Kind::StartDenied, _) => return Err(Fault::StartDenied(text())),
                _ => return Err(Fault::Sandbox(text())),
            }
        }
    }
}

fn unreadable(error: io::Error) -> Fault {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Fault::HelperDied,
        _ => Fault::Sandbox(error.to_string()),
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.control.lock().unwrap().take();
        let _ = io::copy(&mut self.replies, &mut io::sink());
        let _ = self.process.wait();
    }
}

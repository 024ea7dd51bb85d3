//! Shares a fixed number of jobs: one submission to each while submissions last, and then the
//! cases of those that are still going.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex};
use std::thread::{self, Scope};

use tracing::Span;

pub struct JobPool {
    jobs: usize,
    /// Jobs that no thread is using.
    spare: Mutex<usize>,
    changed: Condvar,
    /// No submission is waiting, so jobs are going to fall spare.
    winding_down: AtomicBool,
}

impl JobPool {
    pub fn new(jobs: usize) -> JobPool {
        JobPool { jobs, spare: Mutex::new(0), changed: Condvar::new(), winding_down: false.into() }
    }

    pub fn jobs(&self) -> usize {
        self.jobs
    }

    /// Calls `work` on each item, until one fails. The results are in the order of the items.
    pub fn each<T: Sync, R: Send, E: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let workers = self.jobs.min(items.len());
        *self.spare.lock().unwrap() = self.jobs - workers;
        self.winding_down.store(false, SeqCst);
        let next = AtomicUsize::new(0);
        let take = || {
            let at = next.fetch_add(1, SeqCst);
            self.winding_down.fetch_or(at + 1 >= items.len(), SeqCst);
            Some((at, items.get(at)?))
        };
        let about = Span::current();
        let worker = || {
            let _about = about.enter();
            let result: Result<Vec<_>, E> =
                std::iter::from_fn(take).map(|(at, item)| Ok((at, work(item)?))).collect();
            next.fetch_max(items.len(), SeqCst);
            self.release();
            result
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(worker)).collect();
            let mut done = Vec::new();
            for worker in workers {
                done.extend(worker.join().expect("a worker panicked")?);
            }
            done.sort_by_key(|(at, _)| *at);
            Ok(done.into_iter().map(|(_, result)| result).collect())
        })
    }

    /// [`JobPool::each`] for a single piece of work, which has every job to share.
    pub fn one<R: Send, E: Send>(&self, work: impl Fn() -> Result<R, E> + Sync) -> Result<R, E> {
        Ok(self.each(&[()], |()| work())?.remove(0))
    }

    /// From within [`JobPool::each`]: calls `task` on 0, 1, 2 and on, with the help of spare jobs,
    /// until `count` or until it returns false.
    pub fn share(&self, count: usize, task: impl Fn(usize) -> bool + Sync) {
        let tasks = SharedTasks {
            job_pool: self,
            count,
            next: 0.into(),
            task: &task,
            about: Span::current(),
            panic: Mutex::default(),
        };
        let mut helped = false;
        thread::scope(|scope| {
            while let Some(at) = tasks.take() {
                if !helped
                    && self.jobs > 1
                    && !tasks.is_handed_out()
                    && self.winding_down.load(SeqCst)
                {
                    helped = true;
                    scope.spawn(|| tasks.assist(scope));
                }
                tasks.run(at);
            }
            if helped {
                // Waiting for the assistants takes no job.
                self.release();
            }
        });
        if helped {
            self.acquire(|| false);
        }
        if let Some(panic) = tasks.panic.into_inner().unwrap() {
            resume_unwind(panic);
        }
    }

    /// [`JobPool::share`], until a task finds something or fails. The one with the lowest number counts.
    pub fn first<R: Send, E: Send>(
        &self,
        count: usize,
        task: impl Fn(usize) -> Result<Option<R>, E> + Sync,
    ) -> Result<Option<R>, E> {
        let found = Mutex::new(BTreeMap::new());
        self.share(count, |at| {
            task(at).transpose().map(|result| found.lock().unwrap().insert(at, result)).is_none()
        });
        found.into_inner().unwrap().into_values().next().transpose()
    }

    fn release(&self) {
        *self.spare.lock().unwrap() += 1;
        self.changed.notify_all();
    }

    /// Waits for a spare job, unless there is no longer a need.
    fn acquire(&self, needless: impl Fn() -> bool) -> bool {
        let waiting =
            self.changed.wait_while(self.spare.lock().unwrap(), |spare| *spare == 0 && !needless());
        let (mut spare, needed) = (waiting.unwrap(), !needless());
        *spare -= usize::from(needed);
        needed
    }
}

struct SharedTasks<'a> {
    job_pool: &'a JobPool,
    count: usize,
    next: AtomicUsize,
    task: &'a (dyn Fn(usize) -> bool + Sync),
    /// Whose work they are, for `--verbose`.
    about: Span,
    /// It is raised again where the tasks were shared, once every job is back in its place.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl SharedTasks<'_> {
    fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, SeqCst)).filter(|&at| at < self.count)
    }

    fn is_handed_out(&self) -> bool {
        self.next.load(SeqCst) >= self.count
    }

    fn run(&self, at: usize) {
        let goes_on = catch_unwind(AssertUnwindSafe(|| (self.task)(at))).unwrap_or_else(|panic| {
            self.panic.lock().unwrap().get_or_insert(panic);
            false
        });
        if !goes_on {
            self.next.fetch_max(self.count, SeqCst);
        }
    }

    /// Each assistant that gets a job calls the next, so only one is ever waiting.
    fn assist<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        if self.job_pool.acquire(|| self.is_handed_out()) {
            scope.spawn(|| self.assist(scope));
            let _about = self.about.enter();
            std::iter::from_fn(|| self.take()).for_each(|at| self.run(at));
            self.job_pool.release();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::basics::contain;

    #[test]
    fn results_are_in_the_order_of_the_items() {
        let (both, items) = (Barrier::new(2), Vec::from_iter(0..20));
        let in_step = |&item: &u32| {
            both.wait();
            Ok::<_, ()>(item)
        };
        assert_eq!(JobPool::new(2).each(&items, in_step), Ok(items));
    }

    #[test]
    fn a_panic_in_a_shared_task_is_its_own_items_and_costs_no_job() {
        let (job_pool, both) = (JobPool::new(2), Barrier::new(2));
        let fails = |at| {
            both.wait();
            assert_eq!(at, 0, "of the assistant");
            true
        };
        let twice = |_: &()| {
            let faults = [(); 2].map(|()| contain(|| job_pool.share(2, fails)).unwrap_err());
            Ok::<_, ()>(
                faults.map(|fault| fault.in_full().for_staff().contains("of the assistant")),
            )
        };
        assert_eq!(job_pool.each(&[()], twice), Ok(vec![[true; 2]]));
    }

    #[test]
    fn one_item_gets_every_job_and_no_more() {
        let (job_pool, all_three) = (JobPool::new(3), Barrier::new(3));
        let (running, most, done) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicUsize::new(0));
        let task = |_| {
            most.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
            all_three.wait();
            running.fetch_sub(1, SeqCst);
            done.fetch_add(1, SeqCst) < usize::MAX
        };
        let share = |&count: &usize| {
            job_pool.share(count, task);
            Ok::<_, ()>(())
        };
        job_pool.each(&[30], share).unwrap();
        assert_eq!((most.into_inner(), done.into_inner()), (3, 30));
    }
}

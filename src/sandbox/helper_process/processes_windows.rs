//! A run's processes on Windows: the members of a job object, which no child can leave.

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::time::{Duration, Instant};
use std::{io, mem, ptr, thread};

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION};
use windows_sys::Win32::System::WindowsProgramming::SYSTEM_PROCESS_INFORMATION;

use super::failure::During;
use super::reading::Reading;
use crate::sandbox::Limits;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library does not give out the first thread's handle, for `ResumeThread`.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Windows counts time in units of 100 ns.
const UNITS_PER_MS: u64 = 10_000;

/// Listing all the machine's processes is slow, so it is done this seldom.
const LIST_EVERY: Duration = Duration::from_millis(50);

/// Until they are gone, their files cannot be removed.
const TIME_TO_DIE: Duration = Duration::from_secs(5);

pub struct Processes {
    job: OwnedHandle,
    most: usize,
    /// It keeps its peak of memory after it has ended.
    first: OwnedHandle,
    listed: Instant,
    threads: u64,
    /// By process id, as last listed. Wine's jobs keep no account of time, and then this counts.
    cpu_ms: HashMap<usize, u64>,
}

impl Processes {
    /// `start` gives a suspended process, so that it is in the job before it can have children.
    pub fn start(
        limits: &Limits,
        start: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<(Processes, Child)> {
        let most = limits.processes as usize + 1;
        let job = new_job(most).during("make a job object")?;
        let mut child = start()?;
        let entered = enter(&job, &child).inspect_err(|_| drop(child.kill()));
        let first = entered.during("put the program in a job object")?;
        let listed = Instant::now();
        Ok((Processes { job, most, first, listed, threads: 0, cpu_ms: HashMap::new() }, child))
    }

    pub fn read(&mut self) -> Reading {
        let members = self.members();
        if self.listed.elapsed() > LIST_EVERY {
            self.list(&members);
        }
        let (mut together, mut largest) = (0, 0);
        for memory in members.iter().filter_map(|&id| open(id)).map(|one| memory_of(&one)) {
            // What is both resident and private, as near as these tell: libraries are shared.
            together += memory.WorkingSetSize.min(memory.PagefileUsage);
            largest = largest.max(memory.PeakWorkingSetSize);
        }
        Reading {
            cpu_ms: self.cpu_ms(),
            memory_kib: together.max(largest) as u64 / 1024,
            threads: self.threads.max(members.len() as u64),
        }
    }

    pub fn kill_all(&mut self, _child: &mut Child) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let killed = Instant::now();
        while self.account().ActiveProcesses > 0 && killed.elapsed() < TIME_TO_DIE {
            thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn totals(&self) -> Reading {
        let memory_kib = memory_of(&self.first).PeakWorkingSetSize as u64 / 1024;
        Reading { cpu_ms: self.cpu_ms(), memory_kib, threads: 0 }
    }

    fn cpu_ms(&self) -> u64 {
        let account = self.account();
        let of_job = (account.TotalUserTime + account.TotalKernelTime) as u64 / UNITS_PER_MS;
        of_job.max(self.cpu_ms.values().sum())
    }

    fn account(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        let mut account = [JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default()];
        self.ask(JobObjectBasicAccountingInformation, &mut account);
        account[0]
    }

    fn members(&self) -> Vec<usize> {
        // Two counts of 32 bits come before the ids.
        let counts = 8 / mem::size_of::<usize>();
        let mut list = vec![0usize; counts + self.most];
        self.ask(JobObjectBasicProcessIdList, &mut list);
        list.drain(counts..).filter(|&id| id != 0).collect()
    }

    /// `answer` is plain numbers, which stay as they are if the job does not say.
    fn ask<T: Copy>(&self, question: i32, answer: &mut [T]) {
        let (job, size) = (self.job.as_raw_handle(), mem::size_of_val(answer) as u32);
        let answer = answer.as_mut_ptr().cast();
        // SAFETY: the buffer has that size.
        unsafe { QueryInformationJobObject(job, question, answer, size, ptr::null_mut()) };
    }

    fn list(&mut self, members: &[usize]) {
        self.threads = 0;
        for process in all_processes() {
            let id = process.UniqueProcessId as usize;
            if members.contains(&id) {
                // The last two numbers there are its time in user and in kernel mode.
                let times = process.Reserved1.as_chunks().0[4..].iter().copied();
                self.cpu_ms.insert(id, times.map(u64::from_le_bytes).sum::<u64>() / UNITS_PER_MS);
                self.threads += u64::from(process.NumberOfThreads);
            }
        }
        self.listed = Instant::now();
    }
}

/// It has no cap on memory, since that would count what a runtime reserves and never touches.
fn new_job(most_processes: usize) -> io::Result<OwnedHandle> {
    // SAFETY: both arguments may be null.
    let job = owned(unsafe { CreateJobObjectW(ptr::null(), ptr::null()) })?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.ActiveProcessLimit = most_processes as u32;
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_ACTIVE_PROCESS
        | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (kind, size) = (JobObjectExtendedLimitInformation, mem::size_of_val(&limits) as u32);
    // SAFETY: the structure is of that kind and size.
    match unsafe {
        SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size)
    } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(job),
    }
}

/// Lets the child run in the job, and returns a handle to it.
fn enter(job: &OwnedHandle, child: &Child) -> io::Result<OwnedHandle> {
    let handle = std::os::windows::io::AsHandle::as_handle(child).try_clone_to_owned()?;
    // SAFETY: both handles are open.
    if unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) } == 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(handle),
        status => Err(io::Error::other(format!("status {status:#x}"))),
    }
}

/// Takes over a handle that a call has just returned.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else closes it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn open(id: usize) -> Option<OwnedHandle> {
    // SAFETY: takes no pointers.
    owned(unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32) }).ok()
}

fn memory_of(process: &OwnedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut memory = PROCESS_MEMORY_COUNTERS::default();
    let size = mem::size_of_val(&memory) as u32;
    // SAFETY: the structure has that size.
    unsafe { GetProcessMemoryInfo(process.as_raw_handle(), &mut memory, size) };
    memory
}

fn all_processes() -> Vec<SYSTEM_PROCESS_INFORMATION> {
    let mut buffer = vec![0u64; 32 * 1024];
    loop {
        let (start, size) = (buffer.as_mut_ptr().cast(), mem::size_of_val(&buffer[..]) as u32);
        // SAFETY: the buffer has that size.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, start, size, &mut 0) } {
            STATUS_INFO_LENGTH_MISMATCH => buffer.resize(2 * buffer.len(), 0),
            0.. => break,
            _ => return Vec::new(),
        }
    }
    let (mut processes, mut offset) = (Vec::new(), 0);
    loop {
        // SAFETY: the system has written an entry at the start, and at each offset that one gives.
        let process: SYSTEM_PROCESS_INFORMATION =
            unsafe { ptr::read_unaligned(buffer.as_ptr().byte_add(offset).cast()) };
        processes.push(process);
        if process.NextEntryOffset == 0 {
            return processes;
        }
        offset += process.NextEntryOffset as usize;
    }
}

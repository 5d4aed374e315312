//! Process trees, pipes and files on Windows.

use std::fs;
use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

use super::common::{Exit, Pipes, Restraints, SpawnError, poll_until};
use super::not_linux::Family;
use super::threaded::ThreadedPipes;

pub const BACKSLASH_IS_SEPARATOR: bool = true;
/// `python` is the active environment's, and `py` may lead to another.
pub const PYTHONS: &[&str] = &["python", "py", "python3"];
/// Left alone, Python reads and writes pipes in the machine's code page.
pub const DEFAULT_VARIABLES: &[(&str, &str)] = &[("PYTHONUTF8", "1")];

/// Whether a program is one of the aliases that Windows puts on PATH, which may only open the Store.
pub fn may_be_a_stub(program: &Path) -> bool {
    program
        .parent()
        .and_then(Path::file_name)
        .is_some_and(|folder| folder.eq_ignore_ascii_case("WindowsApps"))
}

pub fn check_memory_limit(_bytes: u64) -> Result<(), String> {
    Ok(())
}

/// A process and all that it starts, in a job object. The job ends with the keeper, however that ends.
pub struct ProcessTree {
    pub child: Child,
    job: OwnedHandle,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, restraints: Restraints) -> Result<Self, SpawnError> {
        restraints.refuse_sandbox()?;
        let refused = |cause| SpawnError::Host { action: "put a process in a job object", cause };
        let job = new_job(restraints.caps.memory).map_err(refused)?;
        // Suspended, so that it cannot start a child before it is in the job. Its own group gets no Ctrl-C.
        let mut child = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP)
            .spawn()
            .map_err(SpawnError::Program)?;
        // SAFETY: both handles are open.
        let assigned =
            succeeded(unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) });
        if let Err(error) = assigned.and_then(|()| resume(child.id())) {
            let _ = child.kill();
            return Err(refused(error));
        }
        Ok(Self { child, job })
    }

    pub fn family(&self) -> Family {
        Family
    }

    /// Waits for the first process to exit, and if it does, ends the others.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        poll_until(timeout, || self.child.try_wait().ok()?).and_then(|_| self.kill())
    }

    pub fn kill(&mut self) -> Option<Exit> {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        self.child.wait().ok().map(Exit::from)
    }
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must be the fresh result of a call that opens one.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is valid, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn new_job(memory: Option<u64>) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // The second flag keeps a crashed bot from waiting behind an error dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    if let Some(bytes) = memory {
        limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_JOB_MEMORY;
        limits.JobMemoryLimit = bytes.try_into().unwrap_or(usize::MAX);
    }
    // SAFETY: null asks for default security and no name, and `limits` has the type and size that are stated.
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        let size = size_of_val(&limits) as u32;
        succeeded(SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        ))?;
        Ok(job)
    }
}

/// std does not hand out a child's first thread, so it is looked up.
fn resume(process: u32) -> io::Result<()> {
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: every handle is checked before use, and `entry` states its own size.
    unsafe {
        let threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        succeeded(Thread32First(threads.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != process {
            succeeded(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
        let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        succeeded((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

pub fn pipes(stdin: ChildStdin, stdout: ChildStdout, _may_spin: bool) -> io::Result<Box<dyn Pipes>> {
    Ok(Box::new(ThreadedPipes::new(stdout, stdin)?))
}

/// A console here would turn the output into a picture of the screen, so programs get a pipe.
pub fn terminal() -> io::Result<Option<(ChildStdout, Stdio)>> {
    Ok(None)
}

/// A process's stderr, which one thread can wait on while another reads it.
pub struct ErrorPipe(std::sync::Mutex<ChildStderr>);

impl ErrorPipe {
    pub fn new(stderr: ChildStderr) -> io::Result<Self> {
        Ok(Self(stderr.into()))
    }

    pub fn wait(&self, timeout: Duration) {
        poll_until(timeout, || is_ready(&crate::util::lock(&self.0)).then_some(()));
    }

    /// `Some(0)` is the end of the output.
    pub fn read_now(&self, buffer: &mut [u8]) -> Option<usize> {
        let mut pipe = crate::util::lock(&self.0);
        is_ready(&pipe).then(|| pipe.read(buffer).unwrap_or(0))
    }
}

/// Whether a read would return at once: there are bytes, or the pipe is broken.
fn is_ready(pipe: &ChildStderr) -> bool {
    let mut available = 0;
    // SAFETY: the handle is open, and the only pointer that is not null is to a live local.
    let peeked =
        unsafe { PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut available, null_mut()) };
    peeked == 0 || available > 0
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file()
        && path.extension().is_some_and(|extension| {
            ["exe", "com", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
}

/// Nothing to do: only a sandbox needs this.
pub fn unlock_folder(_folder: &Path) {}

/// Making a link takes a privilege here, so a file is copied, and a folder is left out.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    let target = link.parent().unwrap_or(link).join(target);
    if target.is_file() { fs::copy(target, link).map(drop) } else { Ok(()) }
}

/// Nothing to do: a file's name says whether it can be run.
pub fn make_executable(_file: &fs::File) -> io::Result<()> {
    Ok(())
}

/// For writing a file. It has the rights of its folder, which under a user's profile are that user's alone.
pub fn private_file() -> fs::OpenOptions {
    let mut options = fs::File::options();
    options.write(true);
    options
}

/// Nothing to do: rights are inherited here.
pub fn make_private(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// No file is, beyond the rights of its folder.
pub fn is_private(_path: &Path) -> bool {
    false
}

/// Whether the machine ran out of memory, which is no bot's fault.
pub fn is_exhaustion(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::OutOfMemory
}

/// Nothing to do: Windows has no such limit.
pub fn raise_descriptor_limit() {}

/// Near enough for a system that has no sandbox to limit.
pub fn size_on_disk(file: &fs::Metadata) -> u64 {
    file.len()
}

/// A temporary folder here is the user's own.
pub fn is_own(_file: &fs::Metadata) -> bool {
    true
}

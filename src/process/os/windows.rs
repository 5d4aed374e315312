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

use super::common::{Exit, Pipes, Restrictions, SpawnError, poll_until};
use super::not_linux::TreeHandle;
use super::threaded::ThreadedPipes;

pub const BACKSLASH_IS_SEPARATOR: bool = true;
/// The names under which to look for Python, in order. `python` comes first because it belongs to the active
/// environment, while `py` may start another installation.
pub const PYTHONS: &[&str] = &["python", "py", "python3"];
/// Environment variables that every process gets, unless the user has set them. By default, Python reads and writes
/// pipes in the machine's code page instead of UTF-8.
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

/// A process and all the processes that it starts, in a job object. Windows kills the job when the keeper ends, even if
/// the keeper crashes.
pub struct ProcessTree {
    pub child: Child,
    job: OwnedHandle,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, restrictions: Restrictions) -> Result<Self, SpawnError> {
        restrictions.refuse_sandbox()?;
        let refused = |cause| SpawnError::Host { action: "put a process in a job object", cause };
        let job = new_job(restrictions.caps.memory).map_err(refused)?;
        // Start the process suspended, so that it cannot spawn a child before it is in the job. A new process group
        // keeps Ctrl-C from reaching it.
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

    pub fn tree_handle(&self) -> TreeHandle {
        TreeHandle
    }

    /// Waits up to `timeout` for the root process to exit. If it does, kills the rest of the tree.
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

/// Takes ownership of a handle, or returns the error of the call that failed to open it.
///
/// # Safety
/// `handle` must be the result of a call that has just opened it.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is valid, and nothing else owns it.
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

/// Resumes a suspended process. `std` does not expose a child's main thread, so this finds it among all threads.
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

/// Always returns `None`, so programs get a pipe. A Windows console would turn their output into screen updates.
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

    /// Reads without blocking. Returns `None` if nothing is available, and `Some(0)` at the end of the output.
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

/// Does nothing: only the sandbox needs this, and Windows has none.
pub fn unlock_folder(_folder: &Path) {}

/// Copies `target` to `link`, because creating a symbolic link needs a privilege on Windows. A folder is skipped.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    let target = link.parent().unwrap_or(link).join(target);
    if target.is_file() { fs::copy(target, link).map(drop) } else { Ok(()) }
}

/// Does nothing: on Windows, a file's extension decides whether it can be run.
pub fn make_executable(_file: &fs::File) -> io::Result<()> {
    Ok(())
}

/// Returns options for writing a file. The file inherits its folder's permissions, so it is private if it is in the
/// user's profile.
pub fn private_file() -> fs::OpenOptions {
    let mut options = fs::File::options();
    options.write(true);
    options
}

/// Does nothing: on Windows, a file inherits its folder's permissions.
pub fn make_private(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Always false: on Windows, a file is only as private as its folder.
pub fn is_private(_path: &Path) -> bool {
    false
}

/// Whether the error means that the machine ran out of memory. That is never a bot's fault.
pub fn is_exhaustion(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::OutOfMemory
}

/// Does nothing: Windows has no limit on open files to raise.
pub fn raise_descriptor_limit() {}

/// Returns the file's length. That is close enough, because Windows has no sandbox whose scratch folder is limited.
pub fn size_on_disk(file: &fs::Metadata) -> u64 {
    file.len()
}

/// Always true: on Windows, each user has a temporary folder of their own.
pub fn is_own(_file: &fs::Metadata) -> bool {
    true
}

//! Leaves a process able to read files and to compute, and no more. Flags can make clang run programs and write files,
//! and no list of such flags is sure to be whole.
//!
//! This is a seccomp filter, since many kernels lack Landlock. A call that isn't listed fails with `EPERM`.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// Writing is only to pipes. A clone keeps the filter, so it can run no program.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    SYS_read, SYS_readv, SYS_pread64, SYS_lseek, SYS_write, SYS_writev, SYS_close, SYS_fcntl, SYS_ppoll,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir,
    SYS_brk, SYS_munmap, SYS_mremap, SYS_madvise,
    SYS_clone, SYS_clone3, SYS_pipe2, SYS_wait4, SYS_futex, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getcpu, SYS_getrandom, SYS_getrusage,
    SYS_uname, SYS_sysinfo, SYS_clock_gettime, SYS_gettimeofday, SYS_clock_nanosleep, SYS_nanosleep,
    SYS_exit, SYS_exit_group,
];

/// Older forms of those, which newer processors don't have.
#[cfg(target_arch = "x86_64")]
const ALLOWED_HERE: &[c_long] = &[SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_poll, SYS_time];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[];

/// Confines every thread of this process for good. It can load no library afterwards.
pub(super) fn enter() -> Result<(), seccompiler::Error> {
    let when = |argument, test, value: u32| {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value.into())?;
        SeccompRule::new(vec![condition]).map(|rule| vec![rule])
    };
    let without = |argument, bits: c_int| when(argument, SeccompCmpOp::MaskedEq(bits as u64), 0);
    let to_itself = || when(0, SeccompCmpOp::Eq, std::process::id());
    let writing = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
    let mut rules = BTreeMap::from([
        (SYS_openat, without(2, writing)?),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, without(1, writing)?),
        (SYS_mmap, without(2, PROT_EXEC)?),
        (SYS_mprotect, without(2, PROT_EXEC)?),
        (SYS_kill, to_itself()?),
        (SYS_tgkill, to_itself()?),
        (SYS_prlimit64, when(0, SeccompCmpOp::Eq, 0)?),
    ]);
    rules.extend(ALLOWED.iter().chain(ALLOWED_HERE).map(|&call| (call, Vec::new())));
    let (refusal, processor) = (SeccompAction::Errno(EPERM as u32), std::env::consts::ARCH.try_into()?);
    let filter = BpfProgram::try_from(SeccompFilter::new(rules, refusal, SeccompAction::Allow, processor)?)?;
    seccompiler::apply_filter_all_threads(&filter)
}

//! The calls to the operating system that workspaces need for their threads, such as the number of cores.

/// Parsing yields to requests and shares the processor with a build.
pub const PARSE_NICENESS: i32 = 10;
/// Embedding takes only what nothing else wants.
pub const EMBED_NICENESS: i32 = 19;
/// For threads that walk syntax trees.
pub const PARSE_STACK_BYTES: usize = 16 << 20;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Lowers the priority of the calling thread alone, which only Linux can do this way.
pub fn nice_this_thread(niceness: i32) {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::setpriority_process(Some(rustix::thread::gettid()), niceness) {
        tracing::debug!("cannot lower a thread's priority: {error}");
    }
}

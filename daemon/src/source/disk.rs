//! The system calls that look at a checkout. None follows a link. What only Linux has stands here.

use std::ffi::{OsStr, OsString};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{self, AtFlags, CWD, FileType, Mode, OFlags, RawDir, ResolveFlags, Stat};
use rustix::io::{Errno, Result};
use serde::{Deserialize, Serialize};

const LISTING_BUFFER_BYTES: usize = 32 << 10;
/// Together longer than the 45 seconds after which the kernel takes a lease away.
const LEASE_TRIES: u32 = 10_000;
const LEASE_RETRY: Duration = Duration::from_millis(5);

/// What `stat` says of a file. A stamp that differs means that the file may have changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub mtime_ns: i64,
    pub ctime_ns: i64,
    pub inode: u64,
}

impl Stamp {
    #[allow(clippy::unnecessary_cast, reason = "the types of these fields vary with the architecture")]
    pub(super) fn of(stat: &Stat) -> Stamp {
        let nanoseconds = |seconds: i64, rest: i64| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        Stamp {
            size: stat.st_size as u64,
            mtime_ns: nanoseconds(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            ctime_ns: nanoseconds(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            inode: stat.st_ino as u64,
        }
    }
}

/// Opens an absolute path, by default for reading, and fails if any part of it is a link.
fn open(path: &Path, flags: OFlags) -> Result<OwnedFd> {
    // Without NONBLOCK, opening a FIFO would wait for a writer.
    let flags = flags | OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK | OFlags::NOCTTY;
    match fs::openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS) {
        // Kernels before 5.6 lack the call, and some sandboxes forbid it.
        Err(Errno::NOSYS | Errno::PERM) => open_part_by_part(path, flags),
        opened => opened,
    }
}

pub(super) fn open_part_by_part(path: &Path, flags: OFlags) -> Result<OwnedFd> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return fs::open(path, flags, Mode::empty());
    };
    let parent = open_part_by_part(parent, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC)?;
    fs::openat(parent, name, flags | OFlags::NOFOLLOW, Mode::empty())
}

pub(super) fn open_file(path: &Path) -> Result<OwnedFd> {
    open_in_checkout(path, false)
}

/// Waits while an edit or a file server holds a lease on the file, as an `open` without NONBLOCK would.
pub fn open_in_checkout(path: &Path, is_for_writing: bool) -> Result<OwnedFd> {
    let attempt = || open(path, if is_for_writing { OFlags::RDWR } else { OFlags::empty() });
    for _ in 0..LEASE_TRIES {
        match attempt() {
            Err(Errno::WOULDBLOCK) => std::thread::sleep(LEASE_RETRY),
            opened => return opened,
        }
    }
    attempt()
}

/// An open folder.
pub(super) struct Directory(OwnedFd);

pub(super) struct DirectoryEntry {
    pub name: OsString,
    pub kind: FileType,
}

/// What a file system means for watching.
pub(super) enum Mount {
    Local,
    /// Its files can change without this kernel knowing. Holds the kind of file system.
    Remote(&'static str),
    /// `/proc` and its like, whose files are made up when read.
    Virtual,
}

impl Directory {
    pub fn open(path: &Path) -> Result<Directory> {
        open(path, OFlags::DIRECTORY).map(Directory)
    }

    pub fn stat(&self, name: &OsStr) -> Result<Stat> {
        fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)
    }

    pub fn list(&self) -> Result<Vec<DirectoryEntry>> {
        let mut buffer = Vec::with_capacity(LISTING_BUFFER_BYTES);
        let mut raw = RawDir::new(&self.0, buffer.spare_capacity_mut());
        let mut entries = Vec::new();
        while let Some(entry) = raw.next().transpose()? {
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let kind = match entry.file_type() {
                _ if name == "." || name == ".." => continue,
                FileType::Unknown => self.stat(name).map_or(FileType::Unknown, |stat| kind_of(&stat)),
                kind => kind,
            };
            entries.push(DirectoryEntry { name: name.to_owned(), kind });
        }
        Ok(entries)
    }

    /// Goes by the magic numbers of statfs(2).
    pub fn mount(&self) -> Mount {
        match fs::fstatfs(&self.0).map_or(0, |stat| stat.f_type as u32) {
            0x6969 => Mount::Remote("NFS"),
            0x517b | 0xff53_4d42 | 0xfe53_4d42 => Mount::Remote("SMB"),
            0x6573_5546 => Mount::Remote("FUSE"),
            0x0102_1997 => Mount::Remote("9P"),
            0x00c3_6400 => Mount::Remote("Ceph"),
            0x5346_414f | 0x6b41_4653 => Mount::Remote("AFS"),
            0x786f_4256 => Mount::Remote("VirtualBox"),
            0x0bd0_0bd0 | 0x0116_1970 | 0x7461_636f | 0x4750_4653 => Mount::Remote("cluster"),
            0x9fa0 | 0x6265_6572 => Mount::Virtual,
            _ => Mount::Local,
        }
    }
}

pub(super) fn kind_of(stat: &Stat) -> FileType {
    FileType::from_raw_mode(stat.st_mode)
}

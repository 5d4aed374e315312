//! Keeps unpacked archives in the cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::archive::{MAX_NESTING, Unpacker, is_archive, refuse_oversized};
use super::builder::Builder;
use super::cache::{Findings, Key};
use super::copy::{MAX_BYTES, too_large, write_file};
use super::error::BuildResult;
use super::listing::relative;
use crate::util::cancel::Cancel;
use crate::util::error::IoContext;

/// For one bot.
const MAX_ARCHIVES: usize = 64;

/// A folder with what is in the archive. The `key` says whose build it is part of.
pub fn unpacked(archive: &Path, mut key: Key, cancel: &Cancel) -> BuildResult<PathBuf> {
    refuse_oversized(archive)?;
    key.add_file(archive);
    let built = key.built(cancel, |out| {
        Unpacker::new(cancel).unpack(archive, out)?;
        Ok(Findings::default())
    })?;
    Ok(built.folder)
}

impl Builder<'_> {
    /// A folder with what is in the archive, which the bot may read from then on.
    pub fn unpacked(&self, archive: &Path) -> BuildResult<PathBuf> {
        self.refuse_unpacking_more()?;
        let folder = unpacked(archive, self.key("archive"), self.cancel)?;
        self.allow_reading(&folder);
        Ok(self.counted(folder))
    }

    /// Each archive has its own limit, so many small ones could still fill the disk.
    pub fn refuse_unpacking_more(&self) -> BuildResult<()> {
        let sizes = self.unpacked_sizes.borrow();
        if sizes.len() > MAX_ARCHIVES || sizes.values().sum::<u64>() > MAX_NESTING as u64 * MAX_BYTES {
            return Err(too_large("its archives are too many or too large").into());
        }
        Ok(())
    }

    fn counted(&self, folder: PathBuf) -> PathBuf {
        let size = || {
            WalkDir::new(&folder)
                .into_iter()
                .flatten()
                .flat_map(|file| file.metadata())
                .map(|file| file.len())
                .sum()
        };
        self.unpacked_sizes.borrow_mut().entry(folder.clone()).or_insert_with(size);
        folder
    }

    /// A folder with what is in the archive, and with copies of the `data` that lies in the archive's `holder`.
    pub fn unpacked_among(&self, archive: &Path, data: &[&PathBuf], holder: &Path) -> BuildResult<PathBuf> {
        let mut key = self.key("archive among data");
        for file in data.iter().map(|file| file.as_path()).chain([archive]) {
            refuse_oversized(file)?;
            key.add_file(file);
        }
        let built = self.cached(key, |out| {
            let mut unpacker = Unpacker::new(self.cancel);
            for file in data {
                let copy = out.join(relative(file, holder));
                let folder = copy.parent().unwrap_or(out);
                fs::create_dir_all(folder).at("write", folder)?;
                if is_archive(file) {
                    unpacker.unpack(file, folder)?;
                } else {
                    File::open(file)
                        .and_then(|file| write_file(&copy, file, false, None))
                        .at("copy", file)?;
                }
            }
            unpacker.unpack(archive, out)?;
            Ok(Findings::default())
        })?;
        Ok(self.counted(built.folder))
    }
}

//! Keeps unpacked archives in the cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::archive::{MAX_NESTING, Unpacker, is_archive, refuse_oversized};
use super::builder::Builder;
use super::cache::{BuildInfo, Key};
use super::copy::{MAX_BYTES, too_large, write_file};
use super::error::BuildResult;
use super::listing::relative;
use crate::util::cancel::Cancel;
use crate::util::error::IoContext;

/// The limit on the number of archives that are unpacked for one bot.
const MAX_ARCHIVES: usize = 64;

/// Unpacks an archive into the cache, unless it is there already, and returns the folder. The cache key is `key` plus
/// the archive's path and contents.
pub fn unpacked(archive: &Path, mut key: Key, cancel: &Cancel) -> BuildResult<PathBuf> {
    refuse_oversized(archive)?;
    key.add_file(archive);
    let built = key.built(cancel, |out| {
        Unpacker::new(cancel).unpack(archive, out)?;
        Ok(BuildInfo::default())
    })?;
    Ok(built.folder)
}

impl Builder<'_> {
    /// Unpacks an archive into the cache, lets the bot read the folder, and returns the folder.
    pub fn unpacked(&self, archive: &Path) -> BuildResult<PathBuf> {
        self.refuse_unpacking_more()?;
        let folder = unpacked(archive, self.key("archive"), self.cancel)?;
        self.allow_reading(&folder);
        Ok(self.record_size(folder))
    }

    /// Fails if this bot's archives are too many or too large in total. Each archive also has its own limit, but many
    /// small archives could still fill the disk.
    pub fn refuse_unpacking_more(&self) -> BuildResult<()> {
        let sizes = self.unpacked_sizes.borrow();
        if sizes.len() > MAX_ARCHIVES || sizes.values().sum::<u64>() > MAX_NESTING as u64 * MAX_BYTES {
            return Err(too_large("its archives are too many or too large").into());
        }
        Ok(())
    }

    /// Adds an unpacked folder's size to this bot's total, and returns the folder.
    fn record_size(&self, folder: PathBuf) -> PathBuf {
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

    /// Unpacks an archive into the cache together with the `data` files that were handed in beside it, and returns the
    /// folder. Each data file keeps its path relative to `parent`, and data in an archive is unpacked too.
    pub fn unpacked_with_data(
        &self,
        archive: &Path,
        data: &[&PathBuf],
        parent: &Path,
    ) -> BuildResult<PathBuf> {
        let mut key = self.key("archive among data");
        for file in data.iter().map(|file| file.as_path()).chain([archive]) {
            refuse_oversized(file)?;
            key.add_file(file);
        }
        let built = self.cached(key, |out| {
            let mut unpacker = Unpacker::new(self.cancel);
            for file in data {
                let copy = out.join(relative(file, parent));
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
            Ok(BuildInfo::default())
        })?;
        Ok(self.record_size(built.folder))
    }
}

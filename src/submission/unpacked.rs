//! Keeps unpacked archives in the cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::archive::{Unpacker, is_archive, refuse_oversized};
use super::builder::Builder;
use super::cache::{Findings, Key};
use super::copy::write_file;
use super::error::BuildResult;
use super::listing::relative;
use crate::util::cancel::Cancel;
use crate::util::error::Attempt;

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
        unpacked(archive, self.key("archive"), self.cancel).inspect(|folder| self.allow_reading(folder))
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
        Ok(built.folder)
    }
}

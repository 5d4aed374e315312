//! Keeps unpacked archives in the cache.

use std::path::{Path, PathBuf};

use super::archive::{Unpacker, refuse_oversized};
use super::builder::Builder;
use super::cache::Findings;
use super::copy::Dates;
use super::error::BuildResult;
use super::listing::relative;

impl Builder<'_> {
    /// A folder with what is in the archive.
    pub fn unpacked(&self, archive: &Path) -> BuildResult<PathBuf> {
        refuse_oversized(archive)?;
        let mut key = self.key("archive");
        key.add_file(archive);
        let built = self.cached(key, |out| {
            Unpacker::new(self.cancel).unpack(archive, out)?;
            Ok(Findings::default())
        })?;
        Ok(built.folder)
    }

    /// A copy of a folder, in which each of these archives is unpacked where it lay.
    pub fn with_archives_unpacked(&self, folder: &Path, archives: &[PathBuf]) -> BuildResult<PathBuf> {
        archives.iter().try_for_each(|archive| refuse_oversized(archive))?;
        let contents = self.contents(folder, |path| archives.iter().any(|archive| archive == path))?;
        let mut key = self.key("folder with archives");
        contents.add_to(&mut key, Dates::Kept);
        archives.iter().for_each(|archive| key.add_file(archive));
        let built = self.cached(key, |out| {
            contents.copy_to(out, Dates::Kept)?;
            let mut unpacker = Unpacker::new(self.cancel);
            for archive in archives {
                let place = out.join(relative(archive, folder));
                unpacker.unpack(archive, place.parent().unwrap_or(out))?;
            }
            Ok(Findings::default())
        })?;
        Ok(built.folder)
    }
}

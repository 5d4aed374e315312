//! Keeps a command's outputs from overwriting its inputs or a user's other files.

use std::path::{Path, PathBuf};

use crate::record::refuse_replacing_other_file;
use crate::submission::spec::Bot;
use crate::util::error::{Result, invalid};
use crate::util::files;

/// Fails if the `record` or one of the `others` would overwrite an input or a bot's file. Also fails if the record
/// would overwrite a file that is not a record, or has the same path as another output.
pub fn refuse_clashes(
    record: Option<&Path>,
    others: &[PathBuf],
    inputs: &[PathBuf],
    bots: &[Bot],
) -> Result<()> {
    let inputs = || inputs.iter().map(PathBuf::as_path).chain(bots.iter().flat_map(|bot| bot.spec.paths()));
    if let Some(record) = record {
        files::refuse_overwriting(record, inputs())?;
        refuse_replacing_other_file(record)?;
    }
    for other in others {
        files::refuse_overwriting(other, inputs())?;
        if record.is_some_and(|record| files::resolve(record) == files::resolve(other)) {
            invalid!("{} would be both the record and another output; choose another --out", other.display());
        }
    }
    Ok(())
}

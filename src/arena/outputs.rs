//! Keeps a run's record and other outputs from replacing anything that it reads.

use std::path::{Path, PathBuf};

use crate::record::Reader;
use crate::submission::spec::{Bot, Spec};
use crate::util::error::{Result, invalid};
use crate::util::files;

pub fn refuse_clashes(
    record: Option<&Path>,
    others: &[PathBuf],
    inputs: &[PathBuf],
    bots: &[Bot],
) -> Result<()> {
    let inputs = || inputs.iter().map(PathBuf::as_path).chain(bots.iter().flat_map(|bot| bot.spec.paths()));
    if let Some(record) = record {
        files::refuse_overwriting(record, inputs())?;
        bots.iter().try_for_each(|bot| refuse_bots_own_file(record, bot))?;
    }
    for other in others {
        files::refuse_overwriting(other, inputs())?;
        if record.is_some_and(|record| files::resolve(record) == files::resolve(other)) {
            invalid!("{} would be both the record and another output; choose another --out", other.display());
        }
    }
    Ok(())
}

/// A bot's folder may hold an earlier record, but its other files may be its source.
fn refuse_bots_own_file(record: &Path, bot: &Bot) -> Result<()> {
    if let Spec::Folder(folder) = &bot.spec
        && record.is_file()
        && files::resolve(record).starts_with(files::resolve(folder))
        && Reader::open(record).is_err_and(|error| !error.is_unfinished())
    {
        invalid!(
            "writing {} would replace a file of the bot {}; choose another name",
            record.display(),
            bot.name
        );
    }
    Ok(())
}

//! `keeper merge`: joins shards, or the records of different bots, into the record that a single run would have
//! written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{
    GameRecord, Header, Reader, Selection, Shard, Writer, derived_file, refuse_replacing_other_file,
};
use crate::plan::Slot;
use crate::util::error::{Error, Result, invalid};
use crate::util::files::refuse_overwriting;
use crate::util::sort::Arrange;
use crate::util::{interrupt, text};

/// A record to merge.
pub struct Input {
    pub path: PathBuf,
    /// A new name for the record's one bot.
    pub name: Option<String>,
}

/// An open record, whose bot may have a new name.
struct Part {
    reader: Reader,
    /// The record's header, with the new name.
    header: Header,
}

/// The shards of one run, in order. All of them have the same list of bots.
type Group = Vec<Part>;

impl Part {
    fn open(Input { path, name }: &Input) -> Result<Self> {
        let reader = Reader::open(path)?;
        let mut header = reader.header().clone();
        if let Some(name) = name {
            if header.named() > 1 {
                invalid!(
                    "{name}= can rename only a record of one bot, but {} has {}; drop it",
                    reader.name(),
                    header.bot_list()
                );
            }
            header.bots[0].clone_from(name);
        }
        Ok(Self { reader, header })
    }

    fn name(&self) -> &str {
        self.reader.name()
    }

    /// Reads the next game, under the bots' new names.
    fn next_game(&mut self) -> Result<GameRecord> {
        let mut game = self.reader.next().expect("a reader yields every game of its shard, or an error")?;
        let (old, new) = (&self.reader.header().bots[0], &self.header.bots[0]);
        if old != new {
            let renamed = |name: &String| if name == old { new.clone() } else { name.clone() };
            game.bots = game.bots.iter().map(renamed).collect();
            game.faults.iter_mut().for_each(|entry| entry.bot = renamed(&entry.bot));
        }
        Ok(game)
    }
}

/// Merges the `inputs` into the file `out`, and returns the merged header. `out` is changed only if the merge succeeds.
pub fn merge(inputs: &[Input], out: &Path) -> Result<Header> {
    let paths = Vec::from_iter(inputs.iter().map(|input| input.path.clone()));
    refuse_overwriting(out, paths.iter().map(PathBuf::as_path))?;
    refuse_replacing_other_file(out)?;
    let groups = group(inputs.iter().map(Part::open).collect::<Result<_, _>>()?)?;
    let bots = groups.iter().flat_map(|group| group[0].header.bots.clone()).collect();
    let header = Header { bots, ..unsharded(&groups[0][0]) };
    header.check().map_err(Error::Invalid)?;

    let _deferral = interrupt::defer();
    let cancel = interrupt::cancel();
    let mut writer = Writer::new(derived_file(out, &paths)?, out, &header)?;
    let schedule = header.schedule();
    let mut slots = (0..).map_while(|index| schedule.slot(index));
    for mut shards in groups {
        let games = unsharded(&shards[0]).schedule().len();
        for slot @ Slot { round, .. } in slots.by_ref().take(games as usize) {
            cancel.check()?;
            let count = shards.len();
            writer.game(slot, &shards[round % count].next_game()?)?;
        }
        // Read each shard to its end, so that its summary is checked.
        shards.iter_mut().flat_map(|shard| &mut shard.reader).try_for_each(|game| game.map(drop))?;
    }
    writer.finish()?.commit()?;
    Ok(header)
}

fn unsharded(record: &Part) -> Header {
    let header = record.header.clone();
    Header { games: Selection { shard: None, ..header.games }, ..header }
}

fn shard_of(record: &Part) -> Shard {
    record.header.games.shard.unwrap_or(Shard::WHOLE)
}

/// Groups the records by their bots, and checks that each group has all its shards.
fn group(records: Vec<Part>) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut group_by_bot: HashMap<String, usize> = HashMap::new();
    for record in records {
        if let Some(first) = groups.first() {
            refuse_other_run(&record, &first[0])?;
        }
        let bots = &record.header.bots;
        match bots.iter().find_map(|name| Some((name, *group_by_bot.get(name)?))) {
            Some((_, index)) if groups[index][0].header.bots == *bots => groups[index].push(record),
            Some((name, index)) => invalid!(
                "{} and {} both have a bot named {}, but not the same list of bots; shards need the \
                 same bots in the same order, and a late entrant a NAME= of its own",
                groups[index][0].name(),
                record.name(),
                text::printable(name)
            ),
            None => {
                group_by_bot.extend(bots.iter().map(|name| (name.clone(), groups.len())));
                groups.push(vec![record]);
            }
        }
    }
    groups.iter_mut().try_for_each(put_in_order)?;
    Ok(groups)
}

/// Fails if a record was not played with the same settings as the `first` record.
fn refuse_other_run(record: &Part, first: &Part) -> Result<()> {
    let mut differences = unsharded(record).setting_differences(&unsharded(first));
    // In a duel every bot must meet all the others, so a merge cannot add bots.
    if first.header.rules.profile().is_duel() {
        differences.extend(record.header.bot_difference(&first.header));
    }
    if !differences.is_empty() {
        invalid!(
            "{} is from another run than {}: it differs in {}; leave it out, or run it again with the \
             same options",
            record.name(),
            first.name(),
            differences.join(", ")
        );
    }
    Ok(())
}

/// Sorts a group's shards. Fails if a shard is missing, is there twice, or belongs to another split.
fn put_in_order(shards: &mut Group) -> Result<()> {
    shards.arrange_by_key(|record| shard_of(record).part);
    for (before, record) in shards.iter().zip(&shards[1..]) {
        let names = format!("{} and {}", before.name(), record.name());
        let one = shard_of(before);
        let other = shard_of(record);
        if one == Shard::WHOLE && other == Shard::WHOLE {
            let bots = record.header.bot_list();
            invalid!(
                "{names} both hold all games of {bots}; leave one out, or rename its bot with NAME=RECORD"
            );
        }
        if one == other {
            invalid!("shard {one} is there twice, as {names}; leave one out");
        }
        if one.of != other.of {
            invalid!(
                "{names} are shards {one} and {other}, of different splits; use the shards of one split"
            );
        }
    }
    let of = shard_of(&shards[0]).of;
    let is_missing = |part: &u32| shards.binary_search_by_key(part, |record| shard_of(record).part).is_err();
    let missing: Vec<Shard> = (1..=of).filter(is_missing).take(10).map(|part| Shard { part, of }).collect();
    if !missing.is_empty() {
        let count = text::count(u64::from(of) - shards.len() as u64, "shard");
        invalid!(
            "the run of {} is missing {count}: {}; name every shard, and run those that failed again",
            shards[0].header.bot_list(),
            text::join(missing, ", ")
        );
    }
    Ok(())
}

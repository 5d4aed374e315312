//! Copies a bot as git has it at some revision, for `PATH@REVISION`.
//!
//! Git checks the files out into the keeper's cache, through an index of its own, so neither the working tree nor the
//! repository changes. `git archive` would not do: it obeys `export-ignore`, and leaves out submodules.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::cache::{BuildInfo, Key};
use super::copy::{MAX_BYTES, MAX_FILES};
use super::error::BuildError;
use super::functions;
use super::listing::{name_of, relative};
use crate::util::error::{Error, IoContext, Result, invalid};
use crate::util::files::resolve;
use crate::util::{interrupt, text};

/// Settings that keep git from starting other programs, and from writing a part of the index into the repository.
const SETTINGS: [&str; 4] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
];

/// Splits `PATH@REVISION`. Either part may have an `@` of its own, so the first split whose path exists is preferred.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let exists = |path| Path::new(functions::split(path).map_or(path, |(file, _)| file)).exists();
    let splits = || text.match_indices('@').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let (path, revision) = splits().find(|(path, _)| exists(path)).or_else(|| {
        // The path may have been deleted since. With a space, the text is more likely a command.
        splits().next().filter(|(path, _)| !path.is_empty() && !path.contains(' '))
    })?;
    // Only a date, as in `main@{2 days ago}`, has spaces.
    (!revision.contains(' ') || revision.ends_with('}')).then_some((path, revision))
}

/// Returns a copy of the file or folder at `typed`, as it is at a `revision`. The copy lies among the other files of that
/// revision, so the bot finds its helpers and its data.
pub fn copy_of(typed: &str, revision: &str) -> Result<PathBuf> {
    let bot = format!("{typed}@{revision}");
    let path = resolve(typed.as_ref());
    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path);
    let top = match git(folder, &["rev-parse", "--show-toplevel"], None)? {
        Ok(top) => resolve(top.trim_end_matches(['\r', '\n']).as_ref()),
        Err(_) if !path.exists() => invalid!("the bot `{bot}` is no file, folder or program; check the path"),
        Err(why) => invalid!(
            "the bot `{bot}` needs {typed} to be in a git repository, but git says \"{why}\"; run `git init` and \
             commit the bot, or name a copy of the old version"
        ),
    };
    let wanted = format!("{revision}^{{tree}}");
    let Ok(tree) = git(&top, &["rev-parse", "--verify", "--end-of-options", &wanted], None)? else {
        invalid!(
            "git knows no revision \"{revision}\" in {}; choose one that `git log --all --oneline` shows, such as HEAD or \
             origin/main. A new repository needs a commit first, and a shallow clone `git fetch --unshallow`",
            top.display()
        );
    };
    let tree = Tree { repository: top.clone(), id: tree.trim().into() };
    let inner = relative(&path, &top);
    let Some(part) = tree.part_to_copy(inner)? else {
        invalid!(
            "{typed} is not in the revision {revision}; `git add` and commit it, or choose another revision"
        );
    };
    let mut key = Key::default();
    key.add(("revision", &top, &tree.id, &part));
    let built = key.built(&interrupt::cancel(), |out| {
        tree.check_out(&part, &out.join(name_of(&top)))?;
        Ok(BuildInfo::default())
    });
    match built {
        Ok(built) => Ok(built.folder.join(name_of(&top)).join(inner).components().collect()),
        Err(BuildError::Keeper(error)) => Err(error),
        Err(BuildError::Broken(problem)) => Err(Error::Invalid(problem.message)),
    }
}

/// A repository's files at one revision.
struct Tree {
    repository: PathBuf,
    /// The id of a tree or of a commit.
    id: String,
}

/// A file or a submodule in a [`Tree`].
struct Item {
    path: PathBuf,
    bytes: u64,
    /// The commit of a submodule.
    commit: Option<String>,
}

impl Tree {
    fn git(&self, arguments: &[&str], index: Option<&Path>) -> Result<String> {
        git(&self.repository, arguments, index)?.or_else(|why| {
            invalid!(
                "git cannot read {} in {}: {why}; fetch what is missing, as with `git submodule update --init`",
                self.id,
                self.repository.display()
            )
        })
    }

    fn items(&self) -> Result<Vec<Item>> {
        let listing = self.git(&["ls-tree", "-r", "-l", "-z", "--full-tree", &self.id], None)?;
        let item = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            let [_mode, kind, id, size] = Vec::from_iter(facts.split_whitespace()).try_into().ok()?;
            let commit = (kind == "commit").then(|| id.into());
            Some(Item { path: path.into(), bytes: size.parse().unwrap_or(0), commit })
        };
        Ok(listing.split('\0').filter_map(item).collect())
    }

    /// Returns the outermost folder around the bot at `path` that is small enough to copy, or `None` if the tree has no
    /// such bot.
    fn part_to_copy(&self, path: &Path) -> Result<Option<PathBuf>> {
        let items = self.items()?;
        let below = |folder: &Path| Vec::from_iter(items.iter().filter(|item| item.path.starts_with(folder)));
        let is_small = |folder: &&Path| {
            let items = below(folder);
            items.len() <= MAX_FILES && items.iter().map(|item| item.bytes).sum::<u64>() <= MAX_BYTES
        };
        if below(path).is_empty() {
            return Ok(None);
        }
        let is_file = items.iter().any(|item| item.path == path);
        match path.ancestors().skip(is_file.into()).filter(is_small).last() {
            Some(folder) => Ok(Some(folder.into())),
            None => invalid!(
                "a revision's bot needs a folder of at most {} in {MAX_FILES} files; move the bot into a folder of its own",
                text::size(MAX_BYTES)
            ),
        }
    }

    /// Writes the tree's folder `part` to the same place below `out`. Submodules are included if they are initialised.
    fn check_out(&self, part: &Path, out: &Path) -> Result<()> {
        let folder = out.join(part);
        fs::create_dir_all(&folder).at("write", &folder)?;
        let scratch = tempfile::tempdir().trying_to(|| "make a temporary folder".into())?;
        let index = scratch.path().join("index");
        let subtree = format!("{}:{}", self.id, text::join(part.iter().map(|name| name.display()), "/"));
        self.git(&["read-tree", &subtree], Some(&index))?;
        self.git(&["checkout-index", "--all", &format!("--prefix={}/", folder.display())], Some(&index))?;
        for Item { path, commit, .. } in self.items()? {
            let repository = self.repository.join(&path);
            if let Some(id) = commit.filter(|_| path.starts_with(part) && repository.join(".git").exists()) {
                Self { repository, id }.check_out("".as_ref(), &out.join(path))?;
            }
        }
        Ok(())
    }
}

/// Runs git in a folder, with `index` in place of the repository's own. Returns git's output, or else the first line of
/// its complaint.
fn git(folder: &Path, arguments: &[&str], index: Option<&Path>) -> Result<Result<String, String>> {
    let Ok(program) = which::which("git") else {
        invalid!("a bot of the form PATH@REVISION needs git; install it, and put it on PATH");
    };
    let mut git = Command::new(program);
    git.current_dir(folder).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
    // Git sets these for a hook, which may run the keeper.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    git.envs(index.map(|index| ("GIT_INDEX_FILE", index))).env("GIT_NO_LAZY_FETCH", "1");
    let output = git.stdin(Stdio::null()).output().trying_to(|| "run git".into())?;
    if output.status.success() {
        return Ok(Ok(String::from_utf8_lossy(&output.stdout).into()));
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Ok(Err(text::excerpt(complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: "))))
}

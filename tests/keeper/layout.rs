//! Checks that `src/` follows the layout rules in `docs/architecture.md`. The checks parse the source, so comments,
//! strings and test code do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use syn::buffer::{Cursor, TokenBuffer};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

use crate::desk::ROOT;

/// The top-level modules, highest layer first. A module may use only the modules that come after it.
const LAYERS: [&str; 15] = [
    "cli",
    "grade",
    "report",
    "stats",
    "arena",
    "record",
    "player",
    "submission",
    "process",
    "plan",
    "protocol",
    "games",
    "game",
    "seed",
    "util",
];

/// The files outside a game's folder that may name the game: the list of games, and the `mod.rs` files that declare or
/// re-export games' modules.
const MAY_NAME_GAMES: [&str; 3] = ["src/games/list.rs", "src/games/mod.rs", "src/game/mod.rs"];

/// The segments of a path, such as `["game", "score"]`. The crate root is the empty list.
type Segments = Vec<String>;

/// One name that a `use` imports. For a glob import, the name is `*`.
struct Import {
    name: String,
    path: Segments,
    is_reexport: bool,
}

/// What the checks need to know about one file.
#[derive(Default)]
struct File {
    name: String,
    imports: Vec<Import>,
    /// The paths that appear in the file's code, outside `use` items.
    paths: BTreeSet<Segments>,
    /// The names of the file's non-private items.
    shared: BTreeSet<String>,
    /// The names of the non-private types that have no doc comment.
    undocumented: Vec<String>,
    test_modules: Vec<String>,
}

/// Whether the attributes include `#[cfg(test)]` or `#[cfg(all(test, ...))]`.
fn is_for_tests(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut conditions = lists.filter(|list| list.path.is_ident("cfg")).map(|list| list.tokens.to_string());
    conditions.any(|condition| condition == "test" || condition.starts_with("all (test"))
}

fn is_shared(visibility: &Visibility) -> bool {
    !matches!(visibility, Visibility::Inherited)
}

impl File {
    /// Records every name that a `use` tree imports. `path` holds the segments that lead to `tree`.
    fn add_imports(&mut self, tree: &UseTree, mut path: Segments, is_reexport: bool) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_imports(&step.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_imports(tree, path.clone(), is_reexport));
            }
            UseTree::Name(leaf) if leaf.ident == "self" => ("self".into(), path[path.len() - 1].clone()),
            UseTree::Name(leaf) => (leaf.ident.to_string(), leaf.ident.to_string()),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), leaf.rename.to_string()),
            UseTree::Glob(_) => ("*".into(), "*".into()),
        };
        path.push(last);
        if is_reexport && name != "*" {
            self.shared.insert(name.clone());
        }
        self.imports.push(Import { name, path, is_reexport });
    }

    /// Records the paths in a macro's input, which `syn` leaves as unparsed tokens.
    fn add_tokens(&mut self, mut cursor: Cursor) {
        let mut path = Segments::new();
        let mut colons = 0;
        while let Some((token, next)) = cursor.token_tree() {
            if let Some((inside, ..)) = cursor.any_group() {
                self.add_tokens(inside);
            } else if let Some((identifier, _)) = cursor.ident() {
                if colons != 2 {
                    self.paths.insert(std::mem::take(&mut path));
                }
                path.push(identifier.to_string());
            }
            colons = if token.to_string() == ":" { colons + 1 } else { 0 };
            cursor = next;
        }
        self.paths.insert(path);
    }

    fn add_item(&mut self, visibility: &Visibility, name: &syn::Ident) {
        if is_shared(visibility) {
            self.shared.insert(name.to_string());
        }
    }

    fn add_type(&mut self, visibility: &Visibility, attributes: &[Attribute], name: &syn::Ident) {
        self.add_item(visibility, name);
        let has_comment = attributes.iter().any(|attribute| attribute.path().is_ident("doc"));
        if is_shared(visibility) && !has_comment {
            self.undocumented.push(name.to_string());
        }
    }
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(item) if is_for_tests(&item.attrs) => {
                return self.test_modules.push(item.ident.to_string());
            }
            Item::Fn(item) if is_for_tests(&item.attrs) => return,
            Item::Impl(item) if is_for_tests(&item.attrs) => return,
            Item::Use(item) if is_for_tests(&item.attrs) => return,
            Item::Use(item) => self.add_imports(&item.tree, Vec::new(), is_shared(&item.vis)),
            Item::Struct(item) => self.add_type(&item.vis, &item.attrs, &item.ident),
            Item::Enum(item) => self.add_type(&item.vis, &item.attrs, &item.ident),
            Item::Trait(item) => self.add_type(&item.vis, &item.attrs, &item.ident),
            Item::Type(item) => self.add_type(&item.vis, &item.attrs, &item.ident),
            Item::Fn(item) => self.add_item(&item.vis, &item.sig.ident),
            Item::Const(item) => self.add_item(&item.vis, &item.ident),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_tokens(TokenBuffer::new2(call.tokens.clone()).begin());
        visit::visit_macro(self, call);
    }
}

/// The library's files, keyed by module path.
struct Source(BTreeMap<Segments, File>);

/// What a path resolves to.
enum Target {
    Module(Segments),
    /// An item that this module defines.
    ItemIn(Segments),
}

static SOURCE: LazyLock<Source> = LazyLock::new(Source::read);

impl Source {
    /// Parses every file of the library, and leaves out the test modules.
    fn read() -> Self {
        let mut source = Self(BTreeMap::new());
        for entry in walkdir::WalkDir::new(Path::new(ROOT).join("src")) {
            let path = entry.unwrap().into_path();
            let name = path.strip_prefix(ROOT).unwrap().to_str().unwrap().replace('\\', "/");
            let Some(stem) = name.strip_suffix(".rs").filter(|stem| *stem != "src/main") else { continue };
            let mut module: Segments = stem.split('/').skip(1).map(String::from).collect();
            module.pop_if(|last| last == "mod" || stem == "src/lib");
            let mut file = File { name, ..File::default() };
            file.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
            source.0.insert(module, file);
        }
        let mut test_modules = Vec::new();
        for (module, file) in &source.0 {
            test_modules.extend(file.test_modules.iter().map(|name| child(module, name)));
        }
        source.0.retain(|module, _| !test_modules.iter().any(|tests| module.starts_with(tests)));
        source
    }

    /// Resolves a `path` that is written in `module`, following any imports. Returns `None` if the path refers to
    /// another crate or to a local name.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Target> {
        let mut here = module.to_vec();
        for (place, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => here.clear(),
                "super" => drop(here.pop()),
                "self" => {}
                _ => match self.look_up(&here, name) {
                    Some(Target::Module(inner)) => here = inner,
                    Some(item) => return Some(item),
                    None if place == 0 => return None,
                    None => return Some(self.look_up_in_globs(&here, name).unwrap_or(Target::ItemIn(here))),
                },
            }
        }
        Some(Target::Module(here))
    }

    /// Resolves `name` in `module`, if the name is a child module or an import.
    fn look_up(&self, module: &[String], name: &str) -> Option<Target> {
        if self.0.contains_key(&child(module, name)) {
            return Some(Target::Module(child(module, name)));
        }
        // Skip an import that starts with the name itself, such as `use some_macro;`, which would recurse for ever.
        let imports = &self.0[module].imports;
        let import =
            imports.iter().find(|import| import.name == name && import.path[0] != name && name != "*")?;
        self.resolve(module, &import.path)
    }

    /// Resolves a `name` that `module` re-exports with `pub use other::*`.
    fn look_up_in_globs(&self, module: &[String], name: &str) -> Option<Target> {
        for glob in self.0[module].imports.iter().filter(|import| import.is_reexport && import.name == "*") {
            if let Some(Target::Module(other)) = self.resolve(module, &glob.path[..glob.path.len() - 1])
                && self.0[&other].shared.contains(name)
            {
                return self.resolve(&other, &["self".into(), name.into()]);
            }
        }
        None
    }

    /// Returns the other modules whose items `module` uses. A re-export alone does not count as a use.
    fn used_by(&self, module: &Segments) -> BTreeSet<Segments> {
        let file = &self.0[module];
        let imports = file.imports.iter().filter(|import| !import.is_reexport).map(|import| &import.path);
        let mut used = BTreeSet::new();
        for path in imports.chain(&file.paths) {
            if let Some(Target::ItemIn(other)) = self.resolve(module, path) {
                used.insert(other);
            }
        }
        used.remove(module);
        used
    }
}

fn child(module: &[String], name: &str) -> Segments {
    [module, &[name.into()]].concat()
}

#[track_caller]
fn assert_none(offences: BTreeSet<String>) {
    assert!(offences.is_empty(), "\n{}\n", Vec::from_iter(offences).join("\n"));
}

#[test]
fn a_module_uses_only_those_below_it() {
    let source = &*SOURCE;
    let depth = |layer: &str| LAYERS.iter().position(|known| *known == layer);
    let mut offences = BTreeSet::new();
    for (module, file) in &source.0 {
        let Some(layer) = module.first() else { continue };
        if depth(layer).is_none() {
            offences.insert(format!("{layer} has no place among the layers"));
        }
        let imports = file.imports.iter().map(|import| &import.path);
        for path in imports.chain(&file.paths) {
            let Some(Target::Module(home) | Target::ItemIn(home)) = source.resolve(module, path) else {
                continue;
            };
            // A path may also pass through a higher module that re-exports a lower one's item.
            let written = path.iter().find(|name| !["crate", "super"].contains(&name.as_str()));
            let through = written.filter(|_| path[0] == "crate");
            for other in home.first().into_iter().chain(through) {
                if depth(other).is_some() && depth(other) < depth(layer) {
                    offences.insert(format!(
                        "{} uses {} from {other}, which is above it",
                        file.name,
                        path.join("::")
                    ));
                }
            }
        }
    }
    assert_none(offences);
}

#[test]
fn no_files_import_each_other_in_a_loop() {
    let source = &*SOURCE;
    let uses: BTreeMap<_, _> = source.0.keys().map(|module| (module, source.used_by(module))).collect();
    assert!(uses.values().any(|used| !used.is_empty()), "no imports were found");
    let mut offences = BTreeSet::new();
    for start in source.0.keys() {
        // Breadth first, so that each file's shortest loop is the one that is shown.
        let mut routes = std::collections::VecDeque::from([vec![start]]);
        let mut seen = BTreeSet::new();
        while let Some(route) = routes.pop_front() {
            let used = &uses[route[route.len() - 1]];
            if used.contains(start) {
                let mut names: Vec<&str> =
                    route.iter().map(|module| source.0[*module].name.as_str()).collect();
                // Start at the lowest name, so that a loop is reported once, whichever file it was found from.
                let first = (0..names.len()).min_by_key(|&place| names[place]).unwrap();
                names.rotate_left(first);
                offences.insert(format!("{} -> {}", names.join(" -> "), names[0]));
                break;
            }
            for next in used.iter().filter(|next| seen.insert(*next)) {
                routes.push_back([&route[..], &[next]].concat());
            }
        }
    }
    assert_none(offences);
}

#[test]
fn a_game_is_named_only_in_its_folder_and_in_the_list_of_games() {
    let entries = Path::new(ROOT).join("src/game").read_dir().unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().join("parts.rs").is_file());
    let games: Vec<String> = folders.map(|folder| folder.file_name().into_string().unwrap()).collect();
    assert!(!games.is_empty(), "no games were found");
    let mut offences = BTreeSet::new();
    for file in SOURCE.0.values().filter(|file| !MAY_NAME_GAMES.contains(&file.name.as_str())) {
        // A lone identifier is a variable or a method, which may well be called `words`.
        let long_paths = file.paths.iter().filter(|path| path.len() > 1);
        let named: BTreeSet<&String> =
            file.imports.iter().map(|import| &import.path).chain(long_paths).flatten().collect();
        for game in &games {
            if named.contains(game) && !file.name.starts_with(&format!("src/game/{game}/")) {
                offences.insert(format!("{} names {game}", file.name));
            }
        }
    }
    assert_none(offences);
}

#[test]
fn every_shared_type_has_a_doc_comment() {
    let mut offences = BTreeSet::new();
    for file in SOURCE.0.values() {
        offences
            .extend(file.undocumented.iter().map(|name| format!("{}: {name} has no doc comment", file.name)));
    }
    assert_none(offences);
}

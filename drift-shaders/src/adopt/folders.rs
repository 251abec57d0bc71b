//! Finds the packages and include folders under which a tree's imports lead to its files.

use super::draft::Draft;
use crate::input::Project;
use drift_compose::front::{Branches, Module};
use drift_compose::syntax::words::is_word;
use std::collections::{BTreeMap, BTreeSet};

/// Folders that hold a package's modules without giving it its name.
const INNER_FOLDERS: &[&str] = &["assets", "shader", "shaders", "src", "wesl", "wgsl"];

/// What would make an import lead to a file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cure {
    /// A package of this name, in this folder.
    Package(String, String),
    Include(String),
}

/// The tree's modules, by path.
pub(super) fn modules(project: &Project) -> Vec<&Module> {
    let mut modules =
        Vec::from_iter(project.modules().iter().filter(|m| project.owns(m.place.file)));
    modules.sort_by_key(|module| &module.place.manifest_path);
    modules
}

/// Adds to `draft` what the imports of `project` that lead nowhere ask for.
pub(super) fn find_roots(project: &Project, draft: &mut Draft) {
    let all = modules(project);
    let mut by_stem = BTreeMap::<&str, Vec<&str>>::new();
    for path in all.iter().map(|module| stem(&module.place.manifest_path)) {
        by_stem.entry(path.rsplit('/').next().unwrap_or(path)).or_default().push(path);
    }
    let mut votes = BTreeMap::<Cure, usize>::new();
    for module in &all {
        // Where a condition hides an import, the name that it binds is not meant to lead anywhere.
        let imports = Branches::new(&module.document).imports;
        let starts_at_import = |path: &str| {
            let is_its_start = |name: &str| path.split("::").next() == Some(name);
            imports.iter().all(|import| import.path != path)
                && imports
                    .iter()
                    .any(|import| is_its_start(&import.name) && import.path != import.name)
        };
        for path in module.written_paths().into_iter().filter(|path| !starts_at_import(path)) {
            if project.modules().along(module, &path).all(<[_]>::is_empty) {
                cure(module, &path, &by_stem)
                    .into_iter()
                    .for_each(|cure| *votes.entry(cure).or_default() += 1);
            }
        }
    }
    let mut cures = Vec::from_iter(votes);
    // A folder takes the name that other packages call it by, if any does.
    cures.sort_by_key(|(cure, votes)| {
        (matches!(cure, Cure::Package(name, _) if name.is_empty()), !votes)
    });
    for (cure, _) in cures {
        match cure {
            Cure::Include(folder) if folder.is_empty() => {}
            Cure::Include(folder) => draft.include.push(folder),
            Cure::Package(name, folder) if !name.is_empty() => {
                draft.packages.entry(name).or_insert(if folder.is_empty() {
                    ".".into()
                } else {
                    folder
                });
            }
            Cure::Package(_, folder) if draft.packages.values().any(|known| *known == folder) => {}
            Cure::Package(_, folder) => {
                let name = package_name(&folder);
                let mut names =
                    [name.clone()].into_iter().chain((2..).map(|n| format!("{name}_{n}")));
                let free = names.find(|name| !draft.packages.contains_key(name));
                draft.packages.extend(free.map(|name| (name, folder)));
            }
        }
    }
    draft.include.sort();
}

fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// The name that a package in `folder` most likely has.
fn package_name(folder: &str) -> String {
    let own = folder.rsplit('/').find(|name| !INNER_FOLDERS.contains(name));
    let own = own.or(folder.rsplit('/').next()).unwrap_or_default();
    let name = own.replace(|c| !unicode_ident::is_xid_continue(c), "_");
    if is_word(&name) && !["package", "super"].contains(&&*name) {
        name
    } else {
        format!("p_{name}")
    }
}

/// What would make `path` lead from `from` to a file. A package that only its own files name is
/// given no name here.
fn cure(from: &Module, path: &str, by_stem: &BTreeMap<&str, Vec<&str>>) -> Option<Cure> {
    let own = &from.place.manifest_path;
    // The folders under which some start of `segments` is a file, the longest start first, and then
    // the folder that is nearest to the importer.
    let folders = |segments: &[&str]| {
        let starts =
            (1..=segments.len()).rev().map(|len| (segments[..len].join("/"), segments[len - 1]));
        let found = starts.flat_map(|(tail, last)| {
            let files = by_stem.get(last).into_iter().flatten();
            let folders = files.filter_map(|file| file.strip_suffix(&tail));
            let mut folders = Vec::from_iter(folders.filter(|f| f.is_empty() || f.ends_with('/')));
            folders
                .sort_by_key(|f| !f.bytes().zip(own.bytes()).take_while(|(a, b)| a == b).count());
            folders
        });
        Vec::from_iter(found.map(|folder| folder.trim_end_matches('/').to_owned()))
    };
    if let Some(file) = path.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>']).next())
    {
        let segments = Vec::from_iter(stem(file.rsplit("://").next()?).split('/'));
        let tail = format!("/{}", segments.join("/"));
        let found = by_stem.get(segments.last()?)?.iter().find_map(|file| file.strip_suffix(&tail));
        return found.map(|folder| Cure::Include(folder.into()));
    }
    let segments = Vec::from_iter(path.split("::"));
    let (&head, rest) = segments.split_first()?;
    let in_package = || {
        folders(rest)
            .into_iter()
            .chain(folders(&["package"]).into_iter().filter(|_| rest.len() == 1))
    };
    match head {
        "constants" | "super" if from.is_wesl() => None,
        "package" if from.is_wesl() => {
            let folder = in_package().find(|folder| own.starts_with(&format!("{folder}/")))?;
            Some(Cure::Package(String::new(), folder))
        }
        _ => {
            let is_named = |folder: &String| {
                // Cargo unpacks a crate in a folder that has its version too.
                let name = package_name(folder);
                let after = name.strip_prefix(head);
                after.is_some_and(|rest| rest.chars().all(|c| c == '_' || c.is_ascii_digit()))
            };
            let named = in_package().filter(|_| from.is_wesl()).find(is_named);
            let named = named.map(|folder| Cure::Package(head.into(), folder));
            let included = || folders(&segments).into_iter().next().map(Cure::Include);
            // A path of two segments after the package's name is too long to match by chance.
            let renamed = || {
                let folder = folders(rest)
                    .into_iter()
                    .next()
                    .filter(|_| from.is_wesl() && rest.len() > 1)?;
                Some(Cure::Package(head.into(), folder))
            };
            named.or_else(included).or_else(renamed)
        }
    }
}

/// Leaves out all but one of the files that an import could mean: all but the one that declares most.
pub(super) fn settle_clashes(project: &Project, draft: &mut Draft) {
    let mut clashes = BTreeSet::new();
    for module in modules(project) {
        for path in module.written_paths() {
            clashes.extend(
                project
                    .modules()
                    .along(module, &path)
                    .filter(|files| files.len() > 1)
                    .map(<[_]>::to_vec),
            );
        }
    }
    for files in clashes {
        let mut rivals = Vec::from_iter(files.iter().map(|&file| project.modules().get(file)));
        rivals.retain(|module| !draft.exclude.contains_key(module.place.manifest_path.as_str()));
        rivals.sort_by_key(|m| {
            (!m.declared().len(), m.place.manifest_path.len(), &m.place.manifest_path)
        });
        for loser in rivals.iter().skip(1) {
            let why = format!(
                "{} is the same module, and declares no less",
                rivals[0].place.manifest_path
            );
            draft.exclude.insert(loser.place.manifest_path.to_string(), why);
        }
    }
}

/// Whether most imports of a whole module are followed by uses of its names with no path.
pub(super) fn imports_include(project: &Project) -> bool {
    let mut balance = 0;
    for module in modules(project).into_iter().filter(|module| !module.is_wesl()) {
        let branches = Branches::new(&module.document);
        let tokens = Vec::from_iter(branches.runs.iter().flat_map(|(run, _)| *run));
        let is_bound =
            |name: &str| module.declares(name) || branches.imports.iter().any(|i| i.name == name);
        for import in branches.imports.iter().filter(|import| !import.name.is_empty()) {
            let &[file] = project.modules().meant_by(module, &import.path) else { continue };
            let is_bare = |pair: &[&drift_compose::syntax::Token]| {
                !pair[0].is("::")
                    && !pair[0].is(".")
                    && project.modules().get(file).declares(pair[1].str())
                    && !is_bound(pair[1].str())
            };
            if tokens.windows(2).any(|pair| pair[0].text == import.name && pair[1].is("::")) {
                balance -= 1;
            } else if tokens.windows(2).any(is_bare) {
                balance += 1;
            }
        }
    }
    balance > 0
}

//! Stores the modules that on-demand shaders are composed from.

use crate::input::Project;
use crate::input::manifest::real_path;
use crate::variants::Job;
use drift_compose::base::{FileId, Name};
use drift_compose::front::{Module, Symbol, Value};
use drift_compose::syntax::lex;
use drift_types::order;
use drift_types::table::{Constant, Sources, StoredModule, StoredRoot};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

/// The files that a table holds, ascending.
#[derive(Default)]
pub(super) struct StoredFiles(Vec<FileId>);

fn closure(project: &Project, job: &Job<'_>) -> BTreeSet<FileId> {
    let roots = job.composers.iter().map(|composer| composer.root().file);
    let replacements = job.plan.replacements.iter().map(|&(file, _)| file);
    project
        .modules()
        .closure_under(&job.plan.switches, roots.chain(replacements).chain(job.plan.generated))
}

impl StoredFiles {
    pub fn new(project: &Project, jobs: &[Job<'_>]) -> Self {
        let demanded = jobs.iter().filter(|job| job.plan.is_on_demand());
        let mut files = BTreeSet::from_iter(demanded.flat_map(|job| closure(project, job)));
        if !files.is_empty() {
            files.extend(project.modules().bearing_on(&files));
        }
        Self(files.into_iter().collect())
    }

    pub fn index(&self, file: FileId) -> u32 {
        self.0.partition_point(|&other| other < file) as u32
    }

    pub fn roots(&self, job: &Job<'_>) -> Vec<StoredRoot> {
        let roots = job.composers.iter().map(|composer| {
            let kept = composer.root().kept_overrides.iter();
            let kept = kept.map(|(name, at)| (name.to_string(), self.index(at.file)));
            StoredRoot {
                module: self.index(composer.root().file),
                kept_overrides: kept.collect(),
                replacements: job
                    .plan
                    .replacements
                    .iter()
                    .map(|&(file, _)| self.index(file))
                    .collect(),
            }
        });
        roots.collect()
    }

    pub fn sources(&self, project: &Project) -> Sources {
        let modules = self.0.iter().map(|&file| stored(project, project.modules().get(file)));
        let packages = project.packages().filter(|_| !self.0.is_empty());
        let packages = packages.map(|(name, id)| (name.to_string(), id.0));
        Sources { modules: modules.collect(), packages: packages.collect() }
    }
}

/// The names with one value that a job's modules mention.
pub(super) fn constants(project: &Project, job: &Job<'_>) -> Vec<(String, Constant)> {
    let files = closure(project, job).into_iter();
    let names = order::distinct(files.flat_map(|f| &project.modules().get(f).document.mentions));
    let constant = |name| match job.plan.switches.symbols.get(name)? {
        Symbol::Constant(Value::Bool(flag)) => Some(Constant::Bool(*flag)),
        Symbol::Constant(Value::Number(text)) => Some(Constant::Number(text.to_string())),
        Symbol::Constant(Value::Named { words, index, meaning }) => {
            let (words, index) = (words.iter().map(ToString::to_string).collect(), *index as u32);
            Some(match meaning {
                Some(wgsl) => Constant::Meant(words, index, wgsl.to_string()),
                None => Constant::Named(words, index),
            })
        }
        Symbol::Constant(Value::Off) => Some(Constant::Off),
        Symbol::Feature(..) | Symbol::HasValue { .. } => None,
    };
    names.into_iter().filter_map(|name| Some((name.to_string(), constant(name)?))).collect()
}

fn stored(project: &Project, Module { place, .. }: &Module) -> StoredModule {
    let source = project.sources.get(place.file);
    let strings = |names: &[Name]| names.iter().map(ToString::to_string).collect();
    StoredModule {
        text: stripped(place.file, &source.text),
        unreadable: source.unreadable.clone(),
        shown_path: stored_path(project, place.file),
        manifest_path: place.manifest_path.to_string(),
        include_paths: strings(&place.include_paths),
        package: place.package.0,
        package_name: place.package_name.as_ref().map(ToString::to_string),
        package_paths: strings(&place.package_paths),
        stated_name: place.stated_name.as_ref().map(ToString::to_string),
        undeclared_is_off: place.undeclared_is_off,
        imports_include: place.imports_include,
        is_generated: project.generated.contains(&place.file),
    }
}

/// The path of a module as a table has it. It holds nothing of this machine, nor of how the
/// manifest's folder was spelt. A module that drift wrote has a name such as `<records>`.
pub(super) fn stored_path(project: &Project, file: FileId) -> String {
    let (source, place) = (project.sources.get(file), &project.modules().get(file).place);
    if project.generated.contains(&file) {
        return source.display_path();
    }
    portable_path(project, &source.path).unwrap_or_else(|| {
        let in_package = place.package_name.as_ref().zip(place.package_paths.first());
        in_package.map_or(place.manifest_path.to_string(), |(name, path)| format!("{name}/{path}"))
    })
}

/// A file's path from the manifest, or from the name of a library that cargo keeps elsewhere.
fn portable_path(project: &Project, path: &Path) -> Option<String> {
    let plain =
        |path: &Path| PathBuf::from_iter(path.components().filter(|c| *c != Component::CurDir));
    let relative = project.manifest.trees.iter().find_map(|tree| {
        let under = |dir: &Path| {
            let inside = plain(path).strip_prefix(plain(dir)).ok()?.to_owned();
            inside.is_relative().then_some(inside)
        };
        // Cargo gives the real path of a library, which may be in this folder.
        let inside = under(&tree.dir).or_else(|| under(&real_path(&tree.dir.join(".")).ok()?))?;
        Some(tree.names.first().map(PathBuf::from).unwrap_or_default().join(inside))
    })?;
    Some(Vec::from_iter(relative.iter().map(|part| part.to_string_lossy())).join("/"))
}

/// `text` with no comments or indentation, and with each token on the line that it was on.
fn stripped(file: FileId, text: &str) -> String {
    let (tokens, None) = lex(file, text, 0..text.len()) else { return text.into() };
    let (mut kept, mut done) = (String::with_capacity(text.len() / 2), 0);
    for token in tokens {
        let gap = &text[done..token.span.start as usize];
        match gap.matches('\n').count() {
            // WGSL has other line breaks, which end a directive and which no editor counts.
            0 if token.starts_line => kept.extend((done > 0).then_some('\u{c}')),
            0 if gap.contains('/') => kept.push(' '),
            0 => kept.push_str(gap),
            lines => kept.extend(std::iter::repeat_n('\n', lines)),
        }
        kept.push_str(token.str());
        done = token.span.end as usize;
    }
    kept
}

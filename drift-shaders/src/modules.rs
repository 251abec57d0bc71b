//! The modules of a build, parsed as far as they are the same for every variant, and found by name.

use crate::diagnostic::{Fault, FileId, Span, closest};
use crate::discover::Found;
use crate::manifest::Manifest;
use crate::sources::Sources;
use crate::syntax::{Document, Kind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;
use ustr::{Ustr, UstrMap, UstrSet};

pub(crate) struct Module {
    /// What `#define_import_path` says, else what its path does.
    pub name: Ustr,
    /// Its path from its manifest, which tells it from another module of the same name.
    pub manifest_path: String,
    pub document: Document,
    pub undeclared_is_off: bool,
    /// The names that follow `override` in any form of it.
    pub overrides: UstrSet,
    /// Whether any form of it has an `override fn`.
    pub has_replacements: bool,
    /// Its place among the modules of a text.
    pub rank: u32,
    /// The words in it that hold `__`, as the names that drift makes do.
    pub doubled_words: UstrSet,
    declared: OnceLock<UstrSet>,
}

impl Module {
    fn new(found: &Found, undeclared_is_off: bool, sources: &Sources) -> Self {
        let source = sources.get(found.file);
        let mut document = Document::parse(found.file, &source.text);
        if let Some(fault) = source.fault() {
            let import_path = document.import_path;
            document = Document::default();
            document.import_path = import_path;
            document.faults.push(fault);
        }
        let stated = found.records_module.as_deref().map(Ustr::from);
        let name = stated.or(document.import_path.map(|(name, _)| name)).unwrap_or_else(|| {
            name_of_path(found.module_paths.first().unwrap_or(&found.manifest_path))
        });

        let (mut overrides, mut doubled_words) = (UstrSet::default(), UstrSet::default());
        for run in document.code() {
            let named = run.windows(2).filter(|pair| pair[0].is("override"));
            overrides.extend(named.map(|pair| pair[1].text));
            doubled_words.extend(run.iter().filter(|t| t.str().contains("__")).map(|t| t.text));
        }
        Self {
            name,
            manifest_path: found.manifest_path.clone(),
            document,
            undeclared_is_off,
            rank: 0,
            has_replacements: overrides.remove(&Ustr::from("fn")),
            overrides,
            doubled_words,
            declared: OnceLock::new(),
        }
    }

    /// The names that seem to be declared at the top level of some form of it. This is a guess
    /// from the tokens, good enough for a suggestion.
    pub fn declared(&self) -> &UstrSet {
        self.declared.get_or_init(|| {
            let mut names = UstrSet::default();
            let (mut depth, mut awaited, mut in_list) = (0usize, false, false);
            for token in self.document.code().flatten() {
                match token.str() {
                    "{" => depth += 1,
                    "}" => depth = depth.saturating_sub(1),
                    "fn" | "struct" | "alias" => (awaited, depth) = (true, 0),
                    "const" | "var" | "override" => awaited = depth == 0,
                    "<" | ">" => in_list = awaited && token.is("<"),
                    _ if awaited && !in_list && token.kind == Kind::Word => {
                        names.insert(token.text);
                        awaited = false;
                    }
                    _ => {}
                }
            }
            names
        })
    }
}

/// `fx/noise.wgsl` is `fx::noise`.
fn name_of_path(path: &str) -> Ustr {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem).replace('/', "::").into()
}

pub(crate) struct Modules {
    by_file: FxHashMap<FileId, Module>,
    /// By module name, and by quoted path.
    by_name: UstrMap<Vec<FileId>>,
}

impl Modules {
    pub fn parse(found: &[Found], manifest: &Manifest, sources: &Sources) -> Self {
        let parse =
            |f: &Found| Module::new(f, manifest.packages[f.package].undeclared_is_off, sources);
        let mut modules: Vec<_> = found.par_iter().map(parse).collect();
        let mut ranked: Vec<_> = modules.iter_mut().collect();
        ranked.sort_by(|a, b| (a.name, &a.manifest_path).cmp(&(b.name, &b.manifest_path)));
        (1..).zip(ranked).for_each(|(rank, module)| module.rank = rank);

        let mut by_name = UstrMap::<Vec<FileId>>::default();
        for (found, module) in found.iter().zip(&modules) {
            let paths = found.module_paths.iter();
            let is_named = found.records_module.is_some() || module.document.import_path.is_some();
            let mut names = match is_named {
                true => vec![module.name],
                false => paths.clone().map(|path| name_of_path(path)).collect(),
            };
            names.extend(
                paths.chain([&found.manifest_path]).map(|p| Ustr::from(&format!("\"{p}\""))),
            );
            names.sort();
            names.dedup();
            for name in names {
                by_name.entry(name).or_default().push(found.file);
            }
        }
        Self { by_file: found.iter().map(|found| found.file).zip(modules).collect(), by_name }
    }

    /// Adds a module that drift wrote. No import finds it.
    pub fn add_generated(&mut self, file: FileId, sources: &Sources) {
        let manifest_path = "drift.wgsl".into();
        let found =
            Found { file, package: 0, module_paths: vec![], manifest_path, records_module: None };
        self.by_file.insert(file, Module::new(&found, false, sources));
    }

    pub fn get(&self, file: FileId) -> &Module {
        &self.by_file[&file]
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Module)> {
        self.by_file.iter().map(|(file, module)| (*file, module))
    }

    /// The files that have this name. More than one is an error for whoever uses it.
    pub fn named(&self, name: Ustr) -> &[FileId] {
        self.by_name.get(&name).map_or(&[], Vec::as_slice)
    }

    /// The one module called `name`. `item` is what is wanted from it, and `at` is blamed.
    pub fn find(
        &self,
        name: Ustr,
        item: Option<Ustr>,
        at: Span,
        sources: &Sources,
    ) -> Result<FileId, Fault> {
        match self.named(name) {
            [file] => Ok(*file),
            [] => {
                let fault = Fault::at(at, format!("there is no module `{name}`"));
                let near = closest(&name, self.by_name.keys().map(Ustr::as_str));
                let near_with_item = near.as_deref().zip(item).filter(|&(near, item)| {
                    self.named(near.into()).iter().any(|&f| self.get(f).declared().contains(&item))
                });
                let path = near_with_item.map(|(near, item)| format!("{near}::{item}"));
                Err(match path.or_else(|| self.path_to(item?, &name)).or(near) {
                    Some(path) => fault.help(format!("did you mean `{path}`?")),
                    None => fault,
                })
            }
            files => {
                let paths =
                    files.iter().map(|&file| format!("`{}`", sources.get(file).display_path()));
                let paths = paths.collect::<Vec<_>>().join(" and ");
                Err(Fault::at(at, format!("more than one file is the module `{name}`: {paths}")))
            }
        }
    }

    /// The full path of `item` in a module that declares it, the one named most like `near`.
    pub fn path_to(&self, item: Ustr, near: &str) -> Option<String> {
        let declaring = self.iter().filter(|(file, module)| {
            self.named(module.name).contains(file) && module.declared().contains(&item)
        });
        let names = declaring.map(|(_, module)| module.name.as_str()).filter(|name| *name != near);
        let best = names.min_by_key(|name| (strsim::levenshtein(name, near), *name))?;
        Some(format!("{best}::{item}"))
    }
}

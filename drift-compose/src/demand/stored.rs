//! Composes texts from the modules that a table holds, in bounded memory.

use crate::base::{Fault, FileId, Name, NameMap, Span, lock};
use crate::front::{Choice, Module, ModuleFile, PackageId, Switches, Symbol, Value, Words};
use crate::link::{ComposedShader, Composer, Modules, Root, Session, Supplies};
use drift_types::table::{Constant, OnDemand, Shader, Sources, StoredModule};
use std::sync::{Arc, Mutex};

/// Composers and their session only grow, so all that they hold is dropped after this many keys.
/// One key in so many then costs what the first did.
const KEYS_BETWEEN_PURGES: usize = 64;

/// Composes the on-demand shaders of one table, on any number of threads.
pub struct TableComposer {
    pub(super) session: Arc<Session>,
    recent: Mutex<Recent>,
}

#[derive(Default)]
struct Recent {
    keys: usize,
    /// By the shader's name, one for each root.
    composers: NameMap<Arc<[Composer]>>,
}

impl TableComposer {
    /// Reads a table's modules.
    pub fn new(sources: &Sources) -> Self {
        let (mut written, mut generated) = (Vec::new(), Vec::new());
        for (file, stored) in (0..).map(FileId).zip(&sources.modules) {
            let list = if stored.is_generated { &mut generated } else { &mut written };
            list.push(module(file, stored));
        }
        let packages = sources.packages.iter().map(|(name, id)| (name.into(), PackageId(*id)));
        let session = Session::new(Modules::new(written, generated, packages.collect()));
        Self { session: Arc::new(session), recent: Mutex::default() }
    }

    /// The text of each root of `shader`, which is of the same table. A listed shader has none.
    pub fn texts(&self, shader: &Shader, choice: Choice) -> Vec<Arc<ComposedShader>> {
        let Some(demand) = &shader.on_demand else { return Vec::new() };
        let mut recent = lock(&self.recent);
        if recent.keys == KEYS_BETWEEN_PURGES {
            *recent = Recent::default();
            self.session.forget();
        }
        recent.keys += 1;
        let composers = recent.composers.entry(shader.name.as_str().into());
        let composers = composers.or_insert_with(|| self.composers(shader, demand)).clone();
        drop(recent);
        composers.iter().map(|composer| composer.compose(choice)).collect()
    }

    fn composers(&self, shader: &Shader, demand: &OnDemand) -> Arc<[Composer]> {
        let constants = demand.constants.iter();
        let constants =
            constants.map(|(name, stored)| (name.into(), Symbol::Constant(value(stored))));
        let features = shader.features.features.iter().enumerate();
        let features = features.flat_map(|(index, feature)| Symbol::of_feature(feature, index));
        let symbols = constants.chain(features).collect();
        let switches = Arc::new(Switches { set: shader.features.clone(), symbols });
        let roles = Supplies::of_roots(demand.roots.len() > 1);
        let composers = demand.roots.iter().zip(roles).map(|(root, supplies)| {
            let kept = root.kept_overrides.iter();
            let kept = kept.map(|(name, file)| (name.into(), Span::new(FileId(*file), 0..0)));
            let replacements = root.replacements.iter().map(|&file| FileId(file));
            Composer::new(Root {
                session: self.session.clone(),
                file: FileId(root.module),
                supplies,
                switches: switches.clone(),
                generated: Some(FileId(demand.generated)),
                replacements: replacements.map(|file| (file, Span::new(file, 0..0))).collect(),
                kept_overrides: kept.collect(),
            })
        });
        composers.collect()
    }
}

fn module(file: FileId, stored: &StoredModule) -> Module {
    let names = |paths: &[String]| paths.iter().map(Name::from).collect();
    let place = ModuleFile {
        file,
        shown_path: Name::from(&stored.shown_path),
        manifest_path: Name::from(&stored.manifest_path),
        include_paths: names(&stored.include_paths),
        package: PackageId(stored.package),
        package_name: stored.package_name.as_ref().map(Name::from),
        package_paths: names(&stored.package_paths),
        stated_name: stored.stated_name.as_ref().map(Name::from),
        undeclared_is_off: stored.undeclared_is_off,
        imports_include: stored.imports_include,
    };
    let unreadable = stored.unreadable.as_ref();
    let unreadable =
        unreadable.map(|cause| format!("cannot read `{}`: {cause}", stored.shown_path));
    Module::new(place, &stored.text, unreadable.map(Fault::new))
}

fn value(stored: &Constant) -> Value {
    let named = |words: &[String], index: u32, meaning| {
        let words = Arc::new(Words::from_iter(words.iter().map(Name::from)));
        Value::Named { words, index: index as usize, meaning }
    };
    match stored {
        Constant::Bool(flag) => Value::Bool(*flag),
        Constant::Number(text) => Value::Number(text.into()),
        Constant::Named(words, index) => named(words, *index, None),
        Constant::Meant(words, index, wgsl) => named(words, *index, Some(wgsl.into())),
        Constant::Off => Value::Off,
    }
}

//! Finds a function, and composes it under some features.

use super::harness::{Harness, IMMEDIATE};
use crate::base::Error;
use crate::driver::{Build, Session};
use crate::input::manifest::{FeatureSpec, Manifest, Placed, PlacedSwitches, RootSpec, ShaderSpec};
use crate::input::{Project, Watched};
use drift_compose::base::{Fault, FaultKind, FileId, Span};
use drift_compose::front::{Choice, DeclarationKind, Guarded};
use drift_compose::link::{ComposedShader, Composer, Root, Supplies, reach};
use drift_compose::reflect::reflect_text;
use drift_types::layout::Type;
use drift_types::table::Key;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The modules of a manifest, read once.
pub struct Catalogue {
    session: Session,
    project: Project,
    /// One for each of the manifest's shaders, and last one that has only the shared features.
    settings: Vec<Setting>,
}

/// The features and defines that a function is composed under.
struct Setting {
    switches: PlacedSwitches,
    /// The shader's `source`, then its `vertex`.
    roots: Vec<FileId>,
    /// The files that those may import.
    files: BTreeSet<FileId>,
}

/// A function, and what it is composed under.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Its module and its name, such as `fx::noise::grain`.
    pub path: String,
    /// Features, each list as a key is written.
    pub features: Vec<String>,
    /// The shader that it is called from.
    pub shader: Option<String>,
    /// Modules whose replacements apply.
    pub imports: Vec<String>,
}

/// `spec` with every shared feature, if a key has room for them, and with no rules.
fn widened(manifest: &Manifest, spec: &ShaderSpec) -> ShaderSpec {
    let narrow = ShaderSpec { rules: Vec::new(), dynamic_bits: None, ..spec.clone() };
    let is_new = |FeatureSpec { feature, .. }: &&FeatureSpec| {
        !spec.defines.contains_key(feature.name.as_str())
            && spec.all_features().all(|own| own.feature.name != feature.name)
    };
    let mut wide = narrow.clone();
    wide.features.extend(manifest.shared_features.values().filter(is_new).cloned());
    if PlacedSwitches::of_shader(manifest, &wide).is_ok() { wide } else { narrow }
}

impl Catalogue {
    /// Reads the manifest and the modules of `build`. It checks no shader.
    pub fn read(build: &Build) -> Result<Self, Error> {
        let session = build.session()?;
        let (project, settings) = session.run(|| {
            let mut inputs = build.read(&mut Watched::default())?;
            let manifest = &mut inputs.manifest;
            let span = Span::new(manifest.own().manifest, 0..0);
            let source = Placed { value: RootSpec::Module(String::new()), span };
            manifest.shaders.push(ShaderSpec::new(Placed { value: String::new(), span }, source));
            manifest.shaders =
                manifest.shaders.iter().map(|spec| widened(manifest, spec)).collect();
            let project = inputs.parse();
            let settings = project.manifest.shaders.iter().map(|spec| {
                let switches = PlacedSwitches::of_shader(&project.manifest, spec);
                let switches = switches.map_err(|faults| project.error(faults))?;
                let roots = Vec::from_iter(spec.roots().filter_map(|root| project.root(root).ok()));
                let files = project.modules().closure_under(&switches, roots.iter().copied());
                Ok(Setting { switches, roots, files })
            });
            let settings = settings.collect::<Result<_, Error>>()?;
            Ok::<_, Error>((project, settings))
        })?;
        Ok(Self { session, project, settings })
    }

    /// A shader that calls the function with `arguments`, and gives back `results`.
    pub fn harness(
        &self,
        request: &Request,
        arguments: &[Type],
        results: &[Type],
    ) -> Result<Harness, Error> {
        self.session
            .run(|| {
                let (text, setting, key) = self.compose(request)?;
                let set = &setting.switches.set;
                Harness::new(&text, (set, key), arguments, results).map_err(|fault| vec![fault])
            })
            .map_err(|faults| self.project.error(faults))
    }

    /// The names of the bound and immediate variables that the function reaches, if it is valid.
    pub fn bindings(&self, request: &Request) -> Result<Vec<String>, Error> {
        let names = self.session.run(|| {
            let (text, ..) = self.compose(request)?;
            let wgsl = text.wgsl(|_| true);
            reflect_text(&text, &wgsl, false).map_err(|fault| vec![fault])?;
            let bound = text.decls.iter().filter(|decl| {
                decl.kind() == DeclarationKind::Variable { is_bound: true }
                    || wgsl.contains(&format!("{IMMEDIATE} {}:", decl.name))
            });
            Ok(bound.map(|decl| decl.written_name().to_owned()).collect())
        });
        names.map_err(|faults: Vec<Fault>| self.project.error(faults))
    }

    fn compose(
        &self,
        request: &Request,
    ) -> Result<(Arc<ComposedShader>, &Setting, Key), Vec<Fault>> {
        let path = &request.path;
        let (module, name) = path.rsplit_once("::").ok_or_else(|| {
            vec![Fault::new(format!("`{path}` has no module: write it as `fx::noise::{path}`"))]
        })?;
        let file = self.module(module, Some(name))?;
        let imports = request.imports.iter().map(|module| self.module(module, None));
        let imports = imports.collect::<Result<Vec<_>, _>>()?;
        let (index, key) = self.choose(request, file).map_err(|fault| vec![fault])?;
        let (setting, generated) = (&self.settings[index], self.project.generated[index]);
        // The generated module imports nothing and defines nothing, so it is the empty root.
        let root = match setting.roots.first() {
            _ if setting.roots.contains(&file) => file,
            Some(&source) if request.shader.is_some() => source,
            _ => generated,
        };
        let named = &self.project.manifest.shaders[index].replacements;
        let replacements =
            named.iter().filter(|_| request.shader.is_some()).map(|Placed { value, span }| {
                self.project.modules().find(None, value, None, *span).map(|file| (file, *span))
            });
        let composer = Composer::new(Root {
            session: self.project.session.clone(),
            file: root,
            supplies: Supplies::Function,
            replacements: replacements.collect::<Result<_, _>>().map_err(|fault| vec![fault])?,
            switches: setting.switches.switches.clone(),
            generated: Some(generated),
            kept_overrides: Vec::new(),
        });
        let choice = Choice::variant(setting.switches.set.variant_key(key));
        let text = composer.compose_item(choice, (file, name), &imports);
        let faults = reach(&text.emitted.roots, true).into_iter().flat_map(|decl| &decl.faults);
        let faults =
            Vec::from_iter(text.faults.iter().chain(faults).cloned().map(
                |fault| match *fault.kind {
                    FaultKind::Undeclared(_) | FaultKind::NoValue(_)
                        if request.shader.is_none() =>
                    {
                        fault.note("`in_shader` brings the features and defines of a shader")
                    }
                    _ => fault,
                },
            ));
        let fault = match text.emitted.roots.first() {
            _ if !faults.is_empty() => return Err(faults),
            Some(decl) if decl.kind().is_callable() => return Ok((text, setting, key)),
            Some(decl) => Fault::at(decl.name_span(), format!("`{path}` is not a function")),
            None => {
                let found = self.project.modules().get(file);
                let fault = Fault::new(format!("the module `{module}` has no function `{name}`"));
                match found.guarded(name, &[Guarded::Item], None) {
                    labels if labels.is_empty() => fault.suggest(name, found.declared().keys()),
                    labels => Fault { labels, ..fault },
                }
            }
        };
        Err(vec![fault])
    }

    /// The module that directives or WESL call `path`, or a shader's file under no include folder.
    fn module(&self, path: &str, item: Option<&str>) -> Result<FileId, Vec<Fault>> {
        let (modules, nowhere) = (self.project.modules(), Span::new(FileId(0), 0..0));
        let path = path.strip_prefix("package::").unwrap_or(path);
        modules.find(None, path, item, nowhere).or_else(|fault| {
            let mut roots = self.settings.iter().flat_map(|setting| &setting.roots).copied();
            let root = roots.find(|&root| modules.get(root).name == path);
            root.filter(|_| modules.named(path).is_empty())
                .ok_or(vec![Fault { span: None, ..fault }])
        })
    }

    /// The index of the setting to compose `file` under, and the key. Unless a shader is named, it
    /// is the first that has the features, and one whose shader uses the file comes before others.
    fn choose(&self, request: &Request, file: FileId) -> Result<(usize, Key), Fault> {
        let shaders = &self.project.manifest.shaders[..self.settings.len() - 1];
        let mut candidates = Vec::from_iter(0..self.settings.len());
        candidates.sort_by_key(|&index| {
            let Setting { roots, files, .. } = &self.settings[index];
            (!roots.contains(&file), !files.contains(&file), index < shaders.len())
        });
        if let Some(name) = &request.shader {
            let names = || shaders.iter().map(|shader| shader.name.value.as_str());
            let unknown =
                || Fault::new(format!("there is no shader `{name}`")).suggest(name, names());
            candidates = vec![names().position(|known| known == name).ok_or_else(unknown)?];
        }
        let lists =
            request.features.iter().map(String::as_str).filter(|list| list.trim() != "default");
        let features = Vec::from_iter(lists).join(",");
        let parse = |index: usize| {
            self.settings[index].switches.set.parse(&features).map(|key| (index, key))
        };
        let found = candidates.iter().find_map(|&index| parse(index).ok());
        found
            .map_or_else(|| parse(candidates[0]), Ok)
            .map_err(|error| Fault::new(error.to_string()))
    }
}

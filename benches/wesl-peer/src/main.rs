//! What one would write without drift for a WESL tree: a loop over the variants that has the `wesl`
//! crate compose each, as Bevy does, and naga validate it.
//!
//! Its arguments are the tree, in which each folder is a package, and the path of the root module.
//! Each line of its input is a variant: its flags, and its constants as `NAME=VALUE`. It prints the
//! seconds that the loop took. After a last argument `--compose-only`, naga is left out.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;
use wesl::error::ResolveError;
use wesl::syntax::{ModulePath, PathOrigin};

/// The text of each module, by its path in the tree with no extension.
type Texts = HashMap<PathBuf, String>;

/// The modules of one variant.
struct Modules<'a> {
    texts: &'a Texts,
    constants: String,
}

impl wesl::Resolver for Modules<'_> {
    fn resolve_source(&self, module: &ModulePath) -> Result<Cow<'_, str>, ResolveError> {
        let package = match self.canonical_path(module).origin {
            PathOrigin::Package(name) if name == "constants" => return Ok((&self.constants).into()),
            PathOrigin::Package(name) => name,
            _ => String::new(),
        };
        let path = PathBuf::from_iter([&package].into_iter().chain(&module.components));
        let text = self.texts.get(&path).or_else(|| self.texts.get(&path.join("package")));
        text.map(Cow::from)
            .ok_or_else(|| ResolveError::ModuleNotFound(module.clone(), "no such file".into()))
    }

    /// The crate calls the dependency of a dependency `a/b`. Here a name means one package.
    fn canonical_path(&self, module: &ModulePath) -> ModulePath {
        let origin = match &module.origin {
            PathOrigin::Package(chain) => PathOrigin::Package(
                chain.rsplit_once('/').map_or(&chain[..], |(_, last)| last).into(),
            ),
            other => other.clone(),
        };
        ModulePath { origin, components: module.components.clone() }
    }
}

fn read_tree(tree: &Path) -> Texts {
    let (mut texts, mut open) = (Texts::new(), vec![tree.to_owned()]);
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|end| end == "wesl" || end == "wgsl") {
            let module = path.strip_prefix(tree).unwrap().with_extension("");
            texts.insert(module, std::fs::read_to_string(&path).unwrap());
        }
    }
    texts
}

fn main() {
    let mut arguments = Vec::from_iter(std::env::args());
    let validates = arguments.pop_if(|last| last == "--compose-only").is_none();
    let [_, tree, root] = &arguments[..] else {
        panic!("usage: drift-wesl-peer TREE ROOT_MODULE <VARIANTS");
    };
    let variants = std::io::read_to_string(std::io::stdin()).unwrap();
    let start = Instant::now();
    let (texts, root) = (read_tree(Path::new(tree)), root.parse().unwrap());
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    for variant in variants.lines() {
        let mut options = wesl::CompileOptions { visibility: false, ..Default::default() };
        let mut modules = Modules { texts: &texts, constants: String::new() };
        for def in variant.split_whitespace() {
            let (name, value) =
                def.split_once('=').map_or((def, None), |(name, v)| (name, Some(v)));
            options.features.set(name, true);
            modules.constants.extend(value.map(|value| format!("const {name} = {value};\n")));
        }
        let wgsl = wesl::compile(&root, &options, &modules).unwrap().to_string();
        if validates {
            validator.validate(&naga::front::wgsl::parse_str(&wgsl).unwrap()).unwrap();
        }
    }
    println!("{}", start.elapsed().as_secs_f64());
}

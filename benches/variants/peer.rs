//! What one would write without drift: a loop over the variants with one reused naga_oil
//! `Composer`, validating each and writing its WGSL.

use drift_types::table::{Key, Shader, Table, Values};
use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue,
    get_preprocessor_data,
};
use oil_naga::valid::{Capabilities, ValidationFlags, Validator};
use std::collections::HashMap;
use std::path::Path;

/// Builds the variants that `table` lists, and returns how many bytes of WGSL they have.
pub fn build(dir: &Path, manifest: &toml::Table, table: &Table) -> usize {
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let modules =
        crate::files(dir).into_iter().filter(|file| crate::is_module(file)).map(|file| read(&file));
    let modules: HashMap<_, _> =
        modules.filter_map(|text| Some((get_preprocessor_data(&text).0?, text))).collect();

    // The loop validates what it writes, so the composer need not do so too.
    let mut composer = Composer::non_validating().with_capabilities(Capabilities::all());
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let mut bytes = 0;
    for shader in &table.shaders {
        let spec = &manifest["shaders"][&shader.name];
        let source = read(&dir.join(spec["source"].as_str().unwrap()));
        add_imports(&mut composer, &source, &modules);
        for (key, _) in shader.variants.iter() {
            let shader_defs = variant_defs(manifest, shader, key);
            let root = NagaModuleDescriptor { source: &source, shader_defs, ..Default::default() };
            let module = composer.make_naga_module(root).unwrap();
            let info = validator.validate(&module).unwrap();
            let flags = oil_naga::back::wgsl::WriterFlags::empty();
            bytes += oil_naga::back::wgsl::write_string(&module, &info, flags).unwrap().len();
        }
    }
    bytes
}

/// The manifest's defines, and the defs that stand for the features of `key`.
pub fn variant_defs(
    manifest: &toml::Table,
    shader: &Shader,
    key: Key,
) -> HashMap<String, ShaderDefValue> {
    let spec = &manifest["shaders"][&shader.name];
    let mut shader_defs = defines(manifest.get("defines"));
    shader_defs.extend(defines(spec.get("defines")));
    for feature in &shader.features.features {
        let (name, index) = (&feature.name, feature.get(key));
        shader_defs.extend(match &feature.values {
            Values::Flag => (index == 1).then(|| (name.clone(), ShaderDefValue::Bool(true))),
            Values::Named(words) => {
                Some((format!("{name}_{}", words[index as usize]), ShaderDefValue::Bool(true)))
            }
            Values::Numbers(numbers) => {
                Some((name.clone(), ShaderDefValue::Int(numbers[index as usize] as i32)))
            }
        });
    }
    shader_defs
}

fn defines(table: Option<&toml::Value>) -> HashMap<String, ShaderDefValue> {
    let define = |(name, value): (&String, &toml::Value)| match *value {
        toml::Value::Boolean(false) => None,
        toml::Value::Boolean(true) => Some((name.clone(), ShaderDefValue::Bool(true))),
        toml::Value::Integer(number) => Some((name.clone(), ShaderDefValue::Int(number as i32))),
        _ => panic!("naga_oil has no define like `{name} = {value}`"),
    };
    table.and_then(toml::Value::as_table).into_iter().flatten().filter_map(define).collect()
}

/// naga_oil wants each module after all that it may import, even in a branch that is never taken.
fn add_imports(composer: &mut Composer, source: &str, modules: &HashMap<String, String>) {
    for import in get_preprocessor_data(source).1 {
        if !composer.contains_module(&import.import) {
            let source = modules.get(&import.import).map_or("", String::as_str);
            add_imports(composer, source, modules);
            let module = ComposableModuleDescriptor {
                source,
                as_name: Some(import.import),
                ..Default::default()
            };
            composer.add_composable_module(module).unwrap();
        }
    }
}

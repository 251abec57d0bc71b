//! A condition picks the same variants as a rule that it does after `#if`.

#![no_main]

use drift_fuzz::build;

const MANIFEST: &str = "defines = { ONE = 1, HALF = 0.5, YES = true }
[shaders.main]
source = 'main.wgsl'
features = { A = {}, N = { values = [0, 4, -2] }, M = { values = ['X', 'Y'] } }
";

libfuzzer_sys::fuzz_target!(|condition: &str| {
    // These would end the line, or the manifest's string.
    if condition.contains(|c: char| c.is_control() || "'\u{2028}\u{2029}".contains(c)) {
        return;
    }
    let module = format!(
        "@compute @workgroup_size(1) fn main() {{\n#if {condition}\nlet taken = 1;\n#endif\n}}"
    );
    let with = |manifest: &str| {
        build(&[("drift.toml", manifest.as_bytes()), ("main.wgsl", module.as_bytes())])
    };
    let ruled = with(&format!("{MANIFEST}rules = [{{ require = '{condition}', reason = 'r' }}]"));
    let (Ok(all), Ok(ruled)) = (with(MANIFEST), ruled) else { return };
    let shader = &all.shaders[0];
    let taken = shader
        .variants
        .iter()
        .filter(|(_, variant)| all.wgsl(shader, variant.text).contains("taken"));
    assert_eq!(Vec::from_iter(taken.map(|(key, _)| key)), ruled.shaders[0].variants.keys);
});

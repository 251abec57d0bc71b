//! Any two modules build or are refused. naga accepts each text that drift gives, and drift accepts
//! what naga does.

#![no_main]

use naga::valid::{Capabilities, ValidationFlags, Validator};

const MANIFEST: &[u8] = b"[shaders.main]
source = 'main.wgsl'
features = { A = {}, N = { values = [1, 2] }, D = { dynamic = true }, O = { mode = 'override' } }";

/// The entry points of a valid module, each with how many expressions it has.
fn naga_reads(wgsl: &str) -> Option<Vec<(String, usize)>> {
    let read = || {
        let module = naga::front::wgsl::parse_str(wgsl).ok()?;
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
        let entry_points = module.entry_points.into_iter();
        Some(entry_points.map(|entry| (entry.name, entry.function.expressions.len())).collect())
    };
    std::panic::catch_unwind(read).ok()?
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (main, lib) = text.split_once("\n--\n").unwrap_or((text, ""));
    let files =
        [("drift.toml", MANIFEST), ("main.wgsl", main.as_bytes()), ("lib.wgsl", lib.as_bytes())];
    let built = drift_fuzz::build(&files);
    let plain = naga_reads(main).filter(|entry_points| !entry_points.is_empty());
    match built {
        Ok(table) => {
            let shader = &table.shaders[0];
            for text in (0..shader.texts.len() as u32).map(|text| table.wgsl(shader, text)) {
                let ours = naga_reads(&text);
                assert!(ours.is_some() && (plain.is_none() || ours == plain), "{text}");
            }
        }
        // The refusals that `docs/limits.md` states, and invalid WGSL that naga lets through.
        Err(errors) => {
            let stated = [
                "the limit is",
                "drift cannot",
                "needs the length",
                "NUL bytes",
                "are both at",
                "no declaration follows",
            ];
            assert!(
                plain.is_none() || stated.iter().any(|words| errors.contains(words)),
                "{errors}"
            );
        }
    }
});

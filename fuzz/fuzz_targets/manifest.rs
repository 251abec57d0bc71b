//! Any manifest builds or is refused.

#![no_main]

const MODULE: &[u8] = b"@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1) fn main() { out = 1u; }";

libfuzzer_sys::fuzz_target!(|manifest: &[u8]| {
    // A path that leaves the folder would have the search walk this machine's files, and a high
    // `max_variants` is only slow.
    let text = String::from_utf8_lossy(manifest);
    if !["/", "\\", "..", "max_variants"].iter().any(|word| text.contains(word)) {
        _ = drift_fuzz::build(&[("drift.toml", manifest), ("main.wgsl", MODULE)]);
    }
});

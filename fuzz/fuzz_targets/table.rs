//! Any bytes are refused, or give a table that is safe to use.

#![no_main]

use drift_types::table::Table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A fuzzer cannot find a checksum, so the bytes also go in behind it.
    let Ok(table) = Table::from_bytes(bytes).or_else(|_| Table::from_plain(bytes)) else { return };
    assert_eq!(Table::from_bytes(&table.to_bytes()).as_ref(), Ok(&table));
    for shader in &table.shaders {
        for (key, program) in shader.variants.iter().chain(shader.stand_ins.iter()) {
            let features = &shader.features;
            _ = (features.parse(&features.describe(key)), features.dynamic_bits(key));
            _ = (shader.variant(key), shader.stand_in(key), table.wgsl(shader, program.text));
            _ = (table.bindings_of(shader, program), table.needs_of(shader, program, true));
            _ = table.layouts(shader, key, &|_| 1, &|_| true);
        }
    }
});

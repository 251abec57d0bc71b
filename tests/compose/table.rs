//! The bytes of a table.

use crate::programs::Program;
use drift_shaders::tool::with_threads;
use drift_types::table::{FORMAT_VERSION, Table};

#[test]
fn the_bytes_depend_on_neither_folder_nor_file_order_nor_threads() {
    for seed in 0..4 {
        let (first, second) = (
            Program::new(seed, Default::default()).in_modules(),
            Program::new(seed, Default::default()).in_modules(),
        );
        // The same module from another file, which the search now finds last.
        second.write(
            "zzz/moved.wgsl",
            format!("#define_import_path base\n{}", second.read("base.wgsl")),
        );
        std::fs::remove_file(second.path("base.wgsl")).unwrap();
        let expected = with_threads(first.build(), 1).compile().unwrap();
        for threads in [2, 7] {
            let output = with_threads(second.build(), threads).compile().unwrap();
            assert_eq!(
                (output.table_bytes(), output.rust()),
                (expected.table_bytes(), expected.rust())
            );
        }
    }
}

#[test]
fn each_declaration_is_stored_once() {
    let table = Program::new(5, Default::default()).in_modules().table();
    let distinct = std::collections::BTreeSet::from_iter(&table.declarations);
    assert_eq!(distinct.len(), table.declarations.len());
    assert_eq!(
        table.declarations.iter().filter(|text| text.contains("read_write> out")).count(),
        1
    );
}

#[test]
fn a_table_that_is_short_damaged_or_too_new_says_so() {
    let bytes = Program::new(0, Default::default()).in_modules().compile().table_bytes().to_vec();
    let refusal = |bytes: &[u8]| Table::from_bytes(bytes).unwrap_err().to_string();
    for at in 0..bytes.len() {
        assert!(refusal(&bytes[..at]).contains("cut short"));
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        assert!(refusal(&flipped).contains("damaged") || at < 16);
    }
    assert!(refusal(&[&bytes[..], &[0]].concat()).contains("damaged"));
    assert!(refusal(b"fn main() {}").contains("not a drift table"));
    let newer = [&bytes[..8], &(FORMAT_VERSION + 1).to_le_bytes(), &bytes[12..]].concat();
    assert!(refusal(&newer).contains("too new"));
}

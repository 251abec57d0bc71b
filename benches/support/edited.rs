//! Chooses the function that a benchmark edits.

use drift_types::table::Table;

/// The composed name of the longest function that every variant of the first shader has, so that an
/// edit changes every variant.
pub fn longest_common_function(table: &Table) -> &str {
    let shader = &table.shaders[0];
    let everywhere =
        shader.items.iter().filter(|item| !shader.columns[item.column as usize].contains(&0));
    let texts = everywhere.map(|item| table.declarations[item.forms[0] as usize].as_str());
    let functions =
        texts.filter_map(|text| Some((text.len(), text.strip_prefix("fn ")?.split('(').next()?)));
    functions.max().expect("some function is in every variant").1
}

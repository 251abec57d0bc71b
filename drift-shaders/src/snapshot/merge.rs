//! Lays the forms of one declaration over each other, so that a line they share is there once.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// A line, and the forms that have it.
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// Ascending.
    pub forms: Vec<usize>,
}

/// The lines that have a form's number are that form. Indentation follows from the tokens, so
/// lines that differ only in it are one.
pub(super) fn merge<'a>(forms: &[&'a str]) -> Vec<Line<'a>> {
    let mut merged = Vec::<Line<'_>>::new();
    for (form, text) in forms.iter().enumerate() {
        let lines: Vec<_> = text.lines().collect();
        let old: Vec<_> = merged.iter().map(|line| line.text.trim_start()).collect();
        let new: Vec<_> = lines.iter().map(|line| line.trim_start()).collect();
        let mut earlier = std::mem::take(&mut merged).into_iter();
        for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, old, new) = change.as_tag_tuple();
            merged.extend(earlier.by_ref().take(old.len()).map(|mut line| {
                line.forms.extend((tag == DiffTag::Equal).then_some(form));
                line
            }));
            if tag != DiffTag::Equal {
                merged.extend(lines[new].iter().map(|text| Line { text, forms: vec![form] }));
            }
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_form_can_be_read_back_and_shared_lines_are_there_once() {
        let forms = ["a\nb\nc\n}", "a\nc\nd\n}", "x\na\nb\nd\n}", "}\na"];
        let merged = super::merge(&forms);
        for (form, text) in forms.iter().enumerate() {
            let lines = merged.iter().filter(|line| line.forms.contains(&form));
            assert_eq!(Vec::from_iter(lines.map(|line| line.text)).join("\n"), *text);
        }
        assert_eq!(merged.iter().filter(|line| "bcd".contains(line.text)).count(), 3);
    }
}

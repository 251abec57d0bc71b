//! Puts naga's errors in the author's terms: their files, their names, and no handles of the IR.

use super::sheet::{Lowered, SUFFIX, Sheet};
use crate::diagnostic::Fault;
use naga::WithSpan;
use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;
use std::error::Error;

/// `text` without the suffixes that a sheet gives names.
pub(super) fn plain(text: &str) -> String {
    let mut pieces = text.split(SUFFIX);
    let first = pieces.next().into_iter();
    first
        .chain(pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit())))
        .collect()
}

pub(super) fn parse_fault(sheet: &Sheet<'_>, error: &ParseError) -> Fault {
    let mut fault = Fault::new(plain(error.message()));
    let labels =
        error.labels().filter_map(|(span, words)| Some((sheet.locate(span)?, plain(words))));
    fault.labels = labels.collect();
    fault.span = fault.labels.first().map(|(span, _)| *span).or(sheet.subject());
    fault.labels.retain(|(_, words)| !words.is_empty() && *words != fault.message);
    fault.notes = error.notes().map(|note| plain(note.trim_end())).collect();
    fault
}

pub(super) fn validation_fault(lowered: &Lowered<'_>, error: &WithSpan<ValidationError>) -> Fault {
    let Lowered { sheet, module, .. } = lowered;
    let (name, function) = match error.as_inner() {
        ValidationError::Function { name, handle, .. } => {
            (Some(name), Some(&module.functions[*handle]))
        }
        ValidationError::EntryPoint { name, .. } => {
            let entry_point = module.entry_points.iter().find(|entry| entry.name == *name);
            (Some(name), entry_point.map(|entry| &entry.function))
        }
        ValidationError::Type { name, .. }
        | ValidationError::Constant { name, .. }
        | ValidationError::Override { name, .. }
        | ValidationError::GlobalVariable { name, .. } => (Some(name), None),
        _ => (None, None),
    };
    let owner = sheet.node_named(name.map(String::as_str));
    let narrowest = error.spans().filter_map(|(span, _)| sheet.locate(*span)).last();

    // The outer errors say only what is invalid, which the place shows. The innermost says why.
    let chain =
        std::iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source());
    let mut causes: Vec<_> =
        chain.map(|cause| readable(&cause.to_string(), lowered, function)).collect();
    let mut fault = Fault::new(causes.pop().unwrap_or_default());
    causes.retain(|cause| !cause.ends_with("is invalid"));
    fault.notes = causes;
    fault.span = narrowest.or(owner.map(|node| node.parsed.name.span)).or(sheet.subject());
    if let Some(owner) = owner.map(|node| &node.parsed) {
        match fault.span {
            Some(span) if span == owner.span() => fault.span = Some(owner.name.span),
            Some(span) if !owner.span().contains(span) => {
                fault.labels.push((span, String::new()));
                fault.span = Some(owner.name.span);
            }
            _ => {}
        }
    }
    fault
}

/// Replaces each handle, such as `[12]`, with what it stands for, as far as the word before it
/// tells. Handles differ from sheet to sheet, so none may stay.
fn readable(message: &str, lowered: &Lowered<'_>, function: Option<&naga::Function>) -> String {
    let mut text = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once('[') {
        text.push_str(before);
        let handle =
            after.split_once(']').and_then(|(digits, rest)| Some((digits.parse().ok()?, rest)));
        let Some((index, after)) = handle else {
            text.push('[');
            rest = after;
            continue;
        };
        rest = after;
        let noun = text.trim_end().rsplit([' ', '(']).next().unwrap_or_default().to_lowercase();
        match meaning(&noun, index, lowered, function).filter(|_| !rest.starts_with(" '")) {
            Some(meaning) => text.push_str(&format!("`{meaning}`")),
            None => text.truncate(text.trim_end().len()),
        }
    }
    let mut text = plain(&(text + rest));
    if text.chars().nth(1).is_some_and(|second| second.is_lowercase() || second == ' ')
        && let Some(first) = text.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    text
}

fn meaning(
    noun: &str,
    index: usize,
    Lowered { sheet, module, .. }: &Lowered<'_>,
    function: Option<&naga::Function>,
) -> Option<String> {
    const LONGEST_QUOTED: usize = 60;
    match noun {
        "type" | "type:" | "handle" => {
            Some(module.to_ctx().type_to_string(module.types.iter().nth(index)?.0))
        }
        "function" => module.functions.iter().nth(index)?.1.name.clone(),
        "global" => module.global_variables.iter().nth(index)?.1.name.clone(),
        "expression" | "value" | "with" | "and" | "pointer" | "condition" | "image" | "sampler"
        | "coordinate" | "index" => {
            let expressions = &function?.expressions;
            let span = expressions.get_span(expressions.iter().nth(index)?.0);
            let written = plain(sheet.text.get(span.to_range()?)?);
            (written.len() <= LONGEST_QUOTED && !written.contains('\n')).then_some(written)
        }
        _ => None,
    }
}

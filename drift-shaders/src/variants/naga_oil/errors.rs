//! Puts naga_oil's errors in the author's terms.

use super::imports::Imports;
use drift_compose::base::{Fault, FaultKind, FileId, Span};
use naga_oil::compose::{Composer, ComposerError, ComposerErrorInner, ErrSource};
use std::error::Error;

/// naga_oil keeps the index of a module above this many bits of a span.
const OFFSET_BITS: u32 = 21;

/// The fault for an error that arose while naga_oil was given `current`.
pub(super) fn fault_of(
    error: &ComposerError,
    composer: &Composer,
    imports: &Imports<'_>,
    current: FileId,
) -> Fault {
    let file = match &error.source {
        ErrSource::Module { name, .. } => {
            imports.modules.get(name).copied().flatten().unwrap_or(current)
        }
        ErrSource::Constructing { .. } => current,
    };
    let (mut missing, written) = (None, imports.text(file));
    let message = message_of(&error.inner);
    let restate = |piece: &str| {
        let word = piece.trim_end_matches(|c| !unicode_ident::is_xid_continue(c));
        let (Some((module, file)), item) = imports.undecorate(word) else {
            return piece.to_owned();
        };
        missing = file.is_none().then_some(module).or(missing);
        format!("{module}::{item}{}", &piece[word.len()..])
    };
    let message: String =
        message.split_inclusive(|c| !unicode_ident::is_xid_continue(c)).map(restate).collect();

    // Only lines are right in the text that naga_oil has preprocessed.
    let seen = error.source.source(composer);
    let seen = if seen.is_empty() { written } else { &seen };
    let offset = offset_of(error);
    let line = seen.bytes().take(offset.unwrap_or(0)).filter(|&byte| byte == b'\n').count();
    let start: usize = written.split_inclusive('\n').take(line).map(str::len).sum();
    let text = written[start..].lines().next().unwrap_or_default();
    let span = Span::new(file, start + text.len() - text.trim_start().len()..start + text.len());
    let kind = if offset.is_some() { FaultKind::Invalid } else { FaultKind::External };
    let fault = Fault::at(span, kind(message)).note("naga_oil composes this shader");
    let modules = imports.project.modules();
    match missing.and_then(|module| modules.find(Some(modules.get(file)), module, None, span).err())
    {
        Some(cause) => Fault { help: cause.help, ..fault.note(cause.kind.to_string()) },
        None => fault,
    }
}

/// The outer errors of naga say only what is invalid. The innermost says why.
pub(super) fn innermost(error: &dyn Error) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

fn message_of(error: &ComposerErrorInner) -> String {
    match error {
        ComposerErrorInner::HeaderValidationError(error)
        | ComposerErrorInner::ShaderValidationError(error) => innermost(error.as_inner()),
        ComposerErrorInner::InvalidIdentifier { original, .. } => {
            format!(
                "naga_oil cannot import `{original}`, since naga's writer would rename or drop it"
            )
        }
        other => other.to_string(),
    }
}

/// Where an error is in the text that naga_oil had before it.
fn offset_of(error: &ComposerError) -> Option<usize> {
    use ComposerErrorInner::*;

    let in_text = |span: oil_naga::Span| {
        Some(
            (span.to_range()?.start & ((1 << OFFSET_BITS) - 1))
                .saturating_sub(error.source.offset()),
        )
    };
    match &error.inner {
        WgslParseError(error) => in_text(error.labels().next()?.0),
        HeaderValidationError(error) | ShaderValidationError(error) => {
            in_text(error.spans().last()?.0)
        }
        InvalidIdentifier { at, .. } => in_text(*at),
        ImportParseError(_, pos)
        | ImportNotFound(_, pos)
        | NotEnoughEndIfs(pos)
        | TooManyEndIfs(pos)
        | ElseWithoutCondition(pos)
        | DefineInModule(pos)
        | UnknownShaderDef { pos, .. }
        | UnknownShaderDefOperator { pos, .. }
        | InvalidShaderDefComparisonValue { pos, .. }
        | InvalidShaderDefDefinitionValue { pos, .. }
        | OverrideNotVirtual { pos, .. } => Some(*pos),
        _ => None,
    }
}

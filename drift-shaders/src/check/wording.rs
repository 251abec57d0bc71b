//! Puts naga's errors in the author's terms: their files, their names, and no handles of the IR.

use super::module::{CheckModule, Lowered, as_written};
use crate::base::unwind;
use drift_compose::base::{Fault, FaultKind, Span};
use drift_compose::front::Declaration;
use naga::WithSpan;
use naga::common::wgsl::TypeContext;
use naga::front::Typifier;
use naga::front::wgsl::ParseError;
use naga::proc::{ResolveContext, TypeResolution};
use naga::valid::{CallError, ExpressionError, FunctionError, ValidationError};
use std::error::Error;

pub(super) fn parse_fault(source: &CheckModule<'_>, error: &ParseError) -> Fault {
    let message = source.in_authors_words(error.message());
    let mut fault = Fault::new(FaultKind::Invalid(message.clone()));
    let labels = error
        .labels()
        .filter_map(|(span, words)| Some((source.locate(span)?, source.in_authors_words(words))));
    fault.labels = labels.collect();
    fault.span = fault.labels.first().map(|(span, _)| *span).or(source.subject());
    fault.labels.retain(|(_, words)| !words.is_empty() && *words != message);
    fault.notes = error.notes().map(|note| source.in_authors_words(note.trim_end())).collect();
    fault
}

pub(super) fn validation_fault(lowered: &Lowered<'_>, error: &WithSpan<ValidationError>) -> Fault {
    let Lowered { source, module, .. } = lowered;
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
    let owner = source.decl_named(name.map(String::as_str));
    let narrowest = error.spans().filter_map(|(span, _)| source.locate(*span)).last();

    // The outer errors say only what is invalid, which the place shows. The innermost says why.
    let chain =
        std::iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source());
    let mut causes: Vec<_> = chain.map(|cause| Scene { lowered, function }.words(cause)).collect();
    let mut fault = Fault::new(FaultKind::Invalid(causes.pop().unwrap_or_default()));
    causes.retain(|cause| !cause.ends_with("is invalid"));
    fault.notes = causes;
    fault.span = narrowest.or(owner.map(|decl| decl.name_span())).or(source.subject());
    if let Some(owner) = owner.map(|decl| &decl.declaration) {
        match fault.span {
            Some(span) if span == owner.span() => fault.span = Some(owner.name.span),
            Some(span) if !owner.span().contains(span) => {
                fault.labels.push((span, String::new()));
                fault.span = Some(owner.name.span);
            }
            Some(span) => fault.span = Some(with_logical_operator(owner, span)),
            None => {}
        }
    }
    fault
}

/// naga blames the right operand of `&&` or `||` alone, which may be on a line of its own. It is
/// the operator that asks for a `bool`, so the place starts there.
fn with_logical_operator(owner: &Declaration, span: Span) -> Span {
    let before = owner.token_at(span).and_then(|at| owner.tree.tokens.get(at.checked_sub(1)?));
    let operator = before.filter(|token| token.is("&&") || token.is("||"));
    operator.map_or(span, |operator| operator.span.to(span))
}

/// Where an error is: the module, and the function whose expressions its handles index.
struct Scene<'a> {
    lowered: &'a Lowered<'a>,
    function: Option<&'a naga::Function>,
}

impl Scene<'_> {
    /// One of the chain of errors, in words that hold no handle. Handles differ from one
    /// module to the next, and mean nothing to the author.
    fn words(&self, error: &(dyn Error + 'static)) -> String {
        let mut text = self.lowered.source.in_authors_words(
            &self.restate(error).unwrap_or_else(|| self.fill(&error.to_string())),
        );
        if text.chars().nth(1).is_some_and(|second| second.is_lowercase() || second == ' ')
            && let Some(first) = text.get_mut(..1)
        {
            first.make_ascii_lowercase();
        }
        text
    }

    /// The commonest mistakes are mismatched types, which naga does not spell in WGSL.
    fn restate(&self, error: &(dyn Error + 'static)) -> Option<String> {
        let types = self.lowered.module.to_ctx();
        let of = |handle| Some(types.type_resolution_to_string(&self.type_of(handle)?));
        if let Some(ExpressionError::InvalidBinaryOperandTypes { op, lhs_expr, rhs_expr, .. }) =
            error.downcast_ref()
        {
            let operator = naga::back::binary_operation_str(*op);
            return Some(format!(
                "`{operator}` cannot be applied to `{}` and `{}`",
                of(*lhs_expr)?,
                of(*rhs_expr)?
            ));
        }
        if let Some(CallError::ArgumentType { index, required, seen_expression }) =
            error.downcast_ref()
        {
            let (required, seen) = (types.type_to_string(*required), of(*seen_expression)?);
            return Some(format!(
                "expected `{required}` for argument {}, found `{seen}`",
                index + 1
            ));
        }
        match *error.downcast_ref()? {
            FunctionError::InvalidStoreTypes { pointer, value } => {
                let pointee = self.type_of(pointer)?.inner_with(types.types).pointer_base_type();
                let expected = types.type_resolution_to_string(&pointee?);
                Some(format!("expected `{expected}`, found `{}`", of(value)?))
            }
            FunctionError::InvalidReturnType { expression, expected_ty } => {
                let quote =
                    |ty: Option<String>| ty.map_or("nothing".into(), |ty| format!("`{ty}`"));
                let expected = quote(expected_ty.map(|ty| types.type_to_string(ty)));
                Some(format!(
                    "the function must return {expected}, and here returns {}",
                    quote(expression.and_then(of))
                ))
            }
            _ => None,
        }
    }

    fn type_of(&self, expression: naga::Handle<naga::Expression>) -> Option<TypeResolution> {
        let function = self.function?;
        let context = ResolveContext::with_locals(
            &self.lowered.module,
            &function.local_variables,
            &function.arguments,
        );
        let mut types = Typifier::new();
        unwind::guard(|| types.grow(expression, &function.expressions, &context)).ok()?.ok()?;
        Some(types[expression].clone())
    }

    /// Replaces each handle, such as `[12]`, with what it stands for.
    fn fill(&self, message: &str) -> String {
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
            match self.meaning(&text.to_lowercase(), index) {
                // Its name follows.
                _ if rest.starts_with(" '") => text.truncate(text.trim_end().len()),
                Some(meaning) => text.push_str(&format!("`{meaning}`")),
                None => text.push_str("this"),
            }
        }
        text + rest
    }

    /// A handle does not say which arena it indexes, but the words before it do.
    fn meaning(&self, before: &str, index: usize) -> Option<String> {
        const LONGEST_QUOTED: usize = 60;
        const BEFORE_A_TYPE: &[&str] = &[
            "type ",
            "type (",
            "handle ",
            "instead of ",
            "zero value of ",
            "the argument to ",
            "can't be ",
        ];
        const BEFORE_AN_EXPRESSION: &[&str] = &["base type ", "(exact) type ", "(bias) type "];

        let Lowered { source, module, .. } = self.lowered;
        let follows = |phrases: &[&str]| phrases.iter().any(|phrase| before.ends_with(phrase));
        let is_type = follows(BEFORE_A_TYPE) && !follows(BEFORE_AN_EXPRESSION);
        match self.function {
            _ if before == "argument " => Some(index.to_string()),
            _ if follows(&["call to "]) => module.functions.iter().nth(index)?.1.name.clone(),
            _ if follows(&["global variable "]) => {
                module.global_variables.iter().nth(index)?.1.name.clone()
            }
            _ if follows(&["constant expression ", "size expression ", "the constant "]) => None,
            Some(function) if !is_type => {
                let span = function.expressions.get_span(function.expressions.iter().nth(index)?.0);
                let written = as_written(source.text.get(span.to_range()?)?);
                (written.len() <= LONGEST_QUOTED && !written.contains('\n')).then_some(written)
            }
            _ => Some(module.to_ctx().type_to_string(module.types.iter().nth(index)?.0)),
        }
    }
}

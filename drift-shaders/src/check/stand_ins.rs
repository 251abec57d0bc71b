//! Refuses an expression whose value in a variant is not its value in the stand-in.
//!
//! In a variant a dynamic feature is a literal, so what is computed from it is a const expression,
//! in which a number with no suffix has 64 bits. In the stand-in that number is an `i32` or an `f32`.
//! So naga lowers each function both ways, and the two are evaluated and compared.

use super::module::CheckModule;
use super::shader::{PackedShader, ShaderChecks};
use drift_compose::base::{Fault, Span};
use drift_compose::link::{Directives, LinkedDecl};
use drift_types::order;
use indexmap::IndexMap;
use naga::proc::{ConstantEvaluator, ConstantEvaluatorError, ExpressionKindTracker, Layouter};
use naga::valid::Capabilities;
use naga::{BinaryOperator, Expression, Handle, Literal};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::sync::Arc;

/// Starts the name of a variable that stands for a dynamic feature. The literal follows.
const LIVE: &str = "drift_live_";

/// Only through these does a value join an operand without giving it a type.
const UNTYPING: &[&str] = &["<<", ">>", "[", "select", "ldexp", "extractBits", "insertBits"];

impl ShaderChecks<'_> {
    pub(super) fn check_stand_in_values(&mut self, packed: &PackedShader<'_>) {
        if packed.job.plan.stand_ins.is_empty() {
            return;
        }
        let mut suspects = IndexMap::<_, (_, _, Vec<usize>)>::new();
        for (composed, _) in &packed.programs {
            for text in &composed.texts {
                let directives = &text.emitted.directives;
                for decl in text.decls.iter().filter(|decl| decl.declaration.has_dynamic_values()) {
                    let entry = suspects.entry((
                        directives.digest,
                        decl.declaration.id,
                        decl.shallow_content,
                    ));
                    entry.or_insert((directives, decl, Vec::new())).2.push(composed.index);
                }
            }
        }
        let suspects = Vec::from_iter(suspects.into_values());
        let step = format!("comparing the stand-ins of {}", packed.shader.name);
        let faults = self
            .progress
            .map(&step, &suspects, |(directives, decl, _)| difference(directives, decl));
        for ((.., users), fault) in suspects.iter().zip(faults) {
            fault.inspect(|fault| {
                self.report.errors.add(fault, packed.index, users.iter().copied())
            });
        }
    }
}

/// The fault of the first expression of `function` that the stand-in computes otherwise.
fn difference(directives: &Directives, function: &Arc<LinkedDecl>) -> Option<Fault> {
    function.declaration.tree.tokens.iter().find(|token| UNTYPING.contains(&token.str()))?;
    let variant = values(CheckModule::alone(directives, function)?, function)?;
    let mut stand_in =
        CheckModule::alone_with(directives, function, &|literal| Some(format!("{LIVE}{literal}")))?;
    for literal in order::distinct(function.declaration.dynamic_values().map(|token| token.str())) {
        _ = writeln!(stand_in.text, "var<private> {LIVE}{literal} = {literal};");
    }
    let stand_in = values(stand_in, function)?;
    let differing = variant
        .iter()
        .filter(|(span, ours)| stand_in.get(span).is_some_and(|theirs| !agree(ours, theirs)));
    let span = differing.map(|(span, _)| span).min()?;
    let fault = Fault::at(*span, "this has another value in the stand-in than in the variant")
        .note("beside a dynamic feature, a number with no suffix has 64 bits in the variant and 32 in the stand-in");
    Some(fault.help("give the numbers beside the feature a type, as in `1u << #{N}`"))
}

/// The scalars of a value, or `None` for one that overflows.
type Scalars = Option<Vec<Literal>>;

fn agree(ours: &Scalars, theirs: &Scalars) -> bool {
    /// Floats are rounded at other steps, which no one can see.
    const TOLERANCE: f32 = 1e-5;
    let is_close = |pair| match pair {
        (&Literal::F32(a), &Literal::F32(b)) => {
            (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0)
        }
        (a, b) => a == b || std::mem::discriminant(a) != std::mem::discriminant(b),
    };
    ours.as_ref()
        .zip(theirs.as_ref())
        .is_some_and(|(ours, theirs)| ours.iter().zip(theirs).all(is_close))
}

/// The value of each expression of `function` that has one before the shader runs, by its place.
fn values(mut source: CheckModule<'_>, function: &LinkedDecl) -> Option<FxHashMap<Span, Scalars>> {
    // naga makes statements of short circuits, and drops the operand that decides one.
    source.text = source.text.replace(" && ", " &  ").replace(" || ", " |  ");
    let mut module = source.parse(Capabilities::all()).ok()?.module;
    let named = module
        .functions
        .iter()
        .map(|(_, f)| f)
        .chain(module.entry_points.iter().map(|e| &e.function));
    let is_ours =
        |f: &&naga::Function| CheckModule::number_of(f.name.as_deref()) == source.number(function);
    let expressions = named.into_iter().find(is_ours)?.expressions.clone();
    let tracker = ExpressionKindTracker::from_arena(&module.global_expressions);
    let mut folder =
        Folder { module: &mut module, tracker, layouter: Layouter::default(), known: Vec::new() };
    let fold_all = || {
        let mut values = FxHashMap::default();
        for (handle, expression) in expressions.iter() {
            let value = folder.fold(expression, &expressions);
            let scalars = match value {
                Folded::Value(value) => folder.scalars(value).map(Some),
                Folded::Overflow => Some(None),
                Folded::Unknown => None,
            };
            values.extend(source.locate(expressions.get_span(handle)).zip(scalars));
            folder.known.push(value);
        }
        values
    };
    source.guard(fold_all).ok()
}

#[derive(Clone, Copy)]
enum Folded {
    /// A handle into the module's global expressions.
    Value(Handle<Expression>),
    Overflow,
    Unknown,
}

/// Evaluates a function's expressions with naga's evaluator of constants.
struct Folder<'a> {
    module: &'a mut naga::Module,
    tracker: ExpressionKindTracker,
    layouter: Layouter,
    /// For each expression of the function so far.
    known: Vec<Folded>,
}

impl Folder<'_> {
    fn fold(&mut self, expression: &Expression, all: &naga::Arena<Expression>) -> Folded {
        if let Expression::Load { pointer } = *expression
            && let Expression::GlobalVariable(variable) = all[pointer]
        {
            let variable = &self.module.global_variables[variable];
            let is_live = variable.name.as_deref().is_some_and(|name| name.starts_with(LIVE));
            return variable.init.filter(|_| is_live).map_or(Folded::Unknown, Folded::Value);
        }
        let mut expression = expression.clone();
        let Some(operands) = operands(&mut expression) else { return Folded::Unknown };
        for operand in operands {
            match self.known[operand.index()] {
                Folded::Value(value) => *operand = value,
                other => return other,
            }
        }
        let expression = self.wrapping_shift(&expression).map_or(expression, Expression::Literal);
        let Self { module, tracker, layouter, .. } = self;
        let mut evaluator = ConstantEvaluator::for_wgsl_module(module, tracker, layouter, false);
        match evaluator.try_eval_and_append(expression, naga::Span::UNDEFINED) {
            Ok(value) => Folded::Value(value),
            Err(
                ConstantEvaluatorError::Overflow(_) | ConstantEvaluatorError::ShiftedMoreThan32Bits,
            ) => Folded::Overflow,
            Err(_) => Folded::Unknown,
        }
    }

    /// A shift wraps at run time, where a const expression would be an error.
    fn wrapping_shift(&self, expression: &Expression) -> Option<Literal> {
        let &Expression::Binary { op, left, right } = expression else { return None };
        match (op, &self.scalars(left)?[..], &self.scalars(right)?[..]) {
            (BinaryOperator::ShiftLeft, [Literal::I32(a)], [Literal::U32(b)]) => {
                Some(Literal::I32(a.wrapping_shl(*b)))
            }
            (BinaryOperator::ShiftRight, [Literal::I32(a)], [Literal::U32(b)]) => {
                Some(Literal::I32(a.wrapping_shr(*b)))
            }
            _ => None,
        }
    }

    fn scalars(&self, value: Handle<Expression>) -> Option<Vec<Literal>> {
        match &self.module.global_expressions[value] {
            Expression::Literal(literal) => Some(vec![*literal]),
            Expression::Constant(constant) => self.scalars(self.module.constants[*constant].init),
            Expression::Splat { size, value } => Some(self.scalars(*value)?.repeat(*size as usize)),
            Expression::Compose { components, .. } => {
                let parts: Option<Vec<_>> =
                    components.iter().map(|&part| self.scalars(part)).collect();
                Some(parts?.concat())
            }
            _ => None,
        }
    }
}

/// The operands of an expression that can be a constant.
fn operands(expression: &mut Expression) -> Option<Vec<&mut Handle<Expression>>> {
    use Expression::*;

    Some(match expression {
        Literal(_) | Constant(_) | ZeroValue(_) => Vec::new(),
        Compose { components, .. } => components.iter_mut().collect(),
        AccessIndex { base: only, .. }
        | Splat { value: only, .. }
        | Swizzle { vector: only, .. }
        | Unary { expr: only, .. }
        | Relational { argument: only, .. }
        | As { expr: only, .. }
        | Bitcast { expr: only, .. } => vec![only],
        Access { base: left, index: right } | Binary { left, right, .. } => vec![left, right],
        Select { condition, accept, reject } => vec![condition, accept, reject],
        Math { arg, arg1, arg2, arg3, .. } => {
            [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect()
        }
        _ => return None,
    })
}

//! All that a caller needs to know of a function's uniformity.

use super::builtins::{Rule, Severity, Spread};
use drift_compose::base::{Name, Span};

/// Something that a function gets from its caller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Input {
    /// The control flow of the call.
    Flow,
    /// A parameter's value. For a pointer, that is where it points.
    Value(usize),
    /// What a parameter points to in the caller's variables.
    Contents(usize),
}

/// Where a value starts to vary.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub spread: Spread,
    pub span: Span,
    pub cause: Cause,
}

/// Why a value varies.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// It is this parameter of the entry point.
    Input(Name),
    /// The same, where that is a struct.
    Inputs(Name),
    /// It is read from this variable or pointer, in an address space that invocations can write.
    Memory(Name, &'static str),
    /// It is the result of this built-in function.
    Result(Name),
}

/// A call of a built-in function that needs uniformity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Demand {
    pub rule: Rule,
    pub severity: Severity,
    pub function: Name,
    pub span: Span,
    /// Whether it is an argument that must be uniform, and not the control flow.
    pub is_of_argument: bool,
    /// The nearest condition that the call depends on, on the way to where the demand now stands.
    pub branch: Option<Span>,
    /// The outermost call that the demand has passed through.
    pub caller: Option<Span>,
}

/// What decides whether a value that leaves a function is uniform.
#[derive(Default, Hash)]
pub(super) struct Dependence {
    pub inputs: Vec<Input>,
    /// The one that varies most.
    pub source: Option<Source>,
}

/// What a function asks of its callers, and does to their values.
#[derive(Default, Hash)]
pub(super) struct Summary {
    /// At most one for each input, rule and severity.
    pub demands: Vec<(Input, Demand)>,
    pub result: Dependence,
    /// What is left behind each parameter that points to a caller's variable.
    pub contents: Vec<(usize, Dependence)>,
}

/// A demand that is not met, whatever the caller.
pub(super) struct Failure {
    pub demand: Demand,
    pub source: Source,
}

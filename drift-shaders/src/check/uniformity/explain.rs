//! Puts a failure in words.

use super::builtins::{Rule, Severity, Spread};
use super::summary::{Cause, Failure};
use drift_compose::base::Fault;

impl Failure {
    pub fn fault(&self) -> Fault {
        let Self { demand, source } = self;
        let function = &demand.function;
        let (together, cure) = match demand.rule {
            Rule::Barrier if matches!(source.cause, Cause::Memory(_, "workgroup")) => {
                ("the whole workgroup", "read the condition with `workgroupUniformLoad`")
            }
            Rule::Barrier => (
                "the whole workgroup",
                "put only the work under the condition, with no early `return` or `break`, and \
                 the barrier outside it",
            ),
            Rule::Derivative if function.starts_with("textureSample") => (
                "neighbouring pixels",
                "sample before the branch, or give the level or the gradients, as \
                 `textureSampleLevel` and `textureSampleGrad` do; if a wrong mip level at the \
                 branch's edge is harmless, put `@diagnostic(off, derivative_uniformity)` on the \
                 function that samples",
            ),
            Rule::Derivative => (
                "neighbouring pixels",
                "take the derivative before the branch; if a wrong value at the branch's edge is \
                 harmless, put `@diagnostic(off, derivative_uniformity)` on the function that \
                 takes it",
            ),
            Rule::Subgroup => (
                "the whole subgroup",
                "call it before the branch, or put `@diagnostic(off, subgroup_uniformity)` on \
                 the function that calls it",
            ),
        };
        let verb = if demand.severity == Severity::Error { "refuse" } else { "warn of" };
        let what = if demand.is_of_argument { "argument" } else { "control flow" };
        let message = format!("browsers {verb} this `{function}`: its {what} is not uniform");
        let mut fault = Fault::at(demand.span, message);
        fault = match demand.is_of_argument {
            true => fault.note(format!("{together} must pass the same one")),
            false => fault.note(format!("{together} must reach it together")).help(cure),
        };
        if let Some(caller) = demand.caller {
            fault = fault.label(caller, "it is reached through this call");
        }
        let among = match source.spread {
            Spread::Subgroups => "subgroups",
            Spread::Invocations => "invocations",
        };
        let origin = match &source.cause {
            Cause::Input(name) => format!("the input `{name}` can differ between {among}"),
            Cause::Inputs(name) => format!(
                "a member of `{name}` can differ between {among}, so all count as differing; an \
                 input that does not can be a parameter of its own"
            ),
            Cause::Memory(name, space) => {
                format!("`{name}` is {space} memory, so it can differ between {among}")
            }
            Cause::Result(name) => format!("the result of `{name}` can differ between {among}"),
        };
        let branch = "invocations can part ways here";
        match demand.branch {
            Some(span) if span.contains(source.span) => {
                fault.label(span, format!("{branch}: {origin}"))
            }
            Some(span) => fault.label(span, branch).label(source.span, origin),
            None => fault.label(source.span, origin),
        }
    }
}

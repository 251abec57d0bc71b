//! Finds comparisons that are allowed, and that come out the same whatever was meant.

use super::condition::{Condition, Operand, Test};
use super::switches::{Switches, Symbol};
use super::value::Value;
use crate::base::{Fault, FaultKind};
use crate::syntax::Token;

/// Calls `visit` with each name that `condition` compares, the operator and the other operand.
fn for_each_compared<'a>(
    condition: &'a Condition,
    mut visit: impl FnMut(&'a Token, &'a Token, &'a Operand),
) {
    condition.for_each_test(&mut |test| {
        if let Test::Compare(left, operator, right) = test {
            for (own, other) in [(left, right), (right, left)] {
                if let Operand::Name(name) = own {
                    visit(name, operator, other);
                }
            }
        }
    });
}

/// A warning for each test of whether a feature equals a number that it never does.
pub fn values_never_taken(condition: &Condition, switches: &Switches) -> Vec<Fault> {
    let mut warnings = Vec::new();
    for_each_compared(condition, |name, operator, other| {
        if let Operand::Literal(value @ Value::Number(written), span) = other
            && matches!(operator.str(), "==" | "!=")
            && let Some(Symbol::Feature(_, values)) = switches.symbols.get(&name.text)
            && let Some(number) = value.number()
            && values.iter().all(|value| value.number().is_some_and(|n| n.compare(number).is_ne()))
        {
            let kind =
                FaultKind::ValueNeverTaken { feature: name.text.clone(), value: written.clone() };
            let known = Vec::from_iter(values.iter().filter_map(Value::spelling)).join(", ");
            warnings.push(Fault::at(*span, kind).note(format!("its values are {known}")));
        }
    });
    warnings
}

/// A warning for each compared name that has no value. `value_of` gives `None` for a name that is
/// declared nowhere. A condition that also asks whether the name is defined has allowed for it.
pub(super) fn names_without_values(
    condition: &Condition,
    value_of: impl Fn(&Token) -> Option<Value>,
) -> Vec<Fault> {
    let mut suspects = Vec::<&Token>::new();
    for_each_compared(condition, |name, _, other| {
        let is_suspect = match other {
            Operand::Literal(Value::Number(_), _) => {
                matches!(value_of(name), None | Some(Value::Off))
            }
            Operand::Literal(..) => value_of(name).is_none(),
            Operand::Name(other) => match value_of(other) {
                // It may be one of the words of a feature, which this shader need not have.
                Some(Value::Named { .. } | Value::Off) => false,
                Some(Value::Number(_)) => matches!(value_of(name), None | Some(Value::Off)),
                Some(Value::Bool(_)) => value_of(name).is_none(),
                None => value_of(name).is_none() && name.span < other.span,
            },
        };
        suspects.extend(is_suspect.then_some(name));
    });
    condition.for_each_test(&mut |test| {
        if let Test::Defined(tested) | Test::Truth(Operand::Name(tested)) = test {
            suspects.retain(|name| name.text != tested.text);
        }
    });
    let warn =
        |name: &Token| Fault::at(name.span, FaultKind::ComparedWithoutValue(name.text.clone()));
    suspects.into_iter().map(warn).collect()
}

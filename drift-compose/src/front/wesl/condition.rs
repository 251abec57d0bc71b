//! The conditions of `@if` and `@elif`: a part of the grammar that directives have.

use crate::base::{Fault, FaultKind};
use crate::front::condition::Condition;
use crate::syntax::words::is_word;
use crate::syntax::{Node, Token, Tree};

/// The condition of an `@if` or `@elif` attribute. A flag is on if its name is defined, so a number
/// is on even when it is 0.
pub(super) fn parse(tree: &Tree, attribute: &Node) -> Result<Condition, Fault> {
    let whole = tree.span(attribute);
    let tokens = match &tree.tokens[attribute.range.clone()] {
        [_, _, _, inside @ .., comma, _] if comma.is(",") => inside,
        [_, _, _, inside @ .., _] => inside,
        _ => {
            let (expected, construct) = ("a condition in parentheses".into(), "attribute");
            return Err(Fault::at(whole, FaultKind::EndsEarly { expected, construct }));
        }
    };
    refuse_what_wesl_lacks(tokens)?;
    Condition::parse(tokens, whole, true)
}

fn refuse_what_wesl_lacks(tokens: &[Token]) -> Result<(), Fault> {
    // The operator that joins the parts at each depth of parentheses.
    let (mut joining, mut outer) = (None, Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let is_called = tokens.get(at + 1).is_some_and(|next| next.is("("));
        match token.str() {
            "(" => outer.push(joining.take()),
            ")" => joining = outer.pop().flatten(),
            operator @ ("&&" | "||") => {
                if joining.replace(operator).is_some_and(|earlier| earlier != operator) {
                    return Err(Fault::at(token.span, FaultKind::MixedOperators));
                }
            }
            word if word == "!" || is_word(word) && !is_called => {}
            _ => return Err(Fault::at(token.span, FaultKind::NotInCondition(token.text.clone()))),
        }
    }
    Ok(())
}

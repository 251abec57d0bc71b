//! Leaves out the branches of `if #{FEATURE}` that a variant does not take.
//!
//! Only conditions that hold a substitution are folded, so plain WGSL passes through untouched.

use super::condition::{Condition, Operand, Test, Value};
use super::lex::{Kind, Origin, Token};
use super::split::{closer, nesting};

/// Folds one declaration, whose brackets match.
pub(super) fn fold(tokens: Vec<Token>) -> Vec<Token> {
    if tokens.iter().all(|token| token.origin == Origin::Written) {
        return tokens;
    }
    let mut out = Vec::with_capacity(tokens.len());
    statements(&tokens, &mut out);
    out
}

/// One arm of an `if` statement.
struct Arm<'a> {
    /// `if`, the condition and any attributes of the block. Empty for the last `else`.
    head: &'a [Token],
    /// With its braces.
    block: &'a [Token],
}

/// Folds the inside of a block. Returns whether it is then sure to end in a `return`.
fn statements(tokens: &[Token], out: &mut Vec<Token>) -> bool {
    // A `continuing` block may use what is declared after a `return`.
    let can_stop_early = !outermost(tokens).any(|token| token.is("continuing"));
    let mut returns = false;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let before = at.checked_sub(1).map(|at| tokens[at].str());
        // Anything else before it is `break`, or an attribute that needs its statement.
        let starts_statement = matches!(before, None | Some(";" | "}"));
        if token.is("if")
            && starts_statement
            && let Some((arms, len)) = arms(&tokens[at..])
        {
            at += len;
            if if_statement(&arms, out) && can_stop_early {
                return true;
            }
        } else if token.is("{") {
            let end = closer(tokens, at).min(tokens.len() - 1);
            block(&tokens[at..=end], out);
            at = end + 1;
        } else {
            returns |= token.is("return") && starts_statement;
            out.push(*token);
            at += 1;
        }
    }
    returns
}

fn block(tokens: &[Token], out: &mut Vec<Token>) -> bool {
    let [open, inside @ .., close] = tokens else {
        out.extend(tokens);
        return false;
    };
    out.push(*open);
    let returns = statements(inside, out);
    out.push(*close);
    returns
}

/// The arms of the `if` statement that starts `tokens`, and its length.
fn arms(tokens: &[Token]) -> Option<(Vec<Arm<'_>>, usize)> {
    let (mut arms, mut at) = (Vec::new(), 0);
    loop {
        let open = at + tokens[at..].iter().position(|token| token.is("{") || token.is(";"))?;
        let head = &tokens[at..open];
        if !tokens[open].is("{") || head.first().is_some_and(|first| !first.is("if")) {
            return None;
        }
        at = closer(tokens, open) + 1;
        arms.push(Arm { head, block: tokens.get(open..at)? });
        if head.is_empty() || !tokens.get(at).is_some_and(|next| next.is("else")) {
            return Some((arms, at));
        }
        at += 1;
    }
}

/// Writes the arms that can be taken. Returns whether the one that is sure to be ends in a
/// `return`.
fn if_statement(arms: &[Arm<'_>], out: &mut Vec<Token>) -> bool {
    let mut is_first = true;
    for arm in arms {
        let known = arm.head.split_first().map_or(Some(true), |(_, condition)| known(condition));
        if known == Some(false) {
            continue;
        }
        if !is_first {
            out.push(arm.block[0].respelt(Kind::Word, "else"));
        }
        if known.is_none() {
            out.extend(arm.head);
            block(arm.block, out);
            is_first = false;
            continue;
        }
        let start = out.len();
        let returns = block(arm.block, out);
        let inside = &out[start + 1..out.len() - 1];
        if is_first && !outermost(inside).any(|t| matches!(t.str(), "let" | "var" | "const")) {
            out.pop();
            out.remove(start);
        }
        return is_first && returns;
    }
    false
}

/// The tokens that are inside no brackets.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let mut depth = 0;
    tokens.iter().filter(move |token| {
        depth += nesting(token);
        depth == 0
    })
}

/// The value of a condition, if its substitutions decide it.
fn known(tokens: &[Token]) -> Option<bool> {
    if tokens.iter().all(|token| token.origin == Origin::Written) {
        return None;
    }
    for (operator, decisive) in [("||", true), ("&&", false)] {
        if !outermost(tokens).any(|token| token.is(operator)) {
            continue;
        }
        let mut depth = 0;
        let operands = tokens.split(|token| {
            depth += nesting(token);
            depth == 0 && token.is(operator)
        });
        let mut all_known = true;
        for operand in operands {
            match known(operand) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                // A call may have effects, which must happen before a later operand decides.
                None if has_call(operand) => return None,
                None => all_known = false,
            }
        }
        return all_known.then_some(!decisive);
    }
    let nots = tokens.iter().take_while(|token| token.is("!")).count();
    match &tokens[nots..] {
        group @ [open, inside @ .., _] if open.is("(") && closer(group, 0) == group.len() - 1 => {
            known(inside).map(|value| value ^ (nots % 2 == 1))
        }
        _ => literal_test(tokens),
    }
}

fn has_call(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| pair[1].is("(") && pair[0].kind != Kind::Punct)
}

/// The value of a bool or of a comparison of literals. Anything that WGSL might refuse or round
/// is left for naga.
fn literal_test(tokens: &[Token]) -> Option<bool> {
    let condition = Condition::parse(tokens, tokens.first()?.span, false).ok()?;
    let mut is_plain = true;
    condition.for_each_test(&mut |test| {
        is_plain &= match test {
            Test::Truth(Operand::Literal(Value::Bool(_), _)) => true,
            Test::Compare(Operand::Literal(a, _), _, Operand::Literal(b, _)) => {
                [a, b].iter().all(|value| value.is_integer() || matches!(value, Value::Bool(_)))
            }
            _ => false,
        };
    });
    let mut faults = Vec::new();
    let holds = is_plain && condition.holds(&|_| Ok(Value::Off), &mut faults);
    (is_plain && faults.is_empty()).then_some(holds)
}

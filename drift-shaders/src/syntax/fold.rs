//! Leaves out the branches of `if #{FEATURE}` that a variant does not take.
//!
//! Only conditions that hold a substitution are folded, so plain WGSL passes through untouched.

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
        } else if token.is("switch")
            && starts_statement
            && let Some(len) = switch_statement(&tokens[at..], out)
        {
            at += len;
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
        let condition = arm.head.get(1..);
        let mut known = condition.map_or(Some(true), |condition| value_of(condition, false));
        // A call that comes before the deciding flag must still be made.
        if let Some(condition) = condition.filter(|_| is_first && known.is_none())
            && let Some(value) = value_of(condition, true)
        {
            let at = &arm.head[0];
            out.extend([at.respelt(Kind::Word, "_"), at.respelt(Kind::Punct, "=")]);
            out.extend(condition.iter().copied().chain([at.respelt(Kind::Punct, ";")]));
            known = Some(value);
        }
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

/// The value of a condition, if its substitutions decide it. Unless the caller evaluates it
/// anyway, one that makes a call first has none.
fn value_of(tokens: &[Token], is_evaluated: bool) -> Option<bool> {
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
            match value_of(operand, is_evaluated) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                // A call may have effects, which must happen before a later operand decides.
                None if !is_evaluated && has_call(operand) => return None,
                None => all_known = false,
            }
        }
        return all_known.then_some(!decisive);
    }
    let nots = tokens.iter().take_while(|token| token.is("!")).count();
    match &tokens[nots..] {
        group @ [open, inside @ .., _] if open.is("(") && closer(group, 0) == group.len() - 1 => {
            value_of(inside, is_evaluated).map(|value| value ^ (nots % 2 == 1))
        }
        _ => evaluate(&literal_text(tokens)?),
    }
}

fn has_call(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| pair[1].is("(") && pair[0].kind != Kind::Punct)
}

/// The text of an expression that names nothing.
fn literal_text(tokens: &[Token]) -> Option<String> {
    let is_literal =
        |token: &Token| token.kind != Kind::Word || token.is("true") || token.is("false");
    let is_plain =
        !tokens.is_empty() && tokens.iter().all(|t| is_literal(t) && !t.is(";") && !t.is("@"));
    is_plain.then(|| format!("({})", Vec::from_iter(tokens.iter().map(Token::str)).join(" ")))
}

/// naga evaluates it, so that a folded condition means just what it would have. One that it
/// refuses stays, and is reported with the rest of the declaration.
fn evaluate(condition: &str) -> Option<bool> {
    [("", true), ("!", false)].into_iter().find_map(|(not, value)| {
        let assertion = format!("const_assert {not}({condition});");
        let holds = crate::unwind::guard(|| naga::front::wgsl::parse_str(&assertion).is_ok());
        (holds == Ok(true)).then_some(value)
    })
}

/// If substitutions decide the `switch` that starts `tokens`, writes it with only the clause that
/// is taken, and returns its length. The `switch` itself stays, for any `break` in that clause.
fn switch_statement(tokens: &[Token], out: &mut Vec<Token>) -> Option<usize> {
    let open = tokens.iter().position(|token| token.is("{"))?;
    let (selector, end) = (&tokens[1..open], closer(tokens, open));
    selector.iter().find(|token| token.origin != Origin::Written)?;
    let (value, mut rest) = (literal_text(selector)?, tokens.get(open + 1..end)?);
    let (mut taken, mut default) = (None, None);
    while let Some(body) = rest.iter().position(|token| token.is("{")) {
        let (clause, after) = rest.split_at_checked(closer(rest, body) + 1)?;
        let (head, body) = clause.split_at(body);
        let cases = head.split(|token| token.is("case") || token.is(",") || token.is(":"));
        for case in cases.filter(|case| !case.is_empty()) {
            let chosen = match case {
                [word] if word.is("default") => &mut default,
                _ if evaluate(&format!("{value} == {}", literal_text(case)?))? => &mut taken,
                _ => continue,
            };
            // A second is a mistake, which naga should see.
            if chosen.replace(body).is_some() {
                return None;
            }
        }
        rest = after;
    }
    let body = taken.unwrap_or(default.filter(|_| rest.is_empty())?);
    out.extend(tokens[..=open].iter().copied().chain([body[0].respelt(Kind::Word, "default")]));
    block(body, out);
    out.push(*tokens.get(end)?);
    Some(end + 1)
}

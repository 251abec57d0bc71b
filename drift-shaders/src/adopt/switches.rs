//! Makes features and defines of the names that a root reads.

use super::draft::{DraftShader, Entry, quoted};
use super::guesses::any_number;
use super::survey::{Place, Substitution, Survey};
use crate::base::limits;
use drift_compose::base::{Name, Span};
use drift_compose::front::{Branches, Condition, Module, Operand, Test, Value};
use drift_types::table::Key;
use heck::ToSnakeCase;
use std::collections::{BTreeMap, BTreeSet};

const ARRAY_LENGTH: u32 = 16;
/// The value of a choice under which none of its flags is on.
const NEITHER: &str = "NONE";

/// Flags of which a chain of conditions picks one.
pub(super) struct Choice {
    /// What follows the shared start of their names, in the order of the chains.
    words: Vec<String>,
    /// Where the first chain is.
    at: Span,
}

/// Calls `visit` with each flag that must be on for `condition` to hold.
fn for_each_required<'a>(condition: &'a Condition, visit: &mut impl FnMut(&'a Name, Span)) {
    match condition {
        Condition::All(parts) => parts.iter().for_each(|part| for_each_required(part, visit)),
        Condition::Test(test) => {
            if let Test::Defined(name) | Test::Truth(Operand::Name(name)) = &**test {
                visit(&name.text, name.span);
            }
        }
        _ => {}
    }
}

/// The choices of a tree, by the shared start of their flags' names.
pub(super) fn choices(modules: &[&Module]) -> BTreeMap<String, Choice> {
    let (mut choices, mut together) = (BTreeMap::<String, Choice>::new(), Vec::new());
    for module in modules {
        let branches = Branches::new(&module.document);
        for branch in 0..branches.list.len() {
            let mut required = BTreeSet::new();
            for (test, _) in branches.tests(Some(branch)).filter(|(_, must_hold)| *must_hold) {
                for_each_required(test, &mut |name, _| _ = required.insert(name));
            }
            together.push(required);
            let mut flags = Vec::new();
            for test in branches.chain(branch).filter_map(|link| branches.list[link].test) {
                if matches!(test, Condition::Test(_)) {
                    for_each_required(test, &mut |name, at| flags.insert(0, (name, at)));
                }
            }
            let [(first, at), _, ..] = flags[..] else { continue };
            let mut starts = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
            let is_shared = |start: &&str| {
                flags.iter().all(|(f, _)| f.len() > start.len() && f.starts_with(start))
            };
            let Some(start) = starts.find(is_shared).filter(|start| start.len() > 1) else {
                continue;
            };
            let choice = choices.entry(start[..start.len() - 1].into());
            let words = &mut choice.or_insert(Choice { words: Vec::new(), at }).words;
            for word in flags.iter().map(|(flag, _)| flag[start.len()..].to_owned()) {
                words.extend((!words.contains(&word)).then_some(word));
            }
        }
    }
    let names = BTreeSet::from_iter(modules.iter().flat_map(|module| &module.document.mentions));
    let (starts, mut taken) = (Vec::from_iter(choices.keys().cloned()), BTreeSet::new());
    choices.retain(|start, Choice { words, .. }| {
        let flags =
            BTreeSet::from_iter(words.iter().map(|word| Name::from(format!("{start}_{word}"))));
        let alike = names.iter().filter(|name| name.starts_with(&format!("{start}_"))).count();
        // Flags that only happen to start alike, as `VERTEX_UVS` and `VERTEX_NORMALS` do, are few of their kind.
        let is_choice = flags.len() > 1
            && 3 * flags.len() >= 2 * alike
            && !names.contains(&Name::from(start))
            && !starts.iter().any(|other| flags.contains(other.as_str()))
            && together
                .iter()
                .all(|all| all.iter().filter(|name| flags.contains(**name)).count() < 2)
            && taken.is_disjoint(&flags);
        taken.extend(flags.into_iter().filter(|_| is_choice));
        is_choice
    });
    choices
}

/// How a name is tested.
#[derive(Default)]
struct Tests {
    count: usize,
    /// The numbers on which a comparison turns.
    numbers: BTreeSet<i64>,
    words: Vec<Name>,
    first: Option<Span>,
}

fn tests(survey: &Survey<'_>, conditions: &[&Condition]) -> BTreeMap<Name, Tests> {
    let mut all = BTreeMap::<Name, Tests>::new();
    let is_substituted = |name: &Name| survey.substitutions.iter().any(|s| s.name == *name);
    let mut note = |test: &Test| {
        let (name, comparison) = match test {
            Test::Defined(name) | Test::Truth(Operand::Name(name)) => (name, None),
            Test::Compare(Operand::Name(name), operator, other) => {
                (name, Some((operator.str().to_owned(), other)))
            }
            Test::Compare(other, operator, Operand::Name(name)) => {
                let mirrored = operator.str().chars().map(|c| match c {
                    '<' => '>',
                    '>' => '<',
                    other => other,
                });
                (name, Some((mirrored.collect(), other)))
            }
            _ => return,
        };
        let tests = all.entry(name.text.clone()).or_default();
        tests.count += 1;
        tests.first.get_or_insert(name.span);
        match comparison {
            Some((operator, Operand::Literal(Value::Number(text), _))) => {
                let number = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
                    Some(hex) => i64::from_str_radix(hex.trim_end_matches(['u', 'i']), 16).ok(),
                    None => {
                        text.trim_end_matches(['u', 'i', 'f']).parse::<f64>().ok().map(|n| n as i64)
                    }
                };
                let number = number.unwrap_or(1);
                tests
                    .numbers
                    .insert(number.saturating_add(matches!(&*operator, ">" | "<=").into()));
            }
            Some((operator, Operand::Name(word)))
                if operator.ends_with("==") || operator == "!=" =>
            {
                let is_new = !tests.words.contains(&word.text) && !is_substituted(&word.text);
                tests.words.extend(is_new.then(|| word.text.clone()));
                tests.numbers.extend(is_substituted(&word.text).then_some(1));
            }
            Some((_, Operand::Name(other))) => {
                tests.numbers.insert(1);
                let other = all
                    .entry(other.text.clone())
                    .or_insert(Tests { first: Some(other.span), ..Tests::default() });
                other.numbers.insert(1);
            }
            _ => {}
        }
    };
    conditions.iter().for_each(|condition| condition.for_each_test(&mut note));
    all.retain(|name, _| {
        drift_compose::syntax::words::is_word(name) && !survey.defined.contains(name)
    });
    all
}

/// A feature with these words, after one for none of them unless it has that.
fn named(mut words: Vec<String>, remark: String) -> (Entry, usize) {
    match words.iter().position(|word| word == NEITHER) {
        Some(at) => words[..=at].rotate_right(1),
        None => words.insert(0, NEITHER.into()),
    }
    let list = Vec::from_iter(words.iter().map(|word| quoted(word))).join(", ");
    (Entry::guess(format!("{{ values = [{list}] }}"), remark), words.len())
}

/// Gives `shader` its features, defines and binding facts. `place` puts a span in words.
pub(super) fn fill(
    shader: &mut DraftShader,
    survey: &Survey<'_>,
    choices: &BTreeMap<String, Choice>,
    place: &dyn Fn(Span) -> String,
) {
    let mut tested = tests(survey, &survey.conditions);
    for substitution in survey.substitutions.iter().filter(|s| s.place == Place::Condition) {
        if !survey.defined.contains(&substitution.name) {
            tested.entry(substitution.name.clone()).or_default().count += 1;
        }
    }
    // A comparison must be valid even where its branch has nothing that the root reaches.
    for (name, elsewhere) in tests(survey, &survey.all_conditions) {
        if let Some(own) =
            tested.get_mut(&name).filter(|t| t.numbers.is_empty() && t.words.is_empty())
        {
            own.numbers = elsewhere.numbers;
        }
    }
    shader.tested = tested.keys().chain(&survey.defined).map(Name::to_string).collect();
    // A feature with named values declares these flags itself.
    let supplied = tested.iter().flat_map(|(name, tests)| {
        let words = tests.words.iter().filter(|_| tests.numbers.is_empty());
        words.map(move |word| Name::from(format!("{name}_{word}")))
    });
    let supplied = BTreeSet::from_iter(supplied);
    tested.retain(|name, _| !supplied.contains(name));
    let uses =
        |name: &Name| Vec::from_iter(survey.substitutions.iter().filter(|s| s.name == *name));
    let mut features = Vec::new();
    for (start, Choice { words, at }) in choices {
        let flag = |word: &String| Name::from(format!("{start}_{word}"));
        let own = Vec::from_iter(
            words
                .iter()
                .filter(|word| tested.contains_key(&flag(word)) && uses(&flag(word)).is_empty())
                .cloned(),
        );
        if own.len() > 1 {
            let count =
                own.iter().filter_map(|word| tested.remove(&flag(word))).map(|t| t.count).sum();
            features.push((
                start.clone(),
                named(own, format!("one at a time, as {} suggests", place(*at))),
                count,
            ));
        }
    }
    for (name, Tests { count, mut numbers, words, first }) in tested {
        let (uses, at) = (uses(&name), first.map(place).unwrap_or_default());
        let feature = if let Some(&least) = numbers.first() {
            // A value that is substituted too is seldom valid at 0.
            let other = if least > i64::from(!uses.is_empty()) {
                least - 1
            } else {
                numbers.last().unwrap_or(&0).saturating_add(1)
            };
            numbers.insert(other);
            let list = Vec::from_iter(numbers.iter().map(i64::to_string)).join(", ");
            (
                Entry::guess(
                    format!("{{ values = [{list}] }}"),
                    format!("a value on each side of the tests, as at {at}"),
                ),
                numbers.len(),
            )
        } else if !words.is_empty() {
            named(
                words.iter().map(Name::to_string).collect(),
                format!("the words that it is compared with, as at {at}"),
            )
        } else if uses.is_empty() || uses.iter().any(|s| s.place == Place::Condition) {
            (Entry::plain("{}"), 2)
        } else {
            if uses.iter().all(|substitution| substitution.is_guarded) {
                shader.unset.insert(name.to_string(), at);
            }
            continue;
        };
        features.push((name.to_string(), feature, count));
    }
    features.sort_by_key(|(.., count)| !count);
    let (mut bits, mut left_out) = (0, Vec::new());
    let mut rust_names = BTreeSet::new();
    for (name, (entry, values), _) in features {
        if !rust_names.insert(name.to_snake_case()) {
            shader.comments.push(format!(
                "guess: {name} is off, since in Rust it would have another feature's name."
            ));
            continue;
        }
        let more = values.next_power_of_two().ilog2();
        if bits + more > Key::BITS || values > limits::FEATURE_VALUES {
            left_out.push(name);
        } else {
            bits += more;
            shader.features.insert(name, entry);
        }
    }
    if !left_out.is_empty() {
        let names = left_out.join(", ");
        shader.comments.push(format!("guess: these are off, since a key has only {} bits and they are tested least: {names}.", Key::BITS));
    }
    defines(shader, survey, place);
    let count = Entry::guess(format!("{{ count = {ARRAY_LENGTH} }}"), "its type has no length");
    shader.bindings.extend(survey.open_arrays.iter().map(|name| (name.to_string(), count.clone())));
}

fn defines(shader: &mut DraftShader, survey: &Survey<'_>, place: &dyn Fn(Span) -> String) {
    let needed =
        survey.substitutions.iter().filter(|s| !s.is_guarded && !survey.defined.contains(&s.name));
    let mut needed =
        Vec::from_iter(needed.filter(|s| !shader.features.contains_key(s.name.as_str())));
    needed.sort_by_key(|s| (&s.name, s.place == Place::Other, s.at));
    needed.dedup_by_key(|s| &s.name);
    let mut groups = (0..).filter(|group| !survey.groups.contains(group));
    let mut bindings = survey.bindings.last().map_or(0, |last| last.saturating_add(1))..;
    for Substitution { name, at, place: sort, .. } in needed {
        let entry = match sort {
            Place::Group => Entry::guess(
                groups.next().unwrap_or(0),
                format!("a free group, for {}", place(*at)),
            ),
            Place::Binding => Entry::guess(
                bindings.next().unwrap_or(0),
                format!("a free binding, for {}", place(*at)),
            ),
            Place::Condition => Entry::guess(false, format!("a bool, for {}", place(*at))),
            Place::Other => any_number(&place(*at)),
        };
        shader.defines.insert(name.to_string(), entry);
    }
}

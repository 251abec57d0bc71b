//! The values that are tried for a shader's defines, until it builds.

use super::draft::{DraftShader, Entry};

/// What a number that is only substituted is first taken to be, and what it is tried as after that.
const NUMBERS: [&str; 4] = ["4", "1", "1048576", "1.0"];
/// With more numbers than this, trying each by itself would take too long.
const MOST_TRIED_ALONE: usize = 6;

/// The first guess at a number that is substituted at the place `at`.
pub(super) fn any_number(at: &str) -> Entry {
    Entry { is_any_number: true, ..Entry::guess(NUMBERS[0], format!("a number, for {at}")) }
}

/// The names of the defines that are guessed numbers.
fn numbers(shader: &DraftShader) -> Vec<&String> {
    shader.defines.iter().filter(|(_, entry)| entry.is_any_number).map(|(name, _)| name).collect()
}

/// `shader`, and then its likeliest alternatives: all its numbers changed together, each changed
/// alone, and its optional numbers set.
pub(super) fn attempts(shader: &DraftShader) -> Vec<DraftShader> {
    let (names, mut attempts) = (numbers(shader), vec![shader.clone()]);
    let alone = names.chunks(1).filter(|_| (2..=MOST_TRIED_ALONE).contains(&names.len()));
    for changed in [&names[..]].into_iter().chain(alone).filter(|names| !names.is_empty()) {
        attempts.extend(NUMBERS[1..].iter().map(|&number| {
            let mut attempt = shader.clone();
            let entries = attempt.defines.iter_mut().filter(|(name, _)| changed.contains(name));
            entries.for_each(|(_, entry)| entry.value = number.into());
            attempt
        }));
    }
    if !shader.unset.is_empty() {
        let mut attempt = shader.clone();
        for (name, at) in std::mem::take(&mut attempt.unset) {
            attempt.defines.insert(name, any_number(&at));
        }
        attempts.push(attempt);
    }
    attempts
}

/// `cause`, with the guesses that may be to blame for it.
pub(super) fn with_guesses(cause: String, shader: &DraftShader) -> String {
    let guess = |name: &String| format!("{name} = {}", shader.defines[name].value);
    match Vec::from_iter(numbers(shader).into_iter().map(guess)).join(", ") {
        guesses if guesses.is_empty() => cause,
        guesses => format!("{cause} (with the guess {guesses})"),
    }
}

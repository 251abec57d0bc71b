//! Keeps the panics of naga and naga_oil from reaching the user.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and returns the message of its panic if it has one. Whatever `work` changed must
/// then be thrown away.
pub(crate) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given").to_owned()
    })
}

/// Keeps the panics that [`guard`] catches off the terminal. A panic hook belongs to the whole
/// process, so only a program that drift owns may call this: the command, or a build script.
pub(crate) fn silence_guarded_panics() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_GUARDED.get() {
            earlier(info);
        }
    }));
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_its_message() {
        assert_eq!(super::guard(|| 7), Ok(7));
        assert_eq!(super::guard(|| panic!("bad {}", 7)), Err::<(), _>("bad 7".into()));
    }
}

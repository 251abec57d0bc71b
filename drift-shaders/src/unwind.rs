//! Keeps the panics of naga and naga_oil from reaching the user.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and returns the message of its panic if it has one. Whatever `work` changed must
/// then be thrown away.
pub(crate) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    // The hook runs before unwinding, so only it can keep the panic off the terminal. Panics
    // outside a guard go on to the hook that was there before.
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                earlier(info);
            }
        }));
    });

    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given").to_owned()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_its_message() {
        assert_eq!(super::guard(|| 7), Ok(7));
        assert_eq!(super::guard(|| panic!("bad {}", 7)), Err::<(), _>("bad 7".into()));
    }
}

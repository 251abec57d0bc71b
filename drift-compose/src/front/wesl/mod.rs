//! The WESL dialect: `import`, `@if` and `constants::NAME`.

mod condition;
mod import;
mod read;

pub(super) use read::{is_wesl, read};

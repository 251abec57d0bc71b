//! The dialect of naga_oil: `#import`, `#if`, `#define` and `#{NAME}`.

mod import;
mod read;

pub(super) use import::parse as parse_import;
pub use read::DIRECTIVES;
pub(super) use read::read;

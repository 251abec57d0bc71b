//! Defines that a build script gives.

use drift_compose::base::FileId;
use drift_compose::front::Value;
use drift_compose::syntax::{lex, words};

/// The value of a define, for [`Build::define`](crate::Build::define): a bool, an integer or a float.
#[derive(Clone, Debug, PartialEq)]
pub struct Define(pub(super) String);

macro_rules! from {
    ($($ty:ty)*) => {$(
        impl From<$ty> for Define {
            fn from(value: $ty) -> Self {
                // Unlike `Display`, this keeps the point of a whole float.
                Self(format!("{value:?}"))
            }
        }
    )*};
}

from!(bool u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

/// The value of the define `name` that is spelt `text`, or why there can be no such define.
pub(super) fn checked(name: &str, text: &str) -> Result<Value, String> {
    if !words::is_word(name) || matches!(name, "true" | "false" | "_") {
        return Err(format!(
            "`{}` cannot name a define: a name is a letter or `_`, then letters, digits and `_`",
            name.escape_debug()
        ));
    }
    Value::literal(&lex(FileId(0), text, 0..text.len()).0)
        .ok_or_else(|| format!("the define `{name}` is {text}, and WGSL has only finite numbers"))
}

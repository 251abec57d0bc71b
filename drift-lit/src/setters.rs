//! Setters for the types that may gain fields, and so cannot be written as literals.

/// A chaining setter for each field. That of an `Option` takes a plain value too.
macro_rules! setters {
    ($setter:ident => $field:ident: Option<$ty:ty>) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(self, $field: impl Into<Option<$ty>>) -> Self {
            Self { $field: $field.into(), ..self }
        }
    };
    ($($setter:ident => $field:ident: $ty:ty),+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub const fn $setter(self, $field: $ty) -> Self {
            Self { $field, ..self }
        }
    )+};
}

//! The macros that read a layout at compile time.

/// The offset of a field on the GPU, as a constant: `offset_of!(Sky, color)`, or
/// `offset_of!(Scene, sky.color)` for a field of a nested record.
#[macro_export]
macro_rules! offset_of {
    ($record:ty, $($field:ident).+ $(,)?) => {
        const {
            let path = [$(::core::stringify!($field)),+];
            match $crate::__private::offset_of(&<$record as $crate::GpuType>::TYPE, &path) {
                ::core::option::Option::Some(offset) => offset,
                ::core::option::Option::None => ::core::panic!(::core::concat!(
                    "`", ::core::stringify!($record), "` has no field `",
                    ::core::stringify!($($field).+), "` on the GPU",
                )),
            }
        }
    };
}

/// Asserts at compile time that a Rust type matches a hand-written WGSL struct:
/// `assert_layout!(Fog, shaders::layouts::fog::Fog)`.
///
/// The second argument is one of the layouts in the generated Rust. Fields must agree in name,
/// type and offset, and a mismatch names the field. It can stand wherever an item can.
#[macro_export]
macro_rules! assert_layout {
    ($record:ty, $layout:expr $(,)?) => {
        const _: () = if let ::core::option::Option::Some(message) = $crate::__private::compare(
            ::core::stringify!($record),
            &<$record as $crate::GpuType>::TYPE,
            &$layout,
        ) {
            ::core::panic!("{}", message.as_str())
        };
    };
}

//! This package is the `drift` command. Its library has no items: it exists so that the Rust in the
//! manual is compiled as doctests.

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/building.md")]
    mod building {}

    #[doc = include_str!("../docs/migration.md")]
    mod migration {}

    #[doc = include_str!("../docs/records.md")]
    mod records {}

    #[doc = include_str!("../docs/lit.md")]
    mod lit {}
}

//! Everything that can go wrong.

/// Why something could not be made or changed. What it was asked of is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Some of the data is bad.
    #[error("{what} {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The field or the argument, such as `material.layers[2].roughness`.
        what: String,
        /// What is wrong with it, with the numbers.
        cause: String,
    },
    /// drift's runtime refused a request.
    #[error(transparent)]
    Runtime(#[from] drift_runtime::Error),
}

//! Everything that can go wrong at run time.

use drift_types::table::{KeyError, TableError};

/// Why a request cannot be met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The table's bytes cannot be read.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The table has no shader of this name.
    #[error("the table has no shader `{name}`; it has: {}", list(known))]
    #[non_exhaustive]
    UnknownShader {
        /// The name that was given.
        name: String,
        /// The table's shaders.
        known: Vec<String>,
    },
    /// The key names no variant.
    #[error("shader `{shader}`: {cause}")]
    #[non_exhaustive]
    Key {
        /// The shader's name.
        shader: String,
        /// What is wrong with the key.
        cause: KeyError,
    },
    /// The shader has `variants = "on-demand"`, so there is no list of its keys.
    #[error(
        "shader `{shader}` is on demand, so its table has no list of its keys, and there may be too \
         many to make one; name the keys that you want, or replay a usage file"
    )]
    #[non_exhaustive]
    Unlisted {
        /// The shader's name.
        shader: String,
    },
    /// The key's text would have to be composed, and the cargo feature `on-demand` is off.
    #[error(
        "shader `{shader}` ({key}) is not prebuilt, and composing it needs the cargo feature \
         `on-demand` of drift-runtime; turn that on, or list the key in a usage file under `prebuilt`"
    )]
    #[non_exhaustive]
    NotPrebuilt {
        /// The shader's name.
        shader: String,
        /// The key, as text.
        key: String,
    },
    /// A key of an on-demand shader has no valid text.
    #[error("shader `{shader}` ({key}) does not compile: {cause}")]
    #[non_exhaustive]
    Compose {
        /// The shader's name.
        shader: String,
        /// The key, as text.
        key: String,
        /// The fault, with its author's file and line, and the condition under which it happens.
        cause: String,
    },
    /// [`TypedKey::convert`](crate::TypedKey::convert) would lose the value of a feature.
    #[error("the key of shader `{from}` has {feature}={value}, and shader `{to}` {cause}")]
    #[non_exhaustive]
    Conversion {
        /// The shader whose key was given.
        from: String,
        /// The shader whose key was wanted.
        to: String,
        /// The feature's name.
        feature: String,
        /// Its value in the key that was given.
        value: String,
        /// What the other shader has instead.
        cause: String,
    },
    /// The state does not suit the variant: an entry point, an override or a vertex attribute is
    /// missing or wrong.
    #[error("shader `{shader}` ({key}) cannot use the state `{state}`: {cause}")]
    #[non_exhaustive]
    State {
        /// The shader's name.
        shader: String,
        /// The key, as text.
        key: String,
        /// The state's name.
        state: String,
        /// What does not suit.
        cause: String,
    },
    /// The device lacks a limit or a capability, and stepping down does not help.
    #[error("{what} does not fit this device: {cause}")]
    #[non_exhaustive]
    DoesNotFit {
        /// The variant, group, buffer or dispatch.
        what: String,
        /// What is short, with the numbers.
        cause: String,
    },
    /// wgpu or the driver refused the pipeline, or panicked on it. For an on-demand shader, also
    /// whatever is wrong that shows only once the text is composed.
    #[error("shader `{shader}` ({key}) failed to compile for the state `{state}`: {cause}")]
    #[non_exhaustive]
    Compile {
        /// The shader's name.
        shader: String,
        /// The key that first asked for the pipeline, as text.
        key: String,
        /// The state's name.
        state: String,
        /// What wgpu said.
        cause: String,
    },
    /// [`Compiler::device_lost`](crate::Compiler::device_lost) was called before the pipeline was
    /// ready, or a typed buffer found its device lost.
    #[error("the device was lost")]
    DeviceLost,
    /// A resource of a bind group is missing or of the wrong kind.
    #[error("cannot bind {group}: {cause}")]
    #[non_exhaustive]
    Bind {
        /// Which group it is.
        group: String,
        /// What is wrong, with the binding's name.
        cause: String,
    },
    /// A typed buffer cannot be made, written or read as asked.
    #[error("cannot use the buffer `{label}`: {cause}")]
    #[non_exhaustive]
    Buffer {
        /// The buffer's label, which by default is its WGSL type.
        label: String,
        /// What is wrong.
        cause: String,
    },
    /// A dispatch cannot be recorded, or wgpu refused it.
    #[error("cannot dispatch {what}: {cause}")]
    #[non_exhaustive]
    Dispatch {
        /// The entry point and its shader.
        what: String,
        /// What is wrong.
        cause: String,
    },
    /// A check of stand-ins could not be run.
    #[error("cannot check the stand-ins: {cause}")]
    #[non_exhaustive]
    StandInCheck {
        /// What is missing, or what wgpu refused.
        cause: String,
    },
    /// The instance was removed, or belongs to another buffer.
    #[error("the instance is not in this buffer")]
    UnknownInstance,
    /// Some text is not a usage file that this release can read.
    #[error("line {line} of the usage file: {cause}")]
    #[non_exhaustive]
    Usage {
        /// The line's number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A replacement table differs in something that the running program was compiled against.
    #[error("the new table needs new Rust, so rebuild and restart: {cause}")]
    #[non_exhaustive]
    NeedsRebuild {
        /// What changed.
        cause: String,
    },
}

/// Names for a message, quoted and in order.
pub(crate) fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}

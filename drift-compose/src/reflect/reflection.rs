//! What reflection finds.

use drift_types::reflect::{Binding, EntryPoint, Override};
use serde::{Deserialize, Serialize};

/// What a pipeline must know of a declaration.
#[derive(Serialize, Deserialize)]
pub enum Reflection {
    /// It is no part of the shader's interface.
    Nothing,
    /// An entry point.
    EntryPoint {
        /// Its stage, inputs, outputs and needs.
        entry_point: EntryPoint,
        /// The group and binding of each texture that it samples, and of the sampler.
        samplings: Vec<[(u32, u32); 2]>,
    },
    /// A pipeline-overridable constant.
    Override(Override),
    /// A bound variable.
    Binding {
        /// As WGSL gives it, before the manifest's facts. A `binding_array` of no stated length
        /// has a `count` of 0.
        binding: Binding,
        /// The structs in its type.
        structs: Vec<StructLayout>,
        /// The layout of a buffer's type, unless that has too many members.
        layout: Option<TypeLayout>,
    },
}

/// A WGSL struct as naga lays it out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StructLayout {
    /// The name of the module that declares it, such as `fx::fog`.
    pub module: String,
    /// Its name as the author wrote it.
    pub name: String,
    /// Its size, with one element of a trailing runtime-sized array.
    pub size: u32,
    /// Its members, in order.
    pub members: Vec<MemberLayout>,
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberLayout {
    /// Its name.
    pub name: String,
    /// Its offset in bytes.
    pub offset: u32,
    /// Its type.
    pub ty: TypeLayout,
}

/// The type of a member or of an element.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TypeLayout {
    /// A scalar, vector, matrix or atomic.
    Plain {
        /// Its name in full: `f32`, `vec3<u32>`, `mat4x4<f32>`, `atomic<u32>`.
        wgsl: String,
        /// Its size in bytes.
        size: u32,
    },
    /// An array.
    Array {
        /// The type of its elements.
        element: Box<TypeLayout>,
        /// The bytes from one element to the next.
        stride: u32,
        /// `None` for a runtime-sized array.
        len: Option<u32>,
    },
    /// A struct.
    Struct(StructLayout),
}

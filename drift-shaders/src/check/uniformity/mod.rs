//! WGSL's uniformity analysis, which browsers enforce and naga does not.
//!
//! It follows the specification's section of that name. Each function becomes a graph in which a
//! value or a point of control flow leads to all that it depends on. A call such as `dpdx` demands
//! that some node is uniform, and fails if that node leads to a source that varies. What the
//! graph says of the function's parameters is kept as a summary, which its callers read.

mod builtins;
mod calls;
mod explain;
mod expressions;
mod graph;
mod module_scope;
mod shaders;
mod statements;
mod summary;
mod walk;

pub(super) use shaders::check_uniformity;

//! Binding resources by name.

use crate::table::Table;
use wgpu::BindingResource;

/// The resources of one bind group. Generated Rust has a struct that implements it for each group,
/// and [`UntypedGroup`] serves shaders that were found by name.
///
/// A resource that the layout has no slot for, as after a step down, is passed over.
pub trait Group {
    /// The number in `@group`.
    fn index(&self) -> u32;

    #[doc(hidden)]
    fn resources<'a>(&'a self, resources: &mut Resources<'a>);
}

/// A [`Group`] that the manifest names, whose layout is the same in every shader that lists it.
pub trait NamedGroup: Group {
    /// Its name in the manifest.
    const NAME: &'static str;

    #[doc(hidden)]
    fn table() -> &'static Table;
}

/// The resources that a group supplies.
#[derive(Clone, Debug, Default)]
pub struct Resources<'a>(pub(crate) Vec<Supplied<'a>>);

#[derive(Clone, Debug)]
pub(crate) struct Supplied<'a> {
    /// `None` when it is known only by name.
    pub slot: Option<u32>,
    pub name: &'a str,
    pub resource: BindingResource<'a>,
}

impl<'a> Resources<'a> {
    /// Supplies the variable `name`, which is at `@binding(slot)`.
    pub fn add(&mut self, slot: u32, name: &'a str, resource: Option<BindingResource<'a>>) {
        self.0.extend(resource.map(|resource| Supplied { slot: Some(slot), name, resource }));
    }
}

/// The resources of a bind group, by the names of their WGSL variables.
#[derive(Clone, Debug)]
#[must_use]
pub struct UntypedGroup<'a> {
    index: u32,
    resources: Resources<'a>,
}

impl<'a> UntypedGroup<'a> {
    /// Starts `@group(index)`, with no resources.
    pub fn new(index: u32) -> Self {
        Self { index, resources: Resources::default() }
    }

    /// Supplies the variable `name`.
    pub fn with(mut self, name: &'a str, resource: BindingResource<'a>) -> Self {
        self.resources.0.retain(|supplied| supplied.name != name);
        self.resources.0.push(Supplied { slot: None, name, resource });
        self
    }
}

impl Group for UntypedGroup<'_> {
    fn index(&self) -> u32 {
        self.index
    }

    fn resources<'a>(&'a self, resources: &mut Resources<'a>) {
        resources.0.extend(self.resources.0.iter().cloned());
    }
}

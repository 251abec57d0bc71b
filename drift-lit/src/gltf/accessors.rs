//! Reads the numbers of an accessor, whatever their type, stride or sparseness.

use super::file::{File, item, known};
use crate::check;
use crate::error::Error;
use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index};
use std::fmt::Display;

/// Elements in some bytes.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    /// The components in one.
    width: usize,
}

impl<'a> Elements<'a> {
    /// Checks that `count` of them are there, from `offset` on.
    fn new(
        what: &str,
        (bytes, stride): (&'a [u8], Option<usize>),
        offset: u64,
        (component, width, count): (ComponentType, usize, u64),
    ) -> Result<Self, Error> {
        let size = component.size() * width;
        let stride = stride.unwrap_or(size);
        let cause = format_args!("has elements of {size} bytes, and its view a stride of {stride}");
        check::that(stride >= size, what, cause)?;
        let span = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let (end, held) = (offset.saturating_add(span), bytes.len());
        let cause =
            format_args!("has {count} elements that end at byte {end}, and its view has {held}");
        check::that(end <= held as u64, what, cause)?;
        Ok(Self { bytes: &bytes[offset as usize..], stride, component, width })
    }

    /// The components of one. An `f64` holds each type exactly.
    fn numbers(&self, element: usize) -> impl Iterator<Item = f64> {
        (0..self.width).map(move |at| {
            let start = element * self.stride + at * self.component.size();
            let bytes = &self.bytes[start..];
            let (two, four) =
                (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
            match self.component {
                ComponentType::I8 => bytes[0].cast_signed().into(),
                ComponentType::U8 => bytes[0].into(),
                ComponentType::I16 => i16::from_le_bytes(two()).into(),
                ComponentType::U16 => u16::from_le_bytes(two()).into(),
                ComponentType::U32 => u32::from_le_bytes(four()).into(),
                ComponentType::F32 => f32::from_le_bytes(four()).into(),
            }
        })
    }
}

/// Which of an accessor's elements are wanted.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    All,
    /// These, in rising order, of an accessor that must have one for each of so many vertices.
    Vertices(&'a [u32], u64),
}

impl File<'_> {
    /// Elements of the accessor that `what` names, each of `N` components.
    pub fn floats<const N: usize>(
        &self,
        what: impl Display,
        index: Index<Accessor>,
        wanted: Wanted<'_>,
    ) -> Result<Vec<[f32; N]>, Error> {
        let accessor = item(&what, &self.root.accessors, index)?;
        let full = match known(
            format_args!("accessors[{index}].componentType"),
            &accessor.component_type,
        )?
        .0
        {
            _ if !accessor.normalized => None,
            ComponentType::I8 => Some(i8::MAX.into()),
            ComponentType::U8 => Some(u8::MAX.into()),
            ComponentType::I16 => Some(i16::MAX.into()),
            ComponentType::U16 => Some(u16::MAX.into()),
            ComponentType::U32 | ComponentType::F32 => None::<f64>,
        };
        self.elements(what, index, wanted, |number| {
            full.map_or(number, |full| (number / full).max(-1.0)) as f32
        })
    }

    /// The same, for an accessor of unsigned integers.
    pub fn integers<const N: usize>(
        &self,
        what: impl Display,
        index: Index<Accessor>,
        wanted: Wanted<'_>,
    ) -> Result<Vec<[u32; N]>, Error> {
        let accessor = item(&what, &self.root.accessors, index)?;
        let component =
            known(format_args!("accessors[{index}].componentType"), &accessor.component_type)?.0;
        let is_unsigned =
            matches!(component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32);
        let cause = format_args!(
            "names `accessors[{index}]`, which is of {component:?} and must be unsigned"
        );
        check::that(is_unsigned, &what, cause)?;
        self.elements(what, index, wanted, |number| number as u32)
    }

    /// How many components an accessor's elements have.
    pub fn width(&self, what: impl Display, index: Index<Accessor>) -> Result<usize, Error> {
        let accessor = item(what, &self.root.accessors, index)?;
        Ok(known(format_args!("accessors[{index}].type"), &accessor.type_)?.multiplicity())
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        user: impl Display,
        index: Index<Accessor>,
        wanted: Wanted<'_>,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, Error> {
        let (accessor, what) =
            (item(&user, &self.root.accessors, index)?, format!("accessors[{index}]"));
        let (width, count) = (self.width(&user, index)?, accessor.count.0);
        let cause =
            format_args!("names `{what}`, whose elements have {width} components and need {N}");
        check::that(width == N, &user, cause)?;
        let component = known(format_args!("{what}.componentType"), &accessor.component_type)?.0;
        let dense = accessor.buffer_view.map(|view| {
            let (view, offset) =
                (self.view(format_args!("{what}.bufferView"), view)?, accessor.byte_offset);
            Elements::new(&what, view, offset.map_or(0, |offset| offset.0), (component, N, count))
        });
        let dense = dense.transpose()?;
        let (len, chosen) = match wanted {
            Wanted::All => (count, None),
            Wanted::Vertices(chosen, vertices) => {
                let cause =
                    format_args!("has {count} elements, and needs {vertices}: one for each vertex");
                check::that(count == vertices, user, cause)?;
                (chosen.len() as u64, Some(chosen))
            }
        };
        self.allow(&what, len.saturating_mul(N as u64))?;
        let mut all = vec![[T::default(); N]; len as usize];
        let fill = |to: &mut [T; N], from: &Elements<'_>, element: usize| {
            to.iter_mut().zip(from.numbers(element)).for_each(|(to, from)| *to = convert(from));
        };
        if let Some(dense) = &dense {
            for (at, to) in all.iter_mut().enumerate() {
                fill(to, dense, chosen.map_or(at, |chosen| chosen[at] as usize));
            }
        }

        let Some(sparse) = &accessor.sparse else { return Ok(all) };
        let part = |name: &str, view, offset: u64, component, width| {
            let what = format!("{what}.sparse.{name}");
            let (bytes, _) = self.view(format_args!("{what}.bufferView"), view)?;
            Elements::new(&what, (bytes, None), offset, (component, width, sparse.count.0))
        };
        let (places, values) = (&sparse.indices, &sparse.values);
        let kind =
            known(format_args!("{what}.sparse.indices.componentType"), &places.component_type)?.0;
        let places = part("indices", places.buffer_view, places.byte_offset.0, kind, 1)?;
        let values = part("values", values.buffer_view, values.byte_offset.0, component, N)?;
        self.allow(&what, sparse.count.0)?;
        for (at, place) in
            (0..sparse.count.0 as usize).flat_map(|at| places.numbers(at)).enumerate()
        {
            let cause = format_args!("holds {place}, and the accessor has {count} elements");
            check::that(
                (0.0..count as f64).contains(&place),
                format_args!("{what}.sparse.indices"),
                cause,
            )?;
            let to = chosen.map_or(Ok(place as usize), |all| all.binary_search(&(place as u32)));
            to.into_iter().for_each(|to| fill(&mut all[to], &values, at));
        }
        Ok(all)
    }
}

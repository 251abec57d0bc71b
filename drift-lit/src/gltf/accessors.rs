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
    count: usize,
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
        Ok(Self {
            bytes: &bytes[offset as usize..],
            stride,
            component,
            width,
            count: count as usize,
        })
    }

    /// Every component in turn. An `f64` holds each type exactly.
    fn numbers(&self) -> impl Iterator<Item = f64> {
        let starts = (0..self.count).flat_map(move |element| {
            (0..self.width).map(move |at| element * self.stride + at * self.component.size())
        });
        starts.map(|start| {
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

impl File<'_> {
    /// The elements of the accessor that `what` names, each of `N` components.
    pub fn floats<const N: usize>(
        &self,
        what: impl Display,
        index: Index<Accessor>,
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
        self.elements(what, index, |number| {
            full.map_or(number, |full| (number / full).max(-1.0)) as f32
        })
    }

    /// The same, for an accessor of unsigned integers.
    pub fn integers<const N: usize>(
        &self,
        what: impl Display,
        index: Index<Accessor>,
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
        self.elements(what, index, |number| number as u32)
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
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, Error> {
        let (accessor, what) =
            (item(&user, &self.root.accessors, index)?, format!("accessors[{index}]"));
        let (width, count) = (self.width(&user, index)?, accessor.count.0);
        let cause =
            format_args!("names `{what}`, whose elements have {width} components and need {N}");
        check::that(width == N, user, cause)?;
        let component = known(format_args!("{what}.componentType"), &accessor.component_type)?.0;
        let dense = accessor.buffer_view.map(|view| {
            let (view, offset) =
                (self.view(format_args!("{what}.bufferView"), view)?, accessor.byte_offset);
            Elements::new(&what, view, offset.map_or(0, |offset| offset.0), (component, N, count))
        });
        let dense = dense.transpose()?;
        self.allow(&what, count.saturating_mul(N as u64))?;
        let mut all = vec![[T::default(); N]; count as usize];
        let numbers = dense.iter().flat_map(Elements::numbers);
        all.as_flattened_mut().iter_mut().zip(numbers).for_each(|(to, from)| *to = convert(from));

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
        self.allow(&what, sparse.count.0 * N as u64)?;
        let mut numbers = values.numbers();
        for place in places.numbers() {
            let cause = format_args!("holds {place}, and the accessor has {count} elements");
            check::that(
                (0.0..count as f64).contains(&place),
                format_args!("{what}.sparse.indices"),
                cause,
            )?;
            all[place as usize]
                .iter_mut()
                .zip(&mut numbers)
                .for_each(|(to, from)| *to = convert(from));
        }
        Ok(all)
    }
}

//! Bind group and pipeline layouts. Equal ones are made once, whichever shader or table asks.

use super::fit::Fit;
use super::formats;
use super::handle::Device;
use crate::error::Error;
use crate::plan::{Blueprint, Layout};
use crate::table::{ShaderRef, TableId};
use drift_types::order;
use drift_types::reflect::{EntryPoint, Stage};
use drift_types::table::{GroupLayout, Key, Needs};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// The stand-in reads a `vec4<u32>`. Its layout asks for one byte more, which no WGSL type does, so
/// it equals no layout of the program's: a later draw that finds the stand-in's group in place of
/// its own is then refused by wgpu, and does not read the wrong bytes.
const ROW_LEAST_BYTES: u64 = 17;
const ROW_BYTES: u64 = ROW_LEAST_BYTES.next_multiple_of(16);
const ROW_LABEL: &str = "the stand-in's group";

/// The layouts of a pipeline's groups, by index.
pub(crate) type GroupLayouts = Arc<[GroupLayout]>;

/// What a shader's layouts depend on: the features that split them, and perhaps the entry points.
type Class = ((TableId, usize), Key, Vec<(Stage, String)>);

pub(crate) struct Layouts {
    device: Arc<Device>,
    classes: HashMap<Class, GroupLayouts>,
    groups: HashMap<Vec<wgpu::BindGroupLayoutEntry>, wgpu::BindGroupLayout>,
    pipelines: HashMap<(Vec<Option<wgpu::BindGroupLayout>>, u32), Layout>,
    rows: HashMap<u32, wgpu::BindGroup>,
}

impl Layouts {
    pub fn new(device: Arc<Device>) -> Self {
        let (classes, groups, pipelines, rows) = Default::default();
        Self { device, classes, groups, pipelines, rows }
    }

    /// The layouts for `key`'s variant and stand-in, with these entry points.
    pub fn of_shader(
        &mut self,
        fit: &Fit,
        shader: &ShaderRef,
        key: Key,
        entries: &[&EntryPoint],
    ) -> Result<GroupLayouts, Error> {
        let named = entries.iter().filter(|_| shader.layout_per_entry);
        let named = Vec::from_iter(named.map(|entry| (entry.stage, entry.name.clone())));
        let class = (shader.id(), key & shader.layout_mask(), named);
        if let Some(layouts) = self.classes.get(&class) {
            return Ok(layouts.clone());
        }
        let in_pipeline = |other: &EntryPoint| {
            entries.iter().any(|e| e.stage == other.stage && e.name == other.name)
        };
        let layouts = shader.table().layouts(shader, key, &fit.ceilings_of(shader), &in_pipeline);
        let layouts = layouts.map_err(|conflict| Error::Bind {
            group: format!("shader `{}`", shader.name),
            cause: conflict.to_string(),
        })?;
        Ok(self.classes.entry(class).or_insert(layouts.into()).clone())
    }

    pub fn group(
        &mut self,
        subject: &str,
        layout: &GroupLayout,
    ) -> Result<wgpu::BindGroupLayout, Error> {
        let unfit = |cause| Error::DoesNotFit { what: subject.into(), cause };
        let entries = layout.entries.iter().map(formats::layout_entry);
        let entries = entries.collect::<Result<Vec<_>, _>>().map_err(unfit)?;
        if !self.groups.contains_key(&entries) {
            let needs = Needs::of_layouts(std::slice::from_ref(layout), false);
            self.device.capabilities.shortfall(&needs).map_or(Ok(()), Err).map_err(unfit)?;
        }
        self.group_of(subject, entries)
    }

    /// `own` replaces some of `groups`, and `with_row` adds the stand-in's group after them.
    pub fn pipeline(
        &mut self,
        subject: &str,
        groups: &[GroupLayout],
        own: &BTreeMap<u32, wgpu::BindGroupLayout>,
        with_row: bool,
        immediate_size: u32,
    ) -> Result<Layout, Error> {
        let own_count = own.last_key_value().map_or(0, |(&last, _)| last + 1);
        let mut layouts = Vec::new();
        for index in 0..own_count.max(groups.len() as u32) {
            let group = groups.get(index as usize).filter(|group| !group.entries.is_empty());
            layouts.push(match (own.get(&index), group) {
                (Some(own), _) => Some(own.clone()),
                (None, Some(group)) => {
                    Some(self.group(&format!("group {index} of {subject}"), group)?)
                }
                (None, None) => None,
            });
        }
        if with_row {
            layouts.push(Some(self.row_layout()?));
        }

        let key = (layouts, immediate_size);
        if let Some(layout) = self.pipelines.get(&key) {
            return Ok(layout.clone());
        }
        let descriptor = wgpu::PipelineLayoutDescriptor {
            label: Some(subject),
            bind_group_layouts: &Vec::from_iter(key.0.iter().map(Option::as_ref)),
            immediate_size,
        };
        let raw = self.create(subject, |device| device.create_pipeline_layout(&descriptor))?;
        let blueprint = self.device.second.as_ref().and_then(|_| self.blueprint(&key.0, key.1));
        Ok(self.pipelines.entry(key).or_insert(Layout { raw, blueprint }).clone())
    }

    fn blueprint(
        &self,
        groups: &[Option<wgpu::BindGroupLayout>],
        immediate_size: u32,
    ) -> Option<Arc<Blueprint>> {
        let entries = |group: &Option<_>| match group {
            Some(group) => {
                self.groups.iter().find(|(_, made)| *made == group).map(|(e, _)| Some(e.clone()))
            }
            None => Some(None),
        };
        let groups = groups.iter().map(entries).collect::<Option<_>>()?;
        Some(Arc::new(Blueprint { groups, immediate_size }))
    }

    /// Lets go of the pipeline layouts that are not `in_use`, and of what can be worked out again.
    pub fn trim<'a>(&mut self, in_use: impl Iterator<Item = &'a wgpu::PipelineLayout>) {
        let in_use = order::distinct(in_use);
        self.pipelines.retain(|_, layout| in_use.binary_search(&&layout.raw).is_ok());
        self.classes.clear();
    }

    /// The bind group that makes a stand-in read `bits`.
    pub fn row(&mut self, bits: u32) -> Result<wgpu::BindGroup, Error> {
        if let Some(row) = self.rows.get(&bits) {
            return Ok(row.clone());
        }
        let layout = self.row_layout()?;
        let row = self.create(ROW_LABEL, |device| {
            let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(ROW_LABEL),
                size: ROW_BYTES,
                usage: wgpu::BufferUsages::UNIFORM,
                mapped_at_creation: true,
            });
            // Mapping fails only on a lost device, where nothing is drawn.
            if let Ok(mut view) = buffer.get_mapped_range_mut(..) {
                view.slice(..4).copy_from_slice(&bits.to_le_bytes());
                drop(view);
                buffer.unmap();
            }
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(ROW_LABEL),
                layout: &layout,
                entries: &[wgpu::BindGroupEntry {
                    binding: 0,
                    resource: buffer.as_entire_binding(),
                }],
            })
        })?;
        Ok(self.rows.entry(bits).or_insert(row).clone())
    }

    fn row_layout(&mut self) -> Result<wgpu::BindGroupLayout, Error> {
        let entry = wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: wgpu::BufferSize::new(ROW_LEAST_BYTES),
            },
            count: None,
        };
        self.group_of(ROW_LABEL, vec![entry])
    }

    fn group_of(
        &mut self,
        subject: &str,
        entries: Vec<wgpu::BindGroupLayoutEntry>,
    ) -> Result<wgpu::BindGroupLayout, Error> {
        if let Some(layout) = self.groups.get(&entries) {
            return Ok(layout.clone());
        }
        let descriptor =
            wgpu::BindGroupLayoutDescriptor { label: Some(subject), entries: &entries };
        let layout = self.create(subject, |device| device.create_bind_group_layout(&descriptor))?;
        Ok(self.groups.entry(entries).or_insert(layout).clone())
    }

    fn create<T>(
        &self,
        subject: &str,
        create: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T, Error> {
        self.device
            .catch_now(|| create(&self.device.raw))
            .map_err(|cause| Error::DoesNotFit { what: subject.into(), cause })
    }
}

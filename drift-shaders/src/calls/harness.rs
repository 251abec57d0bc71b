//! The entry point that calls a function once for each row of a buffer.

use super::marshal::{Direction, Marshal, Place};
use drift_compose::base::Fault;
use drift_compose::link::{ComposedShader, LinkedDecl};
use drift_compose::reflect::{Reflection, Reflector, reflect_text};
use drift_compose::syntax::words::replace_words;
use drift_types::layout::Type;
use drift_types::reflect::{Binding, Override};
use drift_types::table::{FeatureSet, Key};
use naga::common::wgsl::TypeContext;
use naga::valid::{Capabilities, ModuleInfo, ShaderStages, ValidationFlags, Validator};
use naga::{AddressSpace, Handle, TypeInner};
use std::fmt::Write;

/// The calls of a batch are a grid with this many in a row: of workgroups, or of 2 by 2 pixels.
pub const COLUMNS: u32 = 512;
/// The name of a harness's entry point, if it is a compute shader.
pub const COMPUTE_ENTRY: &str = "drift_call";

/// Where the values of one call lie in its row of a buffer.
#[derive(Clone, Debug)]
pub struct Packing {
    /// The byte at which each value starts. The first word of a row of results is 1 once the call has
    /// returned.
    pub offsets: Vec<usize>,
    /// The bytes of a row.
    pub stride: usize,
}

impl Packing {
    fn of(types: &[Type]) -> Self {
        let mut stride = 4;
        let offsets = types.iter().map(|ty| {
            stride += ty.size().next_multiple_of(4);
            stride - ty.size().next_multiple_of(4)
        });
        Self { offsets: offsets.collect(), stride }
    }
}

/// A whole shader that calls one function.
#[derive(Clone, Debug)]
pub struct Harness {
    /// Its text.
    pub wgsl: String,
    /// Whether it has a vertex and a fragment stage, since the function needs the latter. Its
    /// triangle covers the upper left half of the target, so the grid must be the upper left quarter.
    /// A larger one would be clipped into several, and lavapipe gives no arguments to the pixels of a
    /// quad that are beyond an edge.
    pub is_drawn: bool,
    /// The rows of arguments.
    pub input: Packing,
    /// The rows of results.
    pub output: Packing,
    /// The bindings in group 0 of those two buffers.
    pub slots: [u32; 2],
    /// The other resources that the function uses, or takes as parameters.
    pub bindings: Vec<Binding>,
    /// The overrides that it reads, each with its value if it is a feature.
    pub overrides: Vec<(Override, Option<f64>)>,
}

fn lower(wgsl: &str) -> Result<(naga::Module, ModuleInfo), String> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.message().to_owned())?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let info = info.map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(first), |cause| cause.source());
        causes.last().map(ToString::to_string).unwrap_or_default()
    })?;
    Ok((module, info))
}

impl Harness {
    /// For the one root of `text`, which is a function whose names all lead somewhere.
    pub(super) fn new(
        text: &ComposedShader,
        (features, key): (&FeatureSet, Key),
        arguments: &[Type],
        results: &[Type],
    ) -> Result<Self, Fault> {
        let (decl, mut wgsl) = (&text.emitted.roots[0], text.wgsl(|_| true));
        let overrides = reflect_text(text, &wgsl, false)?.overrides.into_iter().map(|declared| {
            let feature = features.feature(&declared.name).filter(|feature| feature.is_override);
            (declared, feature.map(|f| f.values.shader_value(f.get(key)) as f64))
        });
        let as_written = |message: &str| {
            replace_words(message, &|word| {
                let named = text.decls.iter().find(|decl| decl.name == word);
                let written = named.map_or(word, |decl| decl.written_name());
                Some(written.strip_prefix(RESOURCE).unwrap_or(written))
            })
        };
        let refuse = |cause: String| {
            let signature = decl.declaration.signature().0.split_whitespace();
            let signature = Vec::from_iter(signature)
                .join(" ")
                .replace("( ", "(")
                .replace(", )", ")")
                .replace(" )", ")");
            let message = format!("cannot call `{}`: {}", decl.written_name(), as_written(&cause));
            Fault::at(decl.name_span(), message).note(format!("its signature is `{signature}`"))
        };

        let (module, info) = lower(&wgsl).map_err(refuse)?;
        let (input, output) = (Packing::of(arguments), Packing::of(results));
        let mut writer = Writer::new(&module, decl).map_err(refuse)?;
        let slots = [writer.free_slot(), writer.free_slot()];
        let call = writer.load(arguments, &input).map_err(refuse)?;
        writer.store(&call, results, &output).map_err(refuse)?;
        let is_drawn = !info[writer.handle].available_stages.contains(ShaderStages::COMPUTE);
        // As a buffer, immediate data is given like any other value, and needs nothing of the device.
        while wgsl.contains(IMMEDIATE) {
            let bound = format!("@group(0) @binding({}) var<storage>", writer.free_slot());
            wgsl = wgsl.replacen(IMMEDIATE, &bound, 1);
        }
        wgsl += &writer.finish(slots, [&input, &output], is_drawn);
        let bindings = used_bindings(&lower(&wgsl).map_err(refuse)?, slots, &as_written);
        Ok(Self { wgsl, is_drawn, input, output, slots, bindings, overrides: overrides.collect() })
    }
}

/// What starts the declaration of immediate data.
pub(super) const IMMEDIATE: &str = "var<immediate>";

/// What starts the name of the variable that is passed for a texture or a sampler.
const RESOURCE: &str = "drift_call_resource_";

fn used_bindings(
    (module, info): &(naga::Module, ModuleInfo),
    own: [u32; 2],
    as_written: &dyn Fn(&str) -> String,
) -> Vec<Binding> {
    let reflector =
        Reflector { module, info, bindings: &[], as_written, module_of: &|_| String::new() };
    let uses = info.get_entry_point(0);
    let used = module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
    let bindings = used.filter_map(|(_, variable)| {
        let place = variable.binding.filter(|at| at.group != 0 || !own.contains(&at.binding))?;
        match reflector.binding(variable, &place)? {
            Reflection::Binding { binding, .. } => Some(binding),
            _ => None,
        }
    });
    bindings.collect()
}

/// The harness while it is written.
struct Writer<'a> {
    module: &'a naga::Module,
    handle: Handle<naga::Function>,
    function: &'a naga::Function,
    /// The bindings of group 0 that are taken.
    slots: Vec<u32>,
    globals: String,
    body: String,
    /// The variable behind each pointer, with its type.
    pointees: Vec<(String, Handle<naga::Type>)>,
}

impl<'a> Writer<'a> {
    fn new(module: &'a naga::Module, decl: &LinkedDecl) -> Result<Self, String> {
        let found = module.functions.iter().find(|(_, f)| f.name.as_deref() == Some(&decl.name));
        let (handle, function) = found.ok_or("naga has dropped it")?;
        let places = module.global_variables.iter().filter_map(|(_, variable)| variable.binding);
        let slots = places.filter(|at| at.group == 0).map(|at| at.binding).collect();
        let (globals, body, pointees) = Default::default();
        Ok(Self { module, handle, function, slots, globals, body, pointees })
    }

    fn free_slot(&mut self) -> u32 {
        let free = (0..).find(|slot| !self.slots.contains(slot)).unwrap_or_default();
        self.slots.push(free);
        free
    }

    /// Gives each parameter a variable with its argument in it. Returns the call.
    fn load(&mut self, arguments: &[Type], input: &Packing) -> Result<String, String> {
        let (module, parameters) = (self.module, &self.function.arguments);
        let is_resource = |parameter: &naga::FunctionArgument| {
            matches!(
                module.types[parameter.ty].inner,
                TypeInner::Image { .. } | TypeInner::Sampler { .. }
            )
        };
        let wanted = parameters.iter().filter(|parameter| !is_resource(parameter)).count();
        if wanted != arguments.len() {
            let besides =
                if wanted < parameters.len() { " besides its textures and samplers" } else { "" };
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(format!(
                "it takes {wanted} argument{plural}{besides}, and is given `{}`",
                tuple(arguments)
            ));
        }
        let (mut given, mut passed) = (arguments.iter().zip(&input.offsets), Vec::new());
        for parameter in parameters {
            let name = parameter.name.as_deref().unwrap_or_default();
            let spelt = |ty| module.to_ctx().type_to_string(ty);
            let Some((rust, offset)) = (!is_resource(parameter)).then(|| given.next()).flatten()
            else {
                let (slot, ty) = (self.free_slot(), spelt(parameter.ty));
                _ = writeln!(
                    self.globals,
                    "@group(0) @binding({slot}) var {RESOURCE}{name}: {ty};"
                );
                passed.push(format!("{RESOURCE}{name}"));
                continue;
            };
            let variable = &format!("drift_call_argument_{name}");
            let (ty, space) = match module.types[parameter.ty].inner {
                TypeInner::Pointer { base, space } => (base, Some(space)),
                _ => (parameter.ty, None),
            };
            // naga lets a function take pointers into no other spaces than these two.
            _ = match space {
                Some(AddressSpace::Private) => {
                    writeln!(self.globals, "var<private> {variable}: {};", spelt(ty))
                }
                _ => writeln!(self.body, "var {variable}: {};", spelt(ty)),
            };
            let place = Place { variable, offset: &format!("drift_call_from + {offset}u") };
            Marshal { module, direction: Direction::Load, code: &mut self.body }
                .copy(rust, ty, place)
                .map_err(|cause| format!("the argument `{name}`: {cause}"))?;
            passed.push(format!("{}{variable}", if space.is_some() { "&" } else { "" }));
            self.pointees.extend(space.map(|_| (variable.clone(), ty)));
        }
        Ok(format!("{}({})", self.function.name.as_deref().unwrap_or_default(), passed.join(", ")))
    }

    /// Makes the call, and stores what it returns and then, if they are asked for, its pointees.
    fn store(&mut self, call: &str, results: &[Type], output: &Packing) -> Result<(), String> {
        let returned =
            self.function.result.as_ref().map(|result| ("drift_call_result".to_owned(), result.ty));
        _ = writeln!(
            self.body,
            "{}{call};",
            if returned.is_some() { "var drift_call_result = " } else { "" }
        );
        let least = usize::from(returned.is_some());
        let values = Vec::from_iter(returned.into_iter().chain(std::mem::take(&mut self.pointees)));
        if ![least, values.len()].contains(&results.len()) {
            let types = Vec::from_iter(
                values.iter().map(|(_, ty)| self.module.to_ctx().type_to_string(*ty)),
            );
            let with_pointees = match values.len() > least {
                true => format!(", or `{}` with what its pointers point to", tuple(&types)),
                false => String::new(),
            };
            let (gives, asked) = (tuple(&types[..least]), tuple(results));
            return Err(format!("it gives `{gives}`{with_pointees}, and `{asked}` is asked for"));
        }
        for (((variable, ty), rust), offset) in values.iter().zip(results).zip(&output.offsets) {
            let place = Place { variable, offset: &format!("drift_call_to + {offset}u") };
            let what = match variable.strip_prefix("drift_call_argument_") {
                Some(name) => format!("what `{name}` points to"),
                None => "the result".into(),
            };
            Marshal { module: self.module, direction: Direction::Store, code: &mut self.body }
                .copy(rust, *ty, place)
                .map_err(|cause| format!("{what}: {cause}"))?;
        }
        Ok(())
    }

    /// The text to put after the function's. Each call has a workgroup or a quad to itself, so it
    /// shares no memory with another, and its derivatives are 0.
    fn finish(
        self,
        [from, to]: [u32; 2],
        [input, output]: [&Packing; 2],
        is_drawn: bool,
    ) -> String {
        let Self { globals, body, .. } = self;
        let (start, vertex) = match is_drawn {
            true => (
                "@fragment fn drift_call_fragment(@builtin(position) drift_call_pixel: vec4f) -> @location(0) vec4f {
                let drift_call_cell = vec2u(drift_call_pixel.xy) / 2u;"
                    .to_owned(),
                "@vertex fn drift_call_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
                return vec4f(f32(corner % 2u) * 2.0 - 1.0, 1.0 - f32(corner / 2u) * 2.0, 0.0, 1.0);\n}",
            ),
            false => (
                format!("@compute @workgroup_size(1) fn {COMPUTE_ENTRY}(@builtin(workgroup_id) drift_call_cell: vec3u) {{"),
                "",
            ),
        };
        let end = if is_drawn { "return vec4f();" } else { "" };
        format!(
            "
@group(0) @binding({from}) var<storage> drift_call_input: array<u32>;
@group(0) @binding({to}) var<storage, read_write> drift_call_output: array<u32>;
{globals}
{start}
let drift_call_row = drift_call_cell.y * {COLUMNS}u + drift_call_cell.x;
let drift_call_from = drift_call_row * {}u;
let drift_call_to = drift_call_row * {}u;
if drift_call_from / 4u < arrayLength(&drift_call_input) {{
{body}drift_call_output[drift_call_to / 4u] = 1u;
}}
{end}
}}
{vertex}
",
            input.stride, output.stride
        )
    }
}

/// Types as Rust would list them.
fn tuple(types: &[impl ToString]) -> String {
    match &Vec::from_iter(types.iter().map(ToString::to_string))[..] {
        [only] => only.clone(),
        names => format!("({})", names.join(", ")),
    }
}

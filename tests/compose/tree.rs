//! A project in a temporary folder, and ways to build and run it.

use crate::support::gpu;
use drift_shaders::tool::Expand;
use drift_shaders::{Build, Error, Output};
use drift_types::table::Table;
use std::path::{Path, PathBuf};
use std::process::Command;
use wgpu::util::DeviceExt;

/// `OUT` and `MAIN` in a tree's files stand for these.
const OUT: &str = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;";
const MAIN: &str = "@compute @workgroup_size(1) fn main()";

pub struct Tree(tempfile::TempDir);

/// A project from one string, in which a line `-- PATH` starts each file. The text before the
/// first is `main.wgsl`. With no `drift.toml` it gets one with the shader `main`, whose features
/// are the lines under `-- features`.
pub fn tree(files: &str) -> Tree {
    with_root("main.wgsl", files)
}

/// The same, where the first file is `main.wesl`.
pub fn wesl(files: &str) -> Tree {
    with_root("main.wesl", files)
}

fn with_root(root: &str, files: &str) -> Tree {
    let tree = Tree(tempfile::Builder::new().prefix("tree").tempdir().unwrap());
    let manifest = &format!("[shaders.main]\nsource = \"{root}\"\n[shaders.main.features]\n");
    tree.write("drift.toml", manifest);
    let files = String::from_iter(files.lines().flat_map(|line| [line.trim_start(), "\n"]));
    for file in format!("{root}\n{files}").split("\n-- ") {
        match file.split_once('\n').unwrap_or((file, "")) {
            ("features", text) => tree.write("drift.toml", format!("{manifest}{text}")),
            (path, text) => tree.write(path, expanded(text)),
        }
    }
    tree
}

fn expanded(text: &str) -> String {
    text.replace("OUT;", OUT).replace("MAIN {", &format!("{MAIN} {{")) + "\n"
}

impl Tree {
    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.dir().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no `{from}`");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn build(&self) -> Build {
        Build::new().manifest(self.dir())
    }

    #[track_caller]
    pub fn compile(&self) -> Output {
        self.build().compile().unwrap()
    }

    #[track_caller]
    pub fn table(&self) -> Table {
        Table::from_bytes(self.compile().table_bytes()).unwrap()
    }

    /// Paths are relative to the tree in what this returns.
    pub fn plain(&self, message: impl ToString) -> String {
        message
            .to_string()
            .replace(&format!("{}{}", self.dir().display(), std::path::MAIN_SEPARATOR), "")
    }

    #[track_caller]
    pub fn errors(&self) -> Vec<String> {
        let error = self.build().compile().expect_err("it should not build");
        error.diagnostics().iter().map(|diagnostic| self.plain(diagnostic)).collect()
    }

    /// Puts top-level keys or tables before the rest of the manifest.
    pub fn with_settings(self, settings: &str) -> Self {
        self.write("drift.toml", format!("{settings}\n{}", self.read("drift.toml")));
        self
    }

    /// Gives the shader `main` one more key.
    pub fn with_key(self, line: &str) -> Self {
        self.edit("drift.toml", "[shaders.main]\n", &format!("[shaders.main]\n{line}\n"));
        self
    }

    #[track_caller]
    pub fn warnings(&self) -> Vec<String> {
        self.compile().warnings().iter().map(|warning| self.plain(warning)).collect()
    }

    /// Asserts that it builds with one warning, which has each of `words`.
    #[track_caller]
    pub fn warns(&self, words: &[&str]) {
        let warnings = self.warnings();
        assert_eq!(warnings.len(), 1, "\n{}", warnings.join("\n\n"));
        assert_says(&warnings[0], words);
    }

    /// Asserts that there is one error, and that it has each of `words`.
    #[track_caller]
    pub fn refuses(&self, words: &[&str]) {
        let errors = self.errors();
        assert_eq!(errors.len(), 1, "\n{}", errors.join("\n\n"));
        assert_says(&errors[0], words);
    }

    /// One variant of `main`, for settings such as `A,N=2`.
    pub fn expand(&self, set: &str) -> Result<String, Error> {
        let set = set.split(',').filter(|part| !part.is_empty());
        let set = set.map(|part| part.split_once('=').unwrap_or((part, "true")));
        let set = set.map(|(name, value)| (name.into(), value.into())).collect();
        Ok(Expand { shader: "main".into(), set, ..Expand::default() }.run(&self.build())?.wgsl)
    }

    /// Asserts what a variant leaves in `out`, and that the table has the text that ran.
    #[track_caller]
    pub fn computes(&self, set: &str, expected: &[u32]) -> &Self {
        let (table, wgsl) = (self.table(), self.expand(set).unwrap());
        let shader = table.shader("main").unwrap();
        let program = shader.variant(shader.features.parse(set).unwrap()).unwrap();
        assert_eq!(table.wgsl(shader, program.text), wgsl);
        assert_eq!(dispatch(&wgsl, "main", &[])[..expected.len()], *expected, "\n{wgsl}");
        self
    }
}

/// Also asserts that no name of drift's or naga's making shows.
#[track_caller]
pub fn assert_says(message: &str, words: &[impl AsRef<str>]) {
    for word in words.iter().map(AsRef::as_ref) {
        assert!(message.contains(word), "no `{word}` in:\n{message}");
    }
    for mangled in ["_0drift", "X_naga_oil", "naga::", "__drift", "panicked"] {
        assert!(!message.contains(mangled), "`{mangled}` in:\n{message}");
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The `drift` command, with a cache that is not the user's.
pub fn command(dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drift"));
    command
        .current_dir(dir)
        .env("DRIFT_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

pub fn drift(dir: &Path, arguments: &[&str]) -> Ran {
    let output = command(dir).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs one workgroup and returns binding 0, which starts as 1 KiB of zeroes. Bindings 1
/// (storage) and 2 (uniform) hold 0, 1, 2 and so on.
pub fn dispatch(wgsl: &str, entry: &str, constants: &[(&str, f64)]) -> Vec<u32> {
    use wgpu::{BufferBindingType as Kind, BufferUsages as Usage};

    let gpu = gpu();
    let device = &gpu.device;
    let kinds =
        [Kind::Storage { read_only: false }, Kind::Storage { read_only: true }, Kind::Uniform];
    let entries =
        Vec::from_iter((0..).zip(kinds).map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        }));
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    });
    let buffers = [0, 1, 1].map(|step| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&Vec::from_iter((0..256u32).map(|at| at * step))),
            usage: Usage::STORAGE | Usage::UNIFORM | Usage::COPY_SRC,
        })
    });
    let entry_of = |(binding, buffer)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::Buffer::as_entire_binding(buffer),
    };
    let entries = Vec::from_iter((0..).zip(&buffers).map(entry_of));
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some(entry),
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    bytemuck::pod_collect_to_vec(&gpu.read_buffer(&buffers[0]))
}

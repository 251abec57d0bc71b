//! Crates outside the workspace, built by cargo as a user's would be.
//!
//! They share a target folder that is kept between runs, since each needs its own build of wgpu.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

struct Crate(PathBuf);

fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside")
}

/// Whether a command succeeds, and all that it prints.
fn run(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    )
}

/// Copies as git checks out on Windows: a symbolic link becomes a file that holds its target.
fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        let is_kept = !from.ends_with(".git") && !from.ends_with("target");
        match from.read_link() {
            _ if !is_kept || from.join("CACHEDIR.TAG").exists() => {}
            Ok(target) => std::fs::write(to, target.to_str().unwrap()).unwrap(),
            Err(_) if from.is_dir() => copy_folder(&from, &to),
            Err(_) => _ = std::fs::copy(from, to).unwrap(),
        }
    }
}

impl Crate {
    fn init(dir: PathBuf) -> Self {
        Self::init_with(dir, &["--path", CHECKOUT])
    }

    fn init_with(dir: PathBuf, flags: &[&str]) -> Self {
        let this = Self(dir);
        std::fs::create_dir(&this.0).unwrap();
        this.drift(&[&["init", "."], flags].concat());
        std::fs::copy(Path::new(CHECKOUT).join("Cargo.lock"), this.0.join("Cargo.lock")).unwrap();
        this
    }

    /// A copy of what release 0.1's `drift init` wrote.
    fn of_release_0_1(dir: PathBuf) -> Self {
        copy_folder(&Path::new(CHECKOUT).join("tests/release-0.1/starter"), &dir);
        std::fs::copy(Path::new(CHECKOUT).join("Cargo.lock"), dir.join("Cargo.lock")).unwrap();
        let this = Self(dir);
        this.edit("Cargo.toml", "../../..", &CHECKOUT.replace('\\', "/"));
        this
    }

    fn drift(&self, arguments: &[&str]) {
        let (ok, said) = run(Command::new(env!("CARGO_BIN_EXE_drift"))
            .current_dir(&self.0)
            .arg("--no-cache")
            .args(arguments));
        assert!(ok, "{said}");
    }

    fn command(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.0).args(arguments.split(' ')).env("CARGO_TARGET_DIR", target_dir());
        // The quickest build, as cargo's defaults would make the build script.
        cargo
            .env("CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        cargo
            .env("CARGO_TERM_COLOR", "never")
            .env("INSTA_UPDATE", "no")
            .env("INSTA_OUTPUT", "diff");
        cargo
    }

    #[track_caller]
    fn cargo(&self, arguments: &str) -> String {
        let (ok, said) = run(&mut self.command(arguments));
        assert!(ok, "{said}");
        said
    }

    #[track_caller]
    fn cargo_fails(&self, arguments: &str, words: &[&str]) {
        let (ok, said) = run(&mut self.command(arguments));
        assert!(!ok && words.iter().all(|word| said.contains(word)), "{said}");
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.join(path)).unwrap()
    }

    /// A file system's own clock may be too coarse for cargo to see a change that follows a build.
    fn write(&self, path: &str, text: &str) {
        std::fs::write(self.0.join(path), text).unwrap();
        std::fs::File::options()
            .write(true)
            .open(self.0.join(path))
            .unwrap()
            .set_modified(SystemTime::now())
            .unwrap();
    }

    #[track_caller]
    fn edit(&self, path: &str, from: &str, to: &str) {
        assert!(self.read(path).contains(from), "{path} has no `{from}`");
        self.write(path, &self.read(path).replace(from, to));
    }

    fn reruns_build_script(&self) -> bool {
        self.cargo("build --verbose")
            .lines()
            .any(|line| line.contains("Running") && line.contains("build-script-build`"))
    }

    /// The version of each package of wgpu's own in the crate's graph, of any kind.
    fn wgpu_versions(&self) -> BTreeSet<String> {
        let tree = self.cargo("tree --prefix none");
        let of_wgpu = tree.lines().filter(|line| line.starts_with("wgpu"));
        of_wgpu.filter_map(|line| Some(line.split([' ', '.']).nth(1)?.to_owned())).collect()
    }

    /// Replaces the program with one that draws with a slimmer drift-lit, from the crate `source`.
    #[track_caller]
    fn draws_with_slim_lit(&self, source: &str) {
        self.edit("Cargo.toml", "[dependencies]", &format!("[dependencies]\ndrift-lit = {source}"));
        let slim = "[libraries]\ndrift-lit = {}\n[shaders.slim]\nextends = 'drift-lit::lit'\n\
                    keep = ['CUTOUT', 'SHADOWS']\n";
        self.write("drift.toml", &(self.read("drift.toml") + slim));
        self.write("src/main.rs", include_str!("fixtures/slim_lit.rs"));
        assert!(self.cargo("run").contains("drew CUTOUT"));
        let pixels = self.picture();
        let [red, green, blue, _] = pixels[(128 * 512 + 256) * 4..][..4] else { unreachable!() };
        assert!(red > 100 && red / 2 > green.max(blue) && pixels[..3] == [0; 3]);
    }

    fn picture(&self) -> Vec<u8> {
        let file = std::io::BufReader::new(std::fs::File::open(self.0.join("sky.png")).unwrap());
        let mut pixels = vec![0; 512 * 256 * 4];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
        pixels
    }

    /// Runs the program, and asserts that it drew a dark blue sky with some stars.
    #[track_caller]
    fn draws_the_night(&self) {
        assert!(!self.cargo("run").contains("warning"));
        let pixels = self.picture();
        let (stars, sky): (Vec<_>, Vec<_>) =
            pixels[..512 * 16 * 4].chunks(4).partition(|pixel| pixel[0] > 200);
        assert!((4..40).contains(&stars.len()), "{} stars", stars.len());
        // 0.08 of (0.1, 0.25, 0.9), in sRGB.
        assert!(
            sky.iter()
                .all(|pixel| pixel.iter().zip([22, 39, 76, 255]).all(|(a, b)| a.abs_diff(b) <= 1))
        );
    }
}

#[test]
fn a_crate_embeds_its_table_with_a_build_script() {
    let scratch = tempfile::tempdir().unwrap();
    let game = Crate::init(scratch.path().join("scripted"));
    let records = game.read("shaders/records.wgsl");
    game.draws_the_night();
    assert!(game.cargo("test").contains("1 passed"));
    assert!(!game.cargo("tree").contains("naga_oil"));
    assert_eq!(game.read("shaders/records.wgsl"), records);

    game.edit("src/main.rs", "drew", "rendered");
    game.write("notes.txt", "not a shader");
    assert!(!game.reruns_build_script());
    game.write("shaders/more.wgsl", "const MORE = 1;");
    assert!(game.reruns_build_script());
    std::fs::remove_file(game.0.join("shaders/more.wgsl")).unwrap();
    assert!(game.reruns_build_script() && !game.reruns_build_script());

    game.edit("shaders/sky.wgsl", "color *= 0.08", "color *= dim");
    game.cargo_fails(
        "build",
        &["error: scripted@0.1.0: no definition", "sky.wgsl:22:14", "NIGHT is on"],
    );
    game.edit("shaders/sky.wgsl", "dim", "0.5");
    game.cargo_fails(
        "test",
        &["-    color *= 0.08;", "+    color *= 0.5;", "+#if NIGHT", "module-sky.snap"],
    );
    game.write("snapshots/shaders/of_another_test.snap", "kept");
    assert!(run(game.command("test").env("INSTA_UPDATE", "always")).0);
    assert_eq!(game.read("snapshots/shaders/of_another_test.snap"), "kept");
    game.cargo("test");
    game.write("snapshots/shaders/module-gone.snap", "");
    game.cargo_fails("test", &["module-gone.snap is no longer used"]);

    game.edit("src/main.rs", "with_night", "with_nihgt");
    game.cargo_fails("build", &["no method named `with_nihgt`"]);
}

#[test]
fn a_crate_embeds_a_checked_in_table_with_the_runtime_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let game = Crate::init(scratch.path().join("prebuilt"));
    game.drift(&["build", ".", "--out", "src"]);
    std::fs::remove_file(game.0.join("build.rs")).unwrap();
    let cargo_toml = game.read("Cargo.toml");
    let (kept, _) = cargo_toml.split_once("[build-dependencies]").unwrap();
    game.write("Cargo.toml", kept);
    game.edit(
        "src/main.rs",
        "mod shaders {\n    drift_runtime::include_shaders!();\n}",
        "mod shaders;",
    );
    game.draws_the_night();

    let dependencies = game.cargo("tree --package drift-runtime --edges normal --prefix none");
    let names = Vec::from_iter(dependencies.lines().filter_map(|line| line.split(' ').next()));
    assert!(names.contains(&"wgpu"));
    for heavy in [
        "drift-shaders",
        "naga_oil",
        "regex",
        "toml",
        "tokio",
        "smol",
        "futures-executor",
        "pollster",
    ] {
        assert!(!names.contains(&heavy), "drift-runtime depends on {heavy}");
    }

    game.edit("src/gpu/mod.rs", "pub haze: f32", "pub haze: u32");
    game.cargo_fails(
        "build",
        &["`crate::gpu::Sky` is not the record that the shaders were built with"],
    );
}

#[test]
fn a_crate_builds_a_slimmer_drift_lit_by_naming_it() {
    let scratch = tempfile::tempdir().unwrap();
    let game = Crate::init(scratch.path().join("slim"));
    game.draws_with_slim_lit(&format!("{{ path = '{CHECKOUT}/drift-lit' }}"));
    // `cargo update` can move a library without touching any file that the last build read.
    assert!(!game.reruns_build_script());
    game.write("Cargo.lock", &game.read("Cargo.lock"));
    assert!(game.reruns_build_script());
}

#[test]
fn the_starter_of_release_0_1_draws_and_keeps_its_snapshots() {
    let scratch = tempfile::tempdir().unwrap();
    let game = Crate::of_release_0_1(scratch.path().join("starter"));
    let records = game.read("shaders/records.wgsl");
    game.draws_the_night();
    assert!(game.cargo("test").contains("1 passed"));
    assert_eq!(game.read("shaders/records.wgsl"), records);
}

#[test]
fn wgpu_30_draws_from_a_checkout_without_links_and_beside_wgpu_31() {
    let scratch = tempfile::tempdir().unwrap();
    let checkout = scratch.path().join("drift");
    copy_folder(Path::new(CHECKOUT), &checkout);
    let checkout = checkout.to_str().unwrap();
    let game = Crate::init_with(scratch.path().join("old"), &["--path", checkout, "--wgpu", "30"]);
    game.draws_the_night();
    game.draws_with_slim_lit(&format!(
        "{{ package = 'drift-lit-wgpu30', path = '{checkout}/drift-lit-wgpu30' }}"
    ));
    assert_eq!(game.wgpu_versions(), ["v30".to_owned()].into());

    // One generated file serves a crate of each version, in one program.
    let new = Crate::init_with(scratch.path().join("new"), &["--path", checkout]);
    game.write(
        "src/lib.rs",
        "pub mod gpu;\npub mod shaders { drift_runtime::include_shaders!(); }",
    );
    new.edit("Cargo.toml", "[dependencies]", "[dependencies]\nold.path = '../old'");
    let same = "assert_eq!(old::shaders::SkyKey::new().variant()?.wgsl(), SkyKey::new().variant()?.wgsl());";
    new.edit("src/main.rs", "let instance", &format!("{same}\nlet instance"));
    new.draws_the_night();
    assert_eq!(new.wgpu_versions(), ["v30", "v31"].map(String::from).into());
}

#[test]
fn a_crate_has_keys_wgsl_and_reflection_with_no_wgpu() {
    let scratch = tempfile::tempdir().unwrap();
    let game = Crate::init_with(scratch.path().join("own"), &["--path", CHECKOUT, "--wgpu", "27"]);
    let said = game.cargo("run");
    for words in ["color *= 0.08;", "vertex stage starts at `vertex`", "`sky` at 0", "32 bytes"] {
        assert!(said.contains(words) && !said.contains("warning"), "{said}");
    }

    // A library's WGSL serves it, though that library's Rust needs wgpu.
    let slim = format!(
        "[libraries]\ndrift-lit.path = '{CHECKOUT}/drift-lit'\n[shaders.slim]\n\
         extends = 'drift-lit::lit'\nkeep = ['SHADOWS']\n"
    );
    game.write("drift.toml", &(game.read("drift.toml") + &slim));
    let key = "SkyKey::default().with_night(true).with_stars(true)";
    game.edit("src/main.rs", key, "shaders::SlimKey::new().with_shadows(shaders::Shadows::Map)");
    assert!(game.cargo("run").contains("shadow_visibility"));
    assert!(game.wgpu_versions().is_empty());
}

#[test]
fn a_crate_without_the_composer_has_only_its_prebuilt_keys() {
    let scratch = tempfile::tempdir().unwrap();
    let game = Crate::init_with(scratch.path().join("ship"), &["--path", CHECKOUT, "--wgpu", "27"]);
    let on_demand = "[shaders.sky]\nvariants = 'on-demand'\nprebuilt = ['shipped.usage']\n";
    game.edit("drift.toml", "[shaders.sky]\n", on_demand);
    game.write("shipped.usage", "drift-usage 1\nsky opaque NIGHT,STARS\n");
    assert!(game.cargo("run").contains("color *= 0.08;"));
    game.write("shipped.usage", "drift-usage 1\n");
    game.cargo_fails("run", &["NotPrebuilt"]);
}

#[test]
fn wgpu_30_draws_from_packages() {
    let scratch = tempfile::tempdir().unwrap();
    let mut package = Command::new(env!("CARGO"));
    package.args(["package", "--workspace", "--no-verify", "--allow-dirty", "--target-dir"]);
    let (ok, said) = run(package.arg(scratch.path()).current_dir(CHECKOUT));
    assert!(ok, "{said}");

    let packages = scratch.path().join("package");
    let mut patches = String::from("[patch.crates-io]\n");
    for file in Vec::from_iter(packages.read_dir().unwrap().map(|entry| entry.unwrap().file_name()))
    {
        let Some(folder) = file.to_str().unwrap().strip_suffix(".crate") else { continue };
        assert!(run(Command::new("tar").arg("-xzf").arg(&file).current_dir(&packages)).0);
        let name = folder.rsplit_once('-').unwrap().0;
        patches += &format!("{name}.path = '{}'\n", packages.join(folder).display());
    }
    let flags = ["--path", packages.to_str().unwrap(), "--wgpu", "30"];
    let game = Crate::init_with(scratch.path().join("packaged"), &flags);
    game.write("Cargo.toml", &(game.read("Cargo.toml") + &patches));
    game.draws_with_slim_lit("{ package = 'drift-lit-wgpu30', version = '0.1' }");
}

/// A package that mirrors another's source needs all that the source does.
#[test]
fn the_packages_for_wgpu_30_have_the_features_and_dependencies_of_the_others() {
    let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec().unwrap();
    let outline = |name: &str| {
        let package = metadata.packages.iter().find(|package| package.name == name).unwrap();
        let ordinary = package.dependencies.iter();
        let ordinary = ordinary.filter(|used| used.kind == cargo_metadata::DependencyKind::Normal);
        let lines = ordinary.map(|used| {
            let key = used.rename.as_ref().unwrap_or(&used.name);
            format!("{key} {:?} {} {:?}", used.features, used.optional, used.target)
        });
        (BTreeSet::from_iter(lines), &package.features)
    };
    for name in ["drift-lit", "drift-runtime"] {
        assert_eq!(outline(&format!("{name}-wgpu30")), outline(name));
    }
}

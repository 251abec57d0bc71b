//! Files as people save them give the table that clean ones do.

use crate::tree::{Tree, tree};

fn clean() -> Tree {
    tree(
        "#import fx::noise
        OUT; MAIN {
        #if A
            out[0] = noise::grain(); // é
        #endif
        }
        -- fx/noise.wgsl
        fn grain() -> u32 { return 1u; }
        -- features
        A = {}",
    )
}

#[track_caller]
fn assert_same_table(tree: &Tree) {
    assert_eq!(tree.compile().table_bytes(), clean().compile().table_bytes());
}

#[test]
fn marks_line_endings_and_blanks_change_nothing() {
    let saves: [fn(&str) -> String; 5] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace(' ', "\t"),
        |text| text.trim_end().to_owned(),
        |text| text.replace('\n', "  \n\t  "),
    ];
    for save in saves {
        let tree = clean();
        ["drift.toml", "main.wgsl", "fx/noise.wgsl"]
            .iter()
            .for_each(|path| tree.write(path, save(&tree.read(path))));
        assert_same_table(&tree);
    }
}

#[test]
fn paths_may_have_spaces_any_script_and_backslashes() {
    let tree = clean();
    tree.write("my shadérs/深/main.wgsl", tree.read("main.wgsl"));
    tree.write("my shadérs/深/fx/noise.wgsl", tree.read("fx/noise.wgsl"));
    tree.edit("drift.toml", "\"main.wgsl\"", r"'.\my shadérs\深\main.wgsl'");
    tree.edit("drift.toml", "[shaders.main]", "include = ['my shadérs\\深\\']\n[shaders.main]");
    assert_same_table(&tree);
}

#[test]
fn hidden_folders_and_target_are_passed_over() {
    let tree = clean();
    for path in [".git/x.wgsl", "target/x.wgsl", "fx/.#noise.wgsl"] {
        tree.write(path, "#define_import_path fx::noise");
    }
    assert_same_table(&tree);
}

#[test]
fn include_folders_may_overlap() {
    let tree = clean();
    tree.edit("drift.toml", "[shaders.main]", "include = ['.', 'fx/..', './']\n[shaders.main]");
    assert_same_table(&tree);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_loops_end() {
    use std::os::unix::fs::symlink;

    let (tree, elsewhere) = (clean(), tempfile::tempdir().unwrap());
    std::fs::rename(tree.path("fx"), elsewhere.path().join("real")).unwrap();
    symlink(elsewhere.path().join("real"), tree.path("fx")).unwrap();
    symlink(tree.dir(), tree.path("fx/up")).unwrap();
    symlink(".", tree.path("here")).unwrap();
    symlink("self.wgsl", tree.path("self.wgsl")).unwrap();
    symlink("nowhere", tree.path("broken.wgsl")).unwrap();
    assert_same_table(&tree);
}

#[test]
fn another_encoding_is_named_with_its_file() {
    let text = "#define_import_path fx::noise\n// é\nfn grain() -> u32 { return 1u; }";
    let utf16 = Vec::from_iter(
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes),
    );
    let latin1 = Vec::from_iter(text.chars().map(|c| c as u8));
    for (bytes, cause) in [(utf16, "UTF-16"), (latin1, "line 2 is in another encoding")] {
        for path in ["fx/noise.wgsl", "main.wgsl", "drift.toml"] {
            let tree = clean();
            tree.write(path, &bytes);
            tree.refuses(&[path.rsplit('/').next().unwrap(), cause]);
        }
    }
}

#[test]
fn missing_files_are_named() {
    let tree = clean();
    std::fs::remove_file(tree.path("main.wgsl")).unwrap();
    tree.refuses(&["cannot read `main.wgsl`", "drift.toml:2:"]);
    std::fs::remove_file(tree.path("drift.toml")).unwrap();
    tree.refuses(&["cannot read `drift.toml`"]);
}

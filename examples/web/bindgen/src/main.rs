//! `bindgen WASM OUT` does what `wasm-bindgen --target web` does, with nothing to install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [wasm, out] = &arguments[..] else { return Err("usage: bindgen WASM OUT".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen.input_path(wasm).omit_default_module_path(false).web(true)?.generate(out)?)
}

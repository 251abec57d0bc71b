//! The life of the server, bad messages, and clients that can do little.

use crate::editor::Editor;
use crate::session::{MAIN, assert_has, manifest, session, session_with};
use serde_json::{Value, json};

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::spawn(folder.path());
    let symbols = |editor: &mut Editor| editor.request("workspace/symbol", json!({ "query": "" }));
    assert_eq!(symbols(&mut editor)["error"]["code"], -32002);
    let initialize = json!({ "processId": null, "rootUri": null, "capabilities": {} });
    assert_eq!(
        editor.ask("initialize", initialize.clone())["capabilities"]["textDocumentSync"]["change"],
        2
    );
    assert_eq!(editor.request("initialize", initialize)["error"]["code"], -32600);
    assert_eq!(symbols(&mut editor)["result"], json!([]));
    editor.ask("shutdown", Value::Null);
    assert_eq!(symbols(&mut editor)["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::start(folder.path(), json!({}));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    // Waiting closes its stdin.
    assert_eq!(Editor::start(folder.path(), json!({})).server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let mut s = session(&(manifest("main.wgsl") + "-- main.wgsl\nMAIN {}"));
    for (body, id, code) in [
        ("{ not json", Value::Null, -32700),
        ("[1, 2]", Value::Null, -32600),
        (r#"{"jsonrpc":"2.0","id":"x"}"#, json!("x"), -32600),
        (r#"{"jsonrpc":"2.0","id":7,"method":5}"#, json!(7), -32600),
        (r#"{"jsonrpc":"2.0","id":"y","method":"no/such"}"#, json!("y"), -32601),
        (r#"{"jsonrpc":"2.0","id":8,"method":"$/unknown"}"#, json!(8), -32601),
        (
            r#"{"jsonrpc":"2.0","id":9,"method":"textDocument/hover","params":{"position":-1}}"#,
            json!(9),
            -32602,
        ),
        (
            r#"{"jsonrpc":"2.0","id":10,"method":"workspace/executeCommand","params":{"command":"x"}}"#,
            json!(10),
            -32602,
        ),
    ] {
        s.send_frame(body);
        let response = s.response();
        assert_eq!(
            (response.get("id"), &response["error"]["code"]),
            (Some(&id), &json!(code)),
            "{body}"
        );
    }
    std::io::Write::write_all(
        s.server.stdin.as_mut().unwrap(),
        b"no header\r\nContent-Length: many\r\n\r\nstray",
    )
    .unwrap();
    s.notify("textDocument/didOpen", json!(3));
    s.notify("$/cancelRequest", json!({ "id": 99 }));
    let (uri, far) =
        (s.uri("main.wgsl"), json!({ "line": 4_000_000_000u32, "character": 4_000_000_000u32 }));
    for uri in [uri.as_str(), "file:///no/such.wgsl", "mailto:x"] {
        assert_eq!(
            s.ask("textDocument/hover", json!({ "textDocument": { "uri": uri }, "position": far })),
            Value::Null
        );
    }

    // Half of a surrogate pair is one unit, and a change past the end is at the end.
    s.show("main.wgsl");
    let changes = json!([{ "text": format!("/* HALF */ {MAIN} {{") }, { "range": { "start": far, "end": far }, "text": "x(); }" }]);
    let change = json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": uri, "version": 2 }, "contentChanges": changes } });
    s.send_frame(&change.to_string().replace("HALF", "\\ud83e"));
    assert_eq!(s.until_errors("main.wgsl", 1)[0]["range"]["start"]["character"], MAIN.len() + 10);
}

#[test]
fn a_client_gets_only_what_it_can_read() {
    let tree = manifest("main.wgsl")
        + "-- main.wgsl\nstruct S { a: f32 }\n#ifdef A\nconst x = 1;\n#endif\nMAIN { _ = x; _ = mux(1, 2); }";
    let mut s = session_with(
        &tree,
        json!({ "workspace": { "applyEdit": true, "didChangeWatchedFiles": { "dynamicRegistration": true } } }),
    );
    let error = s.show("main.wgsl").remove(0);
    assert_has(&error["message"], &["main.wgsl:3: it is declared here"]);
    assert_eq!(error.get("relatedInformation"), None);
    assert_eq!(
        s.others[0]["params"]["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );
    let hover = s.at("hover", "main.wgsl", "_ = $x")["contents"].take();
    assert!(hover["kind"] == "plaintext" && !hover.to_string().contains("```"));
    let document = json!({ "uri": s.uri("main.wgsl") });
    assert_eq!(
        s.ask("textDocument/documentSymbol", json!({ "textDocument": document }))[1]["containerName"],
        "S"
    );

    let context = json!({ "diagnostics": [], "only": ["quickfix"] });
    let commands = s.ask(
        "textDocument/codeAction",
        json!({ "textDocument": document, "range": error["range"], "context": context }),
    );
    s.ask("workspace/executeCommand", commands.as_array().unwrap().last().unwrap().clone());
    let edit = s.others.last().unwrap()["params"]["edit"].clone();
    s.apply(&edit);
    assert!(s.text("main.wgsl").contains("max(1, 2)"));
}

#[test]
fn a_stale_check_is_dropped() {
    let flags = String::from_iter((0..16).map(|index| format!("F{index} = {{}}\n")));
    let uses = String::from_iter((0..16).map(|index| format!("@if(F{index}) _ = {index};\n")))
        + &"_ = sin(1.0);\n".repeat(2_000);
    let head =
        "max_variants = 1000000\n[shaders.main]\nsource = 'main.wesl'\n[shaders.main.features]";
    let mut s = session(&format!("-- drift.toml\n{head}\n{flags}-- main.wesl\nMAIN {{\n{uses}}}"));
    // 65,536 long texts would take far longer than the client waits.
    let text = s.text("drift.toml");
    s.set("drift.toml", &text);
    assert_has(&s.at("hover", "drift.toml", "$F3")["contents"]["value"], &["F3 = {}"]);
    std::thread::sleep(std::time::Duration::from_millis(300));
    s.set("drift.toml", "undeclared = 'off'\nshaders.main.source = 'main.wesl'");
    s.diagnostics("drift.toml");
    assert_eq!(s.published[&s.uri("drift.toml")]["version"], 2);
}

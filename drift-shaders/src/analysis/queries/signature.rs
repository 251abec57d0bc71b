//! The signature of the call that is being typed.

use super::cursor::Cursor;
use crate::analysis::index::{Form, Site, Symbol, builtins};
use drift_compose::syntax::{NodeKind, TokenKind};
use std::ops::Range;

/// One way to call a function, or to make a struct.
#[derive(Clone, Debug)]
pub struct Signature {
    /// On one line.
    pub label: String,
    /// Where each parameter is in `label`, in bytes.
    pub parameters: Vec<Range<usize>>,
    /// What its author says of it.
    pub comment: String,
}

/// A call whose arguments hold the cursor.
#[derive(Clone, Debug)]
pub struct Call {
    /// One for each form of what is called. There is at least one.
    pub signatures: Vec<Signature>,
    /// The index of the argument that holds the cursor.
    pub argument: usize,
}

impl Signature {
    fn new(
        head: String,
        list: impl Iterator<Item = String>,
        result: &str,
        comment: String,
    ) -> Self {
        let (mut label, mut parameters) = (head + "(", Vec::new());
        for parameter in list {
            label += if parameters.is_empty() { "" } else { ", " };
            parameters.push(label.len()..label.len() + parameter.len());
            label += &parameter;
        }
        label.extend([")", if result.is_empty() { "" } else { " -> " }, result]);
        Self { label, parameters, comment }
    }

    fn of(form: Form<'_>) -> Option<Self> {
        let head = match form.node.kind {
            NodeKind::Function => format!("fn {}", form.name().text),
            NodeKind::Struct => form.name().str().into(),
            _ => return None,
        };
        let result = form.written_types().pop().map(|ty| form.spell(ty.range)).unwrap_or_default();
        Some(Self::new(head, form.fields().map(Form::signature), &result, form.comment()))
    }
}

impl Cursor<'_> {
    /// The innermost call around it of something that has a signature.
    pub fn call(&self) -> Option<Call> {
        let Site { file, view, token } = Site::before(self.file()?, self.offset)?;
        let (tree, mut depth, mut argument) = (&view.tree, 0, 0);
        for at in (1..=token).rev().take_while(|&at| !matches!(tree.text(at), ";" | "{" | "}")) {
            depth -= tree.tokens[at].nesting();
            argument += usize::from(depth == 0 && tree.text(at) == ",");
            if depth >= 0 {
                continue;
            }
            let has_list = tree.tokens[at - 1].kind == TokenKind::TemplateClose;
            let callee = if has_list {
                (1..at).rev().find(|&open| tree.closer(open) == at - 1)? - 1
            } else {
                at - 1
            };
            let is_call =
                tree.text(at) == "(" && !matches!(tree.text(callee.wrapping_sub(1)), "fn" | "@");
            let mut signatures = Vec::new();
            for symbol in
                self.snapshot.meanings(Site { file, view, token: callee }, tree.text(callee))
            {
                signatures
                    .extend(self.snapshot.forms(&symbol).into_iter().filter_map(Signature::of));
                if let Symbol::Builtin(name) = &symbol {
                    signatures.extend(builtins::named(name).into_iter().flat_map(|function| {
                        function.overloads().map(|parameters| {
                            Signature::new(
                                format!("fn {name}"),
                                parameters.into_iter(),
                                function.result,
                                function.comment.into(),
                            )
                        })
                    }));
                }
            }
            if is_call && !signatures.is_empty() {
                return Some(Call { signatures, argument });
            }
            (depth, argument) = (0, 0);
        }
        None
    }
}

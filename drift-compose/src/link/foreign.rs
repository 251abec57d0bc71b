//! Takes in a text that another composer has made, so that it is checked and stored as ours are.

use super::configured::{ConfiguredModule, Item};
use super::resolve::{ItemIndex, Link};
use super::root::Root;
use crate::base::{Fault, Name, NameMap, Span};
use crate::front::Declaration;
use crate::syntax::{self, Token};

/// Plain WGSL in which the author's names are replaced by words that nothing else uses.
#[derive(Default)]
pub struct ForeignText {
    /// The text.
    pub wgsl: String,
    /// For the word of each top-level declaration: its name, and where the author wrote that.
    pub declarations: NameMap<(Name, Span)>,
    /// For the word of each member and parameter that must keep its name: that name.
    pub fields: NameMap<Name>,
}

impl ForeignText {
    /// The text as one module that imports nothing. Each token gets the place of its declaration's
    /// name, which is all that is known of where it came from.
    pub(super) fn to_module(&self, root: &Root) -> Result<ConfiguredModule, Fault> {
        let (tokens, _) = syntax::lex(root.file, &self.wgsl, 0..self.wgsl.len());
        let (mut declarations, mut by_name) = (Vec::new(), NameMap::default());
        for extent in syntax::outline(&tokens) {
            let own = (extent.keyword..extent.range.end)
                .find_map(|at| Some((at, self.declarations.get(&tokens[at].text)?)));
            // A text is ordered by place, so what no author wrote gets one of its own, past the end.
            let unwritten = u32::MAX - declarations.len() as u32;
            let nowhere = Span { file: root.file, start: unwritten, end: unwritten };
            let span = own.map_or(nowhere, |(_, (_, span))| *span);
            if let Some(fault) = extent.fault {
                return Err(Fault { span: Some(span), labels: Vec::new(), ..fault });
            }
            let restored = Vec::from_iter(extent.range.map(|at| {
                let name = own.filter(|(own, _)| *own == at).map(|(_, (name, _))| name);
                let text = name.or(self.fields.get(&tokens[at].text)).unwrap_or(&tokens[at].text);
                Token { text: text.clone(), span, ..tokens[at] }
            }));
            let declaration = root.session.foreign_declaration(&restored)?;
            let word = own.map_or(&declaration.name.text, |(at, _)| &tokens[at].text);
            by_name.insert(word.clone(), ItemIndex(declarations.len()));
            declarations.push(declaration);
        }
        let links = |declaration: &Declaration| {
            let link = |name| by_name.get(name).map_or(Link::Builtin, |&item| Link::Own(item));
            declaration.uses.iter().map(link).collect()
        };
        let items = declarations.into_iter().map(|declaration| Item {
            links: links(&declaration),
            declaration,
            replaces: None,
            is_torn: false,
        });
        Ok(ConfiguredModule::of_items(root.file, items.collect()))
    }
}

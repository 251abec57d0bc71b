//! Where each token of an output was written.

use super::composed::ComposedShader;
use super::linked::LinkedDecl;
use crate::base::{FileId, Span};
use crate::front::{Declaration, Filled, with_stand_in_group};
use crate::syntax::lex;

/// The offset of each token of a text, and where it was written.
pub type Places = Vec<(u32, Span)>;

/// The places of a declaration's text, once a stand-in's uniform is in `stand_in_group`.
fn places(declaration: &Declaration, filled: &Filled, stand_in_group: Option<u32>) -> Places {
    let tokens = |text: &str| lex(FileId(0), text, 0..text.len()).0.into_iter().map(|t| t.span);
    let placed = with_stand_in_group(&filled.text, stand_in_group);
    let place = |(before, after): (Span, Span)| {
        (after.start, declaration.locate(filled, before.start as usize..before.end as usize))
    };
    tokens(&filled.text).zip(tokens(&placed)).map(place).collect()
}

impl Declaration {
    /// The places of a directive's text.
    pub fn places(&self) -> Places {
        places(self, &self.fill(|_, _| false), None)
    }
}

impl LinkedDecl {
    /// The places of its text in the output, for a shader with this `stand_in_group`.
    pub fn places(&self, stand_in_group: Option<u32>) -> Places {
        places(&self.declaration, &self.fill(), stand_in_group)
    }
}

impl ComposedShader {
    /// The places of its whole WGSL, for a shader with this `stand_in_group`.
    pub fn places(&self, stand_in_group: Option<u32>) -> Places {
        let directives = self.emitted.directives.lines.iter();
        let directives = directives.map(|line| (line.text.len(), line.places()));
        let decls = self.decls.iter().map(|decl| {
            (with_stand_in_group(decl.text(), stand_in_group).len(), decl.places(stand_in_group))
        });
        let (mut all, mut start) = (Places::new(), 0);
        for (len, places) in directives.chain(decls) {
            all.extend(places.into_iter().map(|(offset, span)| (start + offset, span)));
            start += len as u32 + 1;
        }
        all
    }
}

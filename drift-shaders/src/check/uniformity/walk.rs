//! The state of one walk over a function's body.

use super::builtins::Filters;
use super::graph::{Graph, Point};
use super::module_scope::Storage;
use super::summary::Summary;
use drift_compose::syntax::Tree;
use rustc_hash::FxHashMap;

/// What an expression or a name gives.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Point),
    /// A read-write storage texture.
    WrittenTexture(Point),
    /// Memory, which is read when a value is wanted.
    Reference(Place),
    Pointer(Place),
}

/// All or part of a variable.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub root: Root,
    /// What decides which part it is.
    pub address: Point,
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Root {
    /// An index into [`Walk::values`].
    Local(usize),
    /// Memory that the function does not own, and the token that names it.
    Outer(Storage, usize),
}

/// What a name from module scope means.
#[derive(Clone, Copy)]
pub(super) enum Outer<'a> {
    Builtin,
    Variable(Storage),
    Function(&'a Summary),
    /// A type, a constant or an override.
    Other,
}

/// What each variable in scope holds, in the order of their declarations.
pub(super) type Values = Vec<Point>;

pub(super) struct Walk<'a> {
    pub tree: &'a Tree,
    pub filters: Filters,
    pub outer: FxHashMap<&'a str, Outer<'a>>,
    pub graph: Graph,
    pub values: Values,
    /// The meanings of each local name, the innermost last.
    pub locals: FxHashMap<&'a str, Vec<Operand>>,
    /// The names that are in `locals`, in the order of their declarations.
    pub declared: Vec<&'a str>,
    /// The values at the `break`s of each open loop or switch, the innermost last.
    pub breaks: Vec<Option<Values>>,
    /// The same for the `continue`s of each open loop.
    pub continues: Vec<Option<Values>>,
    pub result: Point,
    /// For each parameter that points to a caller's variable, what is left there. Those variables
    /// are the first of `values`.
    pub left_behind: Vec<Point>,
}

impl<'a> Walk<'a> {
    pub fn new(tree: &'a Tree, filters: Filters, outer: FxHashMap<&'a str, Outer<'a>>) -> Self {
        let mut graph = Graph::default();
        Self {
            result: graph.open([]),
            tree,
            filters,
            outer,
            graph,
            values: Vec::new(),
            locals: FxHashMap::default(),
            declared: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
            left_behind: Vec::new(),
        }
    }

    pub fn declare(&mut self, name: &'a str, meaning: Operand) {
        self.locals.entry(name).or_default().push(meaning);
        self.declared.push(name);
    }

    /// A new variable that holds `value`.
    pub fn variable(&mut self, value: Point, address: Point) -> Place {
        self.values.push(value);
        Place { root: Root::Local(self.values.len() - 1), address, is_whole: true }
    }

    /// Runs `inner`, and then forgets what it has declared.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let (names, variables) = (self.declared.len(), self.values.len());
        let outcome = inner(self);
        for name in self.declared.drain(names..) {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
        self.values.truncate(variables);
        outcome
    }

    /// Adds the present values to `meeting`, a place that several paths reach.
    pub fn arrive(&mut self, meeting: Option<Values>) -> Option<Values> {
        let mut merged = self.values.clone();
        for (ours, theirs) in merged.iter_mut().zip(meeting.into_iter().flatten()) {
            *ours = self.graph.join(*ours, theirs);
        }
        Some(merged)
    }

    /// Goes on from `meeting`, with the variables that are in scope now.
    pub fn resume(&mut self, meeting: Option<Values>) {
        let pairs = self.values.iter_mut().zip(meeting.into_iter().flatten());
        pairs.for_each(|(value, merged)| *value = merged);
    }

    /// Notes what a `return` leaves in the caller's variables.
    pub fn leave(&mut self) {
        for (&left, &value) in self.left_behind.iter().zip(&self.values) {
            self.graph.link(left, value);
        }
    }
}

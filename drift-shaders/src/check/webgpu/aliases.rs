//! WGSL's alias analysis: a call may not reach one variable in two ways if either of them writes.

use naga::{
    AddressSpace, Block, Expression, Function, GlobalVariable, Handle, LocalVariable, Module, Span,
    Statement, TypeInner,
};
use rustc_hash::FxHashMap;

/// The variable or the parameter that a pointer comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Root {
    Parameter(u32),
    Global(Handle<GlobalVariable>),
    Local(Handle<LocalVariable>),
}

/// What a function and its callees access, and whether they write it.
type Accesses = FxHashMap<Root, bool>;

pub(super) struct Aliases<'a> {
    module: &'a Module,
    /// Of each function so far. `None` if no function takes a pointer.
    accesses: Option<Vec<Accesses>>,
    /// Whether some function takes a pointer that may be to a variable at module scope.
    follows_globals: bool,
}

impl<'a> Aliases<'a> {
    pub fn new(module: &'a Module) -> Self {
        let parameters = module.functions.iter().flat_map(|(_, function)| &function.arguments);
        let spaces = Vec::from_iter(parameters.filter_map(|p| match module.types[p.ty].inner {
            TypeInner::Pointer { space, .. } => Some(space),
            _ => None,
        }));
        let follows_globals = spaces.iter().any(|&space| space != AddressSpace::Function);
        Self { module, accesses: (!spaces.is_empty()).then(Vec::new), follows_globals }
    }

    /// Functions must come in the order of their arena, which has a callee before its callers.
    pub fn faults_of_next(&mut self, function: &Function) -> Vec<(Span, String)> {
        let Some(earlier) = &mut self.accesses else { return Vec::new() };
        let (mut own, mut faults) = (Accesses::default(), Vec::new());
        let mut note = |root: Option<Root>, writes: bool| match root {
            None | Some(Root::Local(_)) => {}
            Some(Root::Global(_)) if !self.follows_globals => {}
            Some(root) => *own.entry(root).or_default() |= writes,
        };
        for (_, expression) in function.expressions.iter() {
            if let Expression::Load { pointer } = *expression {
                note(root_of(self.module, function, pointer), false);
            }
        }
        for_each_statement(&function.body, &mut |statement, span| match statement {
            Statement::Store { pointer, .. } => {
                note(root_of(self.module, function, *pointer), true)
            }
            Statement::Call { function: callee, arguments, .. } => {
                let (mut reached, mut is_aliased) = (Accesses::default(), false);
                for (&root, &writes) in &earlier[callee.index()] {
                    let root = match root {
                        Root::Parameter(at) => {
                            root_of(self.module, function, arguments[at as usize])
                        }
                        other => Some(other),
                    };
                    note(root, writes);
                    let other = root.and_then(|root| reached.insert(root, writes));
                    is_aliased |= other.is_some_and(|other_writes| other_writes || writes);
                }
                let name = self.module.functions[*callee].name.as_deref().unwrap_or_default();
                faults.extend(is_aliased.then(|| {
                    let what = "reaches one variable in two ways, and writes it; pass a copy";
                    (span, format!("this call, in which `{name}` {what}"))
                }));
            }
            _ => {}
        });
        earlier.push(own);
        faults
    }
}

fn root_of(module: &Module, function: &Function, mut pointer: Handle<Expression>) -> Option<Root> {
    loop {
        pointer = match function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => base,
            Expression::FunctionArgument(at) => return Some(Root::Parameter(at)),
            Expression::LocalVariable(local) => return Some(Root::Local(local)),
            // naga lets no other pointer at module scope into a function.
            Expression::GlobalVariable(global) => {
                let is_private = module.global_variables[global].space == AddressSpace::Private;
                return is_private.then_some(Root::Global(global));
            }
            _ => return None,
        };
    }
}

/// Calls `visit` with each statement of `block` and of the blocks in it.
pub(super) fn for_each_statement(block: &Block, visit: &mut impl FnMut(&Statement, Span)) {
    let mut open = vec![block];
    while let Some(block) = open.pop() {
        for (statement, &span) in block.span_iter() {
            visit(statement, span);
            match statement {
                Statement::Block(inner) => open.push(inner),
                Statement::If { accept, reject, .. } => open.extend([accept, reject]),
                Statement::Switch { cases, .. } => open.extend(cases.iter().map(|case| &case.body)),
                Statement::Loop { body, continuing, .. } => open.extend([body, continuing]),
                _ => {}
            }
        }
    }
}

//! The rules for calls.

use super::builtins::{Rule, Spread, spread_of_result, uniform_argument};
use super::graph::Point;
use super::summary::{Cause, Demand, Dependence, Input, Source, Summary};
use super::walk::{Operand, Outer, Place, Root, Walk};
use drift_compose::syntax::Node;

impl Walk<'_> {
    /// The result of calling what the token at `callee` names.
    pub(super) fn call(&mut self, callee: usize, arguments: &[Node], flow: Point) -> Point {
        let operands = Vec::from_iter(arguments.iter().map(|node| self.loaded(node, flow)));
        let meaning = self.outer.get(self.tree.text(callee)).copied();
        if let Some(Outer::Function(summary)) = meaning {
            return self.call_function(callee, summary, &operands, flow);
        }
        let values = Vec::from_iter(operands.iter().map(|&operand| self.load(operand)));
        let result = self.graph.open(values.iter().copied().chain([flow]));
        if let Some(Outer::Builtin) = meaning {
            self.demand_for_builtin(callee, &values, flow);
            let name = &self.tree.tokens[callee];
            let spread = match operands.first() {
                Some(Operand::WrittenTexture(_)) if name.is("textureLoad") => {
                    Some(Spread::Invocations)
                }
                _ => spread_of_result(name.str()),
            };
            if let Some(spread) = spread {
                let cause = Cause::Result(name.text.clone());
                let source = self.graph.source(Source { spread, span: name.span, cause });
                self.graph.link(result, source);
            }
        }
        result
    }

    fn demand_for_builtin(&mut self, callee: usize, arguments: &[Point], flow: Point) {
        let name = &self.tree.tokens[callee];
        let Some(rule) = Rule::of(name.str()) else { return };
        let Some(severity) = self.filters.severity(rule) else { return };
        let demand = |is_of_argument| Demand {
            rule,
            severity,
            function: name.text.clone(),
            span: name.span,
            is_of_argument,
            branch: None,
            caller: None,
        };
        self.graph.demand(flow, demand(false));
        if let Some(&argument) = uniform_argument(name.str()).and_then(|at| arguments.get(at)) {
            self.graph.demand(argument, demand(true));
        }
    }

    fn call_function(
        &mut self,
        callee: usize,
        summary: &Summary,
        operands: &[Operand],
        flow: Point,
    ) -> Point {
        let caller = Some(self.tree.tokens[callee].span);
        for (input, demand) in &summary.demands {
            let point = self.supply(*input, operands, flow);
            self.graph.demand(point, Demand { caller, ..demand.clone() });
        }
        let result = self.outcome(&summary.result, operands, flow);
        // Each is computed from what the variables held before the call.
        let left = Vec::from_iter(
            summary.contents.iter().map(|(at, left)| (*at, self.outcome(left, operands, flow))),
        );
        for (at, value) in left {
            if let Some(&Operand::Pointer(place @ Place { root: Root::Local(index), .. })) =
                operands.get(at)
            {
                self.store(place, self.values[index], value);
            }
        }
        result
    }

    /// What a call gives for one of the callee's inputs.
    fn supply(&mut self, input: Input, operands: &[Operand], flow: Point) -> Point {
        let (Input::Value(at) | Input::Contents(at)) = input else { return flow };
        match (input, operands.get(at)) {
            (Input::Contents(_), Some(&Operand::Pointer(place))) => self.read(place),
            (_, operand) => operand.map_or(flow, |&operand| self.load(operand)),
        }
    }

    fn outcome(&mut self, dependence: &Dependence, operands: &[Operand], flow: Point) -> Point {
        let mut targets = vec![flow];
        targets.extend(dependence.source.clone().map(|source| self.graph.source(source)));
        targets.extend(dependence.inputs.iter().map(|&input| self.supply(input, operands, flow)));
        self.graph.open(targets)
    }

    /// Writes `value` to `place`. The rest of its variable keeps `old`.
    pub(super) fn store(&mut self, place: Place, old: Point, value: Point) {
        if let Root::Local(index) = place.root {
            let kept = (!place.is_whole).then_some(old);
            self.values[index] = self.graph.open([value, place.address].into_iter().chain(kept));
        }
    }
}

//! The loop-nest view: loops, trip counts, vector shapes and what is masked, and little else.

use super::Handle;
use super::iteration::Extent;
use crate::diagnostic::Result;
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scf::Loop;
use crate::dialects::vector::{self, Mask};
use crate::ir::{Ir, Mixed, Module, Op, OpRef, Traits, Type};

impl Handle {
    /// A short outline of the ops: their loops, trip counts, vector shapes and masks.
    pub fn loop_nest(&self) -> Result<String> {
        self.look(loop_nest)
    }
}

pub fn loop_nest(module: &Module, roots: &[OpRef]) -> String {
    let mut outline = Outline { module, lines: vec![] };
    roots.iter().for_each(|&root| outline.op(root, 0));
    let spelt = |(depth, text, count): &(usize, String, usize)| {
        let repeats = if *count > 1 { format!("  x{count}") } else { String::new() };
        format!("{}{text}{repeats}", "  ".repeat(*depth))
    };
    outline.lines.iter().map(spelt).collect::<Vec<_>>().join("\n")
}

struct Outline<'a> {
    module: &'a Module,
    /// Depth, text and how often it repeats.
    lines: Vec<(usize, String, usize)>,
}

impl Outline<'_> {
    fn op(&mut self, at: OpRef, depth: usize) {
        let (ir, op) = (self.module.unit(at.unit), at.op);
        if ir.regions(op).is_empty() || ir.is::<Structured>(op) {
            let name = if ir.is::<Structured>(op) { name(ir, op) } else { String::new() };
            return leaf(ir, op)
                .into_iter()
                .for_each(|text| self.add(depth, format!("{text}{name}")));
        }
        let heading = heading(self.module, at);
        let depth = depth + usize::from(heading.is_some());
        self.lines.extend(heading.map(|text| (depth - 1, text, 1)));
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        for inner in blocks.flat_map(|&block| ir.ops(block)) {
            self.op(self.module.resolve(OpRef { op: inner, ..at }), depth);
        }
    }

    fn add(&mut self, depth: usize, text: String) {
        match self.lines.last_mut() {
            Some(last) if (last.0, &last.1) == (depth, &text) => last.2 += 1,
            _ => self.lines.push((depth, text, 1)),
        }
    }
}

/// The line for an op that holds others.
fn heading(module: &Module, at: OpRef) -> Option<String> {
    let (ir, op) = (module.unit(at.unit), at.op);
    if let Some(symbol) = module.symbol_name(at) {
        return Some(format!("@{symbol}"));
    }
    let Some(counted) = ir.cast::<Loop>(op) else {
        let is_shown = !ir.is::<Mask>(op) && !ir.has(op, Traits::SYMBOL_TABLE);
        return is_shown.then(|| ir.name(op).into());
    };
    let trips: Vec<String> = Extent::all(ir, op)?.into_iter().map(spell).collect();
    let mut text = format!("{} {} trips", ir.name(op), trips.join(" x "));
    let steps: Vec<_> = counted.axes(ir).into_iter().flatten().map(|axis| axis.step).collect();
    if steps.iter().any(|step| step.as_static() != Some(1)) {
        let spell = |step: &Mixed| step.as_static().map_or("?".into(), |n| n.to_string());
        text += &format!(", step {}", steps.iter().map(spell).collect::<Vec<_>>().join(" x "));
    }
    let carried = ir.types(ir.results(op)).into_iter().filter(|ty| !ty.is_tensor());
    let carried: Vec<String> = carried.map(|ty| ty.to_string()).collect();
    match &carried[..] {
        [] => {}
        [first, rest @ ..] if rest.len() > 1 && rest.iter().all(|ty| ty == first) => {
            text += &format!(", carries {} x {first}", carried.len());
        }
        _ => text += &format!(", carries {}", carried.join(", ")),
    }
    Some(
        text + if counted.runs_on_threads(ir) { ", on threads" } else { "" }
            + name(ir, op).as_str(),
    )
}

/// What stands after an op to show its name, unless the loop around it shows the same.
fn name(ir: &Ir, op: Op) -> String {
    let is_shown =
        ir.enclosing::<Loop>(op).is_some_and(|outer| ir.location(outer) == ir.location(op));
    ir.origin(op)
        .name()
        .filter(|_| !is_shown)
        .map(|name| format!("  // {name}"))
        .unwrap_or_default()
}

/// The line for an op that computes or moves data; none for index arithmetic, views and masks.
fn leaf(ir: &Ir, op: Op) -> Option<String> {
    let name = ir.name(op);
    if let Some(structured) = ir.cast::<Structured>(op) {
        let loops = Extent::all(ir, op)?.into_iter().zip(structured.iterators(ir));
        let mark = |kind| if kind == IteratorType::Reduction { " (reduction)" } else { "" };
        let loops: Vec<String> = loops.map(|(extent, kind)| spell(extent) + mark(kind)).collect();
        return Some(format!("{name} {}", loops.join(" x ")).trim_end().into());
    }
    if ir.has(op, Traits::TERMINATOR) || ir.has(op, Traits::CONSTANT) || ir.has(op, Traits::VIEW) {
        return None;
    }
    let is_mask = |ty: &Type| ty.is_vector() && ty.element() == Type::I1;
    let types = ir.results(op).iter().chain(ir.operands(op)).map(|&value| ir.ty(value));
    let touches_memory = ir.accesses(op).any(|(_, access)| !access.is_empty());
    let data = types.clone().filter(|ty| ty.is_vector() && !is_mask(ty));
    let Some(widest) = data.rev().max_by_key(|ty| ty.element_count()) else {
        let is_shown =
            touches_memory || ir.has(op, Traits::ALLOCATES) || !ir.has(op, Traits::KNOWN_EFFECTS);
        return is_shown.then(|| name.into());
    };
    let own_mask = touches_memory && types.clone().any(|ty| is_mask(&ty));
    let masked = if own_mask || vector::masking(ir, op).is_some() { ", masked" } else { "" };
    let name = if ir.has(op, Traits::ELEMENTWISE) { "elementwise" } else { name };
    Some(format!("{name} {widest}{masked}"))
}

fn spell(extent: Extent) -> String {
    match extent.most {
        Some(count) if extent.is_exact => count.to_string(),
        Some(count) => format!("<={count}"),
        None => "?".into(),
    }
}

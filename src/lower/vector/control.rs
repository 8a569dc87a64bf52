//! Loops and branches: a vector that one carries becomes one value for each register.

use super::Splitter;
use super::grid::{Grid, Layout};
use super::packing::Packing;
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::ir::{Builder, Ir, Op, Type, Types, Value, Values};

/// How each carried value is cut. Those that are not vectors stay whole.
struct Carried(Vec<(Type, Option<(Packing, Layout)>)>);

impl Carried {
    fn part_types(&self) -> Types {
        let parts = |(ty, layout): &(Type, Option<(Packing, Layout)>)| match layout {
            Some((_, layout)) => {
                layout.pieces().map(|piece| layout.piece_type(&piece, ty.element())).collect()
            }
            None => vec![*ty],
        };
        self.0.iter().flat_map(parts).collect()
    }

    fn assemble(&self, parts: &[Value]) -> Vec<Grid> {
        let mut parts = parts.iter().copied();
        let next = |(_, layout): &(Type, Option<(Packing, Layout)>)| match layout {
            Some((packing, layout)) => Some(packing.unpack(&layout.assemble(&mut parts))),
            None => Some(Grid::of(parts.next()?, &[])),
        };
        self.0.iter().filter_map(next).collect()
    }
}

impl Splitter<'_> {
    /// Converts an `scf.for` or an `scf.if`.
    pub(super) fn control(&mut self, b: &mut Builder, op: Op) -> Result<Vec<Grid>> {
        let cut = |(at, ty): (usize, Type)| {
            let next = b.cast::<Loop>(op).map(|old| old.yielded(b)[at]);
            let packing = ty.is_vector().then(|| self.carried_packing(b, ty, next));
            (ty, packing.map(|packing| (packing.clone(), self.layout(packing.ty, &[]))))
        };
        let carried = Carried(b.types(b.results(op)).into_iter().enumerate().map(cut).collect());
        let (types, as_loop) = (carried.part_types(), b.cast::<Loop>(op));
        let spec = match as_loop {
            Some(old) => {
                let inits = self.parts(b, &carried, &old.inits(b))?;
                old.spec_with_inits(b, &inits)
            }
            None => b.spec(op).results(&types),
        };
        let new = b.op(spec);
        for (from, to) in b.regions(op).to_vec().into_iter().zip(b.regions(new).to_vec()) {
            b.move_blocks(from, to);
            let Some(block) = b.entry(to) else { continue };
            let arguments = match as_loop {
                Some(_) => self.split_arguments(b, Loop(new), &carried),
                None => Values::new(),
            };
            let replaced = self.body(b, block)?;
            let end = b.terminator(block);
            let yielded = Values::from_slice(b.operands(end));
            let parts = self.parts(&mut b.before(end), &carried, &yielded)?;
            b.set_operands(end, &parts);
            replaced.into_iter().for_each(|op| b.erase(op));
            b.set_arguments(block, arguments);
        }
        Ok(carried.assemble(b.results(new)))
    }

    /// Adds an argument for each part, and gives the arguments that the body is to end up with.
    fn split_arguments(&mut self, ir: &mut Ir, new: Loop, carried: &Carried) -> Values {
        let (body, old) = (new.body(ir), new.iter_args(ir));
        let parts: Values =
            carried.part_types().into_iter().map(|ty| ir.add_argument(body, ty)).collect();
        for (old, lanes) in old.into_iter().zip(carried.assemble(&parts)) {
            match lanes.iter().next().flatten() {
                Some(lane) if !ir.ty(old).is_vector() => ir.replace_uses(old, lane.source),
                _ => drop(self.lanes.insert(old, lanes.clone())),
            }
        }
        new.inductions(ir).into_iter().chain(parts).collect()
    }

    fn parts(&mut self, b: &mut Builder, carried: &Carried, values: &[Value]) -> Result<Values> {
        let mut parts = Values::new();
        for (&value, (ty, layout)) in values.iter().zip(&carried.0) {
            let Some((packing, layout)) = layout else {
                parts.push(value);
                continue;
            };
            let lanes = packing.pack(&self.get(b, value));
            for piece in layout.pieces() {
                parts.push(self.piece(b, &lanes, layout, &piece, ty.element())?);
            }
        }
        Ok(parts)
    }
}

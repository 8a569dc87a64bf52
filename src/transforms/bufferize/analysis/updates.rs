//! Views of tensors, and ops that make new versions of them.

use super::conflicts::Purpose;
use super::{Analysis, Tensor};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::Window;
use crate::dialects::{memref, tensor};
use crate::ir::{Op, Use};
use crate::transforms::bufferize::places::{Place, Tile};
use crate::transforms::bufferize::plan::{Delivery, Home, Substitute};
use crate::transforms::bufferize::types::{buffer_type, cast_type, is_dense, operand, tensors};

impl Analysis<'_> {
    pub(super) fn view(&mut self, op: Op) {
        let (ir, source) = (self.ir, operand(op, 0));
        let (value, result) = (ir.operand(source), ir.result(op));
        let ty = ir.ty(result);
        let view = if let Some(window) = ir.cast::<Window>(op) {
            let (whole, place) = (self.build_on(value), self.tile(value, Tile::of_slice(ir, op)));
            if place == whole.place {
                self.plan.homes.insert(result, Home::Operand(source));
                Tensor { ty: cast_type(whole.ty, ty), ..whole }
            } else {
                Tensor {
                    place,
                    ty: memref::subview_type(whole.ty, &window.slice(ir), &window.kept_dims(ir)),
                    ..whole
                }
            }
        } else if ir.is::<tensor::Cast>(op) {
            let whole = if ty.is_ranked() {
                self.build_on(value)
            } else {
                self.with_layout(source, is_dense)
            };
            self.plan.homes.insert(result, Home::Operand(source));
            Tensor { ty: cast_type(whole.ty, ty), ..whole }
        } else {
            let whole = self.reshape(op);
            Tensor { place: self.places.reshaped(ir, whole.place, op), ..whole }
        };
        self.define(result, view);
    }

    /// The source of a reshape, with the type of its result.
    fn reshape(&mut self, op: Op) -> Tensor {
        let (ir, source) = (self.ir, operand(op, 0));
        let (value, ty) = (ir.operand(source), ir.ty(ir.result(op)));
        if let Some(expand) = ir.cast::<tensor::ExpandShape>(op) {
            let whole = self.build_on(value);
            return Tensor {
                ty: memref::expanded_type(whole.ty, &expand.reassociation(ir), ty.shape()),
                ..whole
            };
        }
        let Some(collapse) = ir.cast::<tensor::CollapseShape>(op) else {
            self.with_layout(operand(op, 1), is_dense);
            return Tensor { ty: buffer_type(ty), ..self.with_layout(source, is_dense) };
        };
        let (groups, shape) = (collapse.reassociation(ir), ir.ty(value).shape());
        let drops_units = groups
            .iter()
            .all(|group| shape[group.clone()].iter().filter(|&&size| size != 1).count() <= 1);
        let whole = match drops_units {
            true => self.build_on(value),
            false => {
                self.with_layout(source, |ty| memref::is_collapsible(ty, &groups) == Some(true))
            }
        };
        Tensor { ty: memref::collapsed_type(whole.ty, &groups), ..whole }
    }

    /// The new version of an operand whose part `written` the op writes.
    pub(super) fn overwrite(&mut self, used: Use, written: Place, purpose: Purpose) -> Tensor {
        let tensor = match self.try_to_write(used, written, purpose) {
            true => self.build_on(self.ir.operand(used)),
            false => self.substitute(used),
        };
        Tensor { has_contents: true, ..tensor }
    }

    /// Any op in destination-passing style.
    pub(super) fn update(&mut self, op: Op) {
        let ir = self.ir;
        // The results are defined last, so that their reads do not count against this op.
        let mut results = vec![];
        for (_, result) in tensors(ir, ir.results(op)) {
            let Some(used) = Destination::of_result(ir, result) else { continue };
            let dest = ir.operand(used);
            let written = Tile::touched_by(ir, op)
                .map_or(self.tensors[&dest].place, |tile| self.tile(dest, tile));
            let tensor = self
                .reuse_input(used)
                .unwrap_or_else(|| self.overwrite(used, written, Purpose::Destination));
            self.plan.homes.insert(result, Home::Operand(used));
            results.push((result, tensor));
        }
        results.into_iter().for_each(|(result, tensor)| self.define(result, tensor));
    }

    /// Lets an elementwise op write over a temporary that it is the last to read, and not into a
    /// new buffer.
    fn reuse_input(&mut self, init: Use) -> Option<Tensor> {
        let (ir, dest) = (self.ir, self.ir.operand(init));
        let op = ir.cast::<Structured>(init.op)?;
        ir.defined_by::<tensor::Empty>(dest)
            .filter(|_| op.overwrites(ir, init.index as usize) && ir.uses(dest).len() == 1)?;
        let input = (0..op.input_count(ir)).map(|index| op.operand_use(index)).find(|&input| {
            ir.ty(ir.operand(input)) == ir.ty(dest)
                && is_dense(self.tensor_at(input).ty)
                && self.in_step(input, init)
                && self.try_to_write(input, self.tensor_at(input).place, Purpose::Scratch)
        })?;
        self.plan.substitutes.insert(init, Substitute::Operand(input.index as usize));
        Some(Tensor { has_contents: true, ..self.build_on(ir.operand(input)) })
    }

    pub(super) fn insert_slice(&mut self, op: tensor::InsertSlice) {
        let target = self.tile(op.dest(self.ir), Tile::of_slice(self.ir, op.0));
        self.insert(op.0, target);
    }

    /// An op that puts its first operand at `target`, a part of its second.
    pub(super) fn insert(&mut self, op: Op, target: Place) {
        let (source, dest, result) = (operand(op, 0), operand(op, 1), self.ir.result(op));
        let tensor = if self.deliver(&[(source, target)]).is_empty() {
            Tensor { has_contents: true, ..self.build_on(self.ir.operand(dest)) }
        } else {
            self.overwrite(dest, target, Purpose::Destination)
        };
        self.plan.homes.insert(result, Home::Operand(dest));
        self.define(result, tensor);
    }

    /// Plans for operands to reach their targets at once, and gives those that need a copy. One
    /// that lies where a copy lands is first put aside.
    pub(super) fn deliver(&mut self, moves: &[(Use, Place)]) -> Vec<(Use, Place)> {
        let (settled, copies): (Vec<_>, Vec<_>) =
            moves.iter().partition(|&&(used, target)| self.tensor_at(used).place == target);
        self.plan.deliveries.extend(settled.into_iter().map(|(used, _)| (used, Delivery::Settled)));
        for &(used, _) in &copies {
            let source = self.tensor_at(used).place;
            if copies.iter().any(|&(_, target)| self.places.may_overlap(self.ir, source, target)) {
                self.substitute(used);
            }
        }
        copies
    }
}

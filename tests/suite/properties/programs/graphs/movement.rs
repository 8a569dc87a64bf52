//! The ops of a graph that only move data.

use super::{Graph, Tensor};
use crate::generate::{joined, pick};

impl Graph<'_> {
    pub(super) fn permuted(&mut self, x: &Tensor, order: &[usize]) -> Tensor {
        let init = self.empty(&order.iter().map(|&dim| x.shape[dim]).collect::<Vec<_>>());
        let (ins, outs) = (self.typed(&[x]), self.typed(&[&init]));
        self.emit(
            format!("linalg.transpose ins({ins}) outs({outs}) permutation = {order:?}"),
            &init.shape,
        )
    }

    pub(super) fn transpose(&mut self, x: &Tensor) -> Tensor {
        let mut order: Vec<usize> = (0..x.shape.len()).collect();
        self.rng.shuffle(&mut order);
        self.permuted(x, &order)
    }

    pub(super) fn broadcast(&mut self, x: &Tensor) -> Tensor {
        let (dim, mut shape) = (self.rng.usize(..=x.shape.len()), x.shape.clone());
        shape.insert(dim, self.size());
        let init = self.empty(&shape);
        let (ins, outs) = (self.typed(&[x]), self.typed(&[&init]));
        self.emit(format!("linalg.broadcast ins({ins}) outs({outs}) dimensions = [{dim}]"), &shape)
    }

    pub(super) fn reshape(&mut self, x: &Tensor) -> Tensor {
        let rank = x.shape.len();
        let collapses = rank > 3 || rank > 1 && self.rng.bool();
        let dim = self.rng.usize(..rank - usize::from(collapses));
        let divides = |it: &usize| x.shape[dim].is_multiple_of(*it) && !self.is_dynamic(*it);
        let divisors: Vec<usize> = (1..=16).filter(divides).collect();
        let outer = pick(self.rng, &divisors);
        self.regrouped(x, dim, (!collapses).then_some(outer))
    }

    /// Splits `dim` into `outer` parts, or else joins it with the next.
    pub(super) fn regrouped(&mut self, x: &Tensor, dim: usize, outer: Option<usize>) -> Tensor {
        let mut shape = x.shape.clone();
        let group =
            |at: usize| if at == dim { vec![at, at + 1] } else { vec![at + usize::from(at > dim)] };
        let groups: Vec<Vec<usize>> =
            (0..shape.len() - usize::from(outer.is_none())).map(group).collect();
        match outer {
            Some(outer) => drop(shape.splice(dim..=dim, [outer, x.shape[dim] / outer])),
            None => shape[dim] *= shape.remove(dim + 1),
        }
        if self.tokens.is_some() && self.rng.u8(..3) == 0 {
            return self.reshaped(x, &shape);
        }
        let op = match outer {
            Some(_) => format!(
                "expand_shape {} {groups:?} output_shape [{}]",
                x.name,
                joined(shape.iter().map(|&it| self.mixed(it)))
            ),
            None => format!("collapse_shape {} {groups:?}", x.name),
        };
        self.emit(format!("tensor.{op} : {} into {}", self.ty(&x.shape), self.ty(&shape)), &shape)
    }

    /// As an ONNX importer writes a reshape.
    fn reshaped(&mut self, x: &Tensor, shape: &[usize]) -> Tensor {
        let sizes = joined(shape.iter().map(|&size| match self.mixed(size) {
            value if value.starts_with('%') => {
                self.code.emit(format!("arith.index_cast {value} : index to i64"))
            }
            number => self.code.emit(format!("arith.constant {number} : i64")),
        }));
        let list = format!("tensor<{}xi64>", shape.len());
        let sizes = self.code.emit(format!("tensor.from_elements {sizes} : {list}"));
        let types = format!("({}, {list}) -> {}", self.type_of(x), self.ty(shape));
        self.emit(format!("tensor.reshape {}({sizes}) : {types}", x.name), shape)
    }

    pub(super) fn pad(&mut self, x: &Tensor, dims: &[bool]) -> Tensor {
        let dims: Vec<bool> = dims
            .iter()
            .zip(&x.shape)
            .map(|(&pads, &size)| pads && !self.is_dynamic(size))
            .collect();
        let [low, high] = [(); 2].map(|()| {
            dims.iter().map(|&pads| usize::from(pads) * self.rng.usize(..3)).collect::<Vec<_>>()
        });
        let shape: Vec<usize> =
            (0..dims.len()).map(|dim| low[dim] + x.shape[dim] + high[dim]).collect();
        let (value, indices) = (
            pick(self.rng, &[0.0, 0.0, -2.0]),
            joined((0..dims.len()).map(|dim| format!("%i{dim}: index"))),
        );
        let op = format!(
            "tensor.pad {} low{low:?} high{high:?} {{ ^bb0({indices}): tensor.yield {} : {} }} : {} to {}",
            x.name,
            self.scalar(value),
            self.element,
            self.ty(&x.shape),
            self.ty(&shape)
        );
        self.emit(op, &shape)
    }

    pub(super) fn concat(&mut self, x: &Tensor) -> Tensor {
        let (dim, mut shape) = (self.rng.usize(..x.shape.len()), x.shape.clone());
        let like =
            self.made.iter().find(|it| it.shape == x.shape).cloned().filter(|_| self.rng.bool());
        shape[dim] = if self.is_dynamic(x.shape[dim]) { x.shape[dim] } else { self.size() };
        let other = like.unwrap_or_else(|| self.weights(&shape));
        shape[dim] = x.shape[dim] + other.shape[dim];
        let (first, second) = if self.rng.bool() { (x, &other) } else { (&other, x) };
        let types = format!(
            "({}, {}) -> {}",
            self.ty(&first.shape),
            self.ty(&second.shape),
            self.ty(&shape)
        );
        self.emit(
            format!("tensor.concat dim({dim}) {}, {} : {types}", first.name, second.name),
            &shape,
        )
    }

    /// A part of `x`, or `x` with that part replaced by a function of it.
    pub(super) fn slice(&mut self, x: &Tensor) -> Tensor {
        let mut cut = |&size: &usize| match self.is_dynamic(size) {
            true => (0, 1),
            false => (self.rng.usize(..size.div_ceil(2)), pick(self.rng, &[1, 1, 1, 2])),
        };
        let (starts, steps): (Vec<usize>, Vec<usize>) = x.shape.iter().map(&mut cut).unzip();
        let shape: Vec<usize> =
            (0..steps.len()).map(|dim| (x.shape[dim] - starts[dim]).div_ceil(steps[dim])).collect();
        let sizes = joined(shape.iter().map(|&size| self.mixed(size)));
        let (place, whole, part) = (
            format!("{}{starts:?} [{sizes}] {steps:?}", x.name),
            self.ty(&x.shape),
            self.ty(&shape),
        );
        let slice = self.emit(format!("tensor.extract_slice {place} : {whole} to {part}"), &shape);
        if self.rng.bool() {
            return slice;
        }
        let (y, init) = (self.partner(&slice), self.empty(&shape));
        let new = self.generic((&[&slice, &y], &init), &shape, &[], |graph, body| {
            graph.arithmetic(body, &["add", "mul"], "%in0", "%in1")
        });
        self.emit(
            format!("tensor.insert_slice {} into {place} : {part} into {whole}", new.name),
            &x.shape,
        )
    }

    /// The rows of `x` in reverse, or those that an argument names, as in an embedding.
    pub(super) fn lookup(&mut self, x: &Tensor) -> Tensor {
        let (rank, ty, last) = (x.shape.len(), self.type_of(x), self.mixed(x.shape[0]));
        let rows = if last.starts_with('%') {
            last
        } else {
            self.code.emit(format!("arith.constant {last} : index"))
        };
        let shape: Vec<usize> =
            (0..rank).map(|dim| if dim == 0 { x.shape[0] } else { 1 }).collect();
        let ids = self.of_element("i64", |graph| graph.argument(&shape));
        let init = self.empty(&x.shape);
        self.generic((&[&ids], &init), &x.shape, &[], |graph, body| {
            let mut indices: Vec<String> =
                (0..rank).map(|dim| body.emit(format!("linalg.index {dim} : index"))).collect();
            indices[0] = if graph.rng.bool() {
                body.emit(format!(
                    "affine.apply affine_map<(i, n) -> (n - 1 - i)>({}, {rows})",
                    indices[0]
                ))
            } else {
                let id = body.emit("arith.index_cast %in0 : i64 to index".into());
                body.emit(format!("arith.remui {id}, {rows} : index"))
            };
            body.emit(format!("tensor.extract {}[{}] : {ty}", x.name, joined(indices)))
        })
    }
}

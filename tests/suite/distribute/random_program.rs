//! Random vector programs that end in a write, with random counts to split them by.

use std::fmt::Write;

use fastrand::Rng;

use crate::generate::Case;
use crate::generate::{Code, joined, shaped};

/// The size of each dim of a buffer that every access fits.
const ROOMY: usize = 10;

struct Writer<'a> {
    rng: &'a mut Rng,
    container: &'static str,
    /// The shape of each buffer. The first is the output.
    buffers: Vec<Vec<usize>>,
    code: Code,
}

fn vector(shape: &[usize], element: &str) -> String {
    shaped("vector", shape, &vec![false; shape.len()], element)
}

fn picked(shape: &[usize], dims: &[usize]) -> Vec<usize> {
    dims.iter().map(|&dim| shape[dim]).collect()
}

fn map(rank: usize, results: impl IntoIterator<Item = String>) -> String {
    format!(
        "affine_map<({}) -> ({})>",
        joined((0..rank).map(|dim| format!("d{dim}"))),
        joined(results)
    )
}

/// With `with_ids`, `@f` calls `@share` for every id; in the reference it calls it once.
pub fn case(rng: &mut Rng, with_ids: bool) -> Case {
    let shape: Vec<usize> =
        (0..rng.usize(1..4)).map(|_| [1, 2, 3, 4, 6, 8][rng.usize(..6)]).collect();
    let counts: Vec<usize> = shape.iter().map(|_| [1, 2, 2, 3, 4][rng.usize(..5)]).collect();
    let container = if !with_ids && rng.bool() { "tensor" } else { "memref" };
    let mut writer = Writer { rng, container, buffers: vec![], code: Code::default() };
    writer.program(&shape);

    let types: Vec<String> = (0..writer.buffers.len()).map(|at| writer.buffer_type(at)).collect();
    let buffers = joined(types.iter().enumerate().map(|(at, ty)| format!("%b{at}: {ty}")));
    let (names, types_list) =
        (joined((0..types.len()).map(|at| format!("%b{at}"))), joined(&types));
    let (result, assign, returned) = match container {
        "tensor" => (types[0].clone(), "%r = ", format!("%r : {}", types[0])),
        _ => Default::default(),
    };
    let (ids, indices) =
        (joined((0..shape.len()).map(|d| format!("%id{d}"))), joined(vec!["index"; shape.len()]));
    let text = |trips: &[usize]| {
        let (mut open, mut close) = (String::new(), String::new());
        for (dim, trips) in trips.iter().enumerate() {
            match with_ids {
                true => {
                    write!(open, "affine.for %id{dim} = 0 to {trips} {{ ").and(write!(close, "}} "))
                }
                false => writeln!(open, "%id{dim} = arith.constant 0 : index"),
            }
            .unwrap();
        }
        format!(
            "func.func private @share({}, {buffers}) -> ({result}) {{\n{}  return {returned}\n}}
func.func @f({buffers}) -> ({result}) {{
  {open}{assign}func.call @share({ids}, {names}) : ({indices}, {types_list}) -> ({result}) {close}
  return {returned}
}}",
            joined((0..shape.len()).map(|dim| format!("%id{dim}: index"))),
            writer.code.text,
        )
    };
    let (payload, reference, shapes) = (text(&counts), text(&vec![1; shape.len()]), writer.buffers);

    let ids = format!(", payload.match_function(\"share\").arguments.extract(0, {})", shape.len());
    let mut script = String::from(
        ["", "payload.decompose_mask();\n", "payload.lower_mask();\n"][rng.usize(..3)],
    );
    let ids = if with_ids { &ids } else { "" };
    writeln!(
        script,
        "let split = payload.match_op(\"arith.xori\").distribute([{}]{ids});",
        joined(&counts)
    )
    .unwrap();
    if rng.bool() {
        script += "for each in split.loops { each.parallelize(); }\n";
    }
    if rng.bool() {
        script += "payload.canonicalize();\n";
    }
    Case { payload, reference, script, shapes }
}

impl Writer<'_> {
    fn index(&mut self, value: impl std::fmt::Display) -> String {
        self.code.emit(format!("arith.constant {value} : index"))
    }

    fn buffer_type(&self, at: usize) -> String {
        let sizes = &self.buffers[at];
        shaped(self.container, sizes, &vec![at % 2 == 1; sizes.len()], "i32")
    }

    fn permutation(&mut self, rank: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..rank).collect();
        self.rng.shuffle(&mut order);
        order
    }

    /// A new buffer for a vector of `shape`: the subscripts, the attributes, the type and the shape
    /// of a mask. Some buffers are too small, so that lanes are out of bounds.
    fn place(
        &mut self,
        shape: &[usize],
        may_broadcast: bool,
    ) -> (String, String, String, Vec<usize>) {
        let (rank, roomy) = (shape.len() + self.rng.usize(..2), self.rng.bool());
        let mut dims: Vec<Option<usize>> =
            self.permutation(rank).into_iter().take(shape.len()).map(Some).collect();
        for dim in dims.iter_mut().skip(1).filter(|_| may_broadcast && self.rng.usize(..5) == 0) {
            *dim = None;
        }
        let sizes =
            (0..rank).map(|_| if roomy { ROOMY } else { self.rng.usize(3..ROOMY) }).collect();
        self.buffers.push(sizes);
        let starts = joined(
            (0..rank)
                .map(|_| self.rng.usize(..3))
                .collect::<Vec<_>>()
                .into_iter()
                .map(|at| self.index(at)),
        );
        let results = dims.iter().map(|dim| dim.map_or("0".into(), |dim| format!("d{dim}")));
        let in_bounds = joined(vec![roomy; shape.len()]);
        let attributes =
            format!("{{permutation_map = {}, in_bounds = [{in_bounds}]}}", map(rank, results));
        let masked =
            (0..rank).filter_map(|dim| Some(shape[dims.iter().position(|&d| d == Some(dim))?]));
        let at = self.buffers.len() - 1;
        (format!("%b{at}[{starts}]"), attributes, self.buffer_type(at), masked.collect())
    }

    fn mask(&mut self, shape: &[usize]) -> String {
        if self.rng.usize(..3) == 0 {
            let (x, y) = (self.value(shape, 0), self.value(shape, 0));
            return self.code.emit(format!("arith.cmpi slt, {x}, {y} : {}", vector(shape, "i32")));
        }
        let bounds: Vec<i64> =
            shape.iter().map(|&size| self.rng.i64(-1..size as i64 + 4)).collect();
        let bounds = joined(bounds.into_iter().map(|bound| self.index(bound)));
        self.code.emit(format!("vector.create_mask {bounds} : {}", vector(shape, "i1")))
    }

    fn program(&mut self, shape: &[usize]) {
        let order = self.permutation(shape.len());
        let written = picked(shape, &order);
        let (place, attributes, base, masked) = self.place(&written, false);
        let (x, y) = (self.value(shape, 3), self.value(shape, 1));
        let target = self.code.emit(format!("arith.xori {x}, {y} : {}", vector(shape, "i32")));
        let ty = vector(&written, "i32");
        let mut value = self.code.emit(format!(
            "vector.transpose {target}, {order:?} : {} to {ty}",
            vector(shape, "i32")
        ));
        if self.rng.bool() {
            let padding = self.code.emit("arith.constant 3 : i32".into());
            let old = self.code.emit(format!(
                "vector.transfer_read {place}, {padding} {attributes} : {base}, {ty}"
            ));
            value = self.code.emit(format!("arith.addi {value}, {old} : {ty}"));
        }
        let write = |mask: &str| {
            format!("vector.transfer_write {value}, {place}{mask} {attributes} : {ty}, {base}")
        };
        let (assign, result) =
            if self.container == "tensor" { ("%r = ", &base[..]) } else { ("", "") };
        let op = match self.rng.usize(..3) {
            0 => write(""),
            1 => write(&format!(", {}", self.mask(&masked))),
            _ => format!(
                "vector.mask {} {{ {} }} : {} -> ({result})",
                self.mask(&masked),
                write(""),
                vector(&masked, "i1")
            ),
        };
        self.code.line(format!("  {assign}{op}"));
    }

    fn read(&mut self, shape: &[usize], may_mask: bool) -> String {
        let (place, attributes, base, masked) = self.place(shape, true);
        let (ty, padding) = (vector(shape, "i32"), self.code.emit("arith.constant 0 : i32".into()));
        let read = |mask: &str| {
            format!("vector.transfer_read {place}, {padding}{mask} {attributes} : {base}, {ty}")
        };
        let op = match self.rng.usize(..if may_mask { 4 } else { 1 }) {
            0 | 1 => read(""),
            2 => read(&format!(", {}", self.mask(&masked))),
            _ => {
                let (mask, keep) = (self.mask(&masked), self.value(shape, 0));
                format!(
                    "vector.mask {mask}, {keep} {{ {} }} : {} -> {ty}",
                    read(""),
                    vector(&masked, "i1")
                )
            }
        };
        self.code.emit(op)
    }

    /// `op`, which combines over `space` and gives a `ty`, perhaps under a mask.
    fn perhaps_masked(&mut self, op: String, space: &[usize], ty: &str) -> String {
        if self.rng.bool() {
            return self.code.emit(op);
        }
        let mask = self.mask(space);
        self.code.emit(format!("vector.mask {mask} {{ {op} }} : {} -> {ty}", vector(space, "i1")))
    }

    fn value(&mut self, shape: &[usize], depth: usize) -> String {
        let (ty, rank) = (vector(shape, "i32"), shape.len());
        let Some(depth) = depth.checked_sub(1) else { return self.read(shape, false) };
        let op = match self.rng.usize(..11) {
            0 => return self.read(shape, true),
            1 => format!(
                "arith.muli {}, {} : {ty}",
                self.value(shape, depth),
                self.value(shape, depth)
            ),
            2 => {
                let (mask, x, y) =
                    (self.mask(shape), self.value(shape, depth), self.value(shape, depth));
                format!("arith.select {mask}, {x}, {y} : {}, {ty}", vector(shape, "i1"))
            }
            3 => {
                // The divisor is zero only where the mask is off.
                let (x, y) = (self.value(shape, depth), self.value(shape, depth));
                let zero = self.code.emit(format!("arith.constant dense<0> : {ty}"));
                let mask = self.code.emit(format!("arith.cmpi ne, {y}, {zero} : {ty}"));
                let (n, lanes) = (self.code.names, vector(shape, "i1"));
                format!(
                    "vector.mask {mask}, {x} {{ %q{n} = arith.divui {x}, {y} : {ty} \
                     %s{n} = arith.subi %q{n}, {y} : {ty} vector.yield %s{n} : {ty} }} : {lanes} -> {ty}"
                )
            }
            4 => {
                let kept = &shape[self.rng.usize(..rank)..];
                let source: Vec<usize> =
                    kept.iter().map(|&size| if self.rng.bool() { size } else { 1 }).collect();
                format!(
                    "vector.broadcast {} : {} to {ty}",
                    self.value(&source, depth),
                    vector(&source, "i32")
                )
            }
            5 => {
                let (order, mut source) = (self.permutation(rank), vec![0; rank]);
                order.iter().zip(shape).for_each(|(&dim, &size)| source[dim] = size);
                format!(
                    "vector.transpose {}, {order:?} : {} to {ty}",
                    self.value(&source, depth),
                    vector(&source, "i32")
                )
            }
            6 if rank < 3 => {
                let (mut source, dim) = (shape.to_vec(), self.rng.usize(..=rank));
                source.insert(dim, 3);
                let (x, acc) = (self.value(&source, depth), self.value(shape, depth));
                let kind = ["add", "maxsi", "mul"][self.rng.usize(..3)];
                let op = format!(
                    "vector.multi_reduction <{kind}>, {x}, {acc} [{dim}] : {} to {ty}",
                    vector(&source, "i32")
                );
                return self.perhaps_masked(op, &source, &ty);
            }
            7 if rank < 3 => return self.contraction(shape, depth),
            8 => {
                let (last, lanes) = (&shape[rank - 1..], vector(shape, "index"));
                let step = self.code.emit(format!("vector.step : {}", vector(last, "index")));
                let steps = self.code.emit(format!(
                    "vector.broadcast {step} : {} to {lanes}",
                    vector(last, "index")
                ));
                format!("arith.index_cast {steps} : {lanes} to {ty}")
            }
            9 => {
                let (keys, other, mask) =
                    (self.value(shape, depth), self.value(shape, 0), self.mask(shape));
                let low_bits = self.code.emit(format!("arith.constant dense<7> : {ty}"));
                let keys = self.code.emit(format!("arith.andi {keys}, {low_bits} : {ty}"));
                self.buffers.push(vec![ROOMY]);
                let (at, start, lanes) =
                    (self.buffers.len() - 1, self.index(1), vector(shape, "i1"));
                format!(
                    "vector.gather %b{at}[{start}][{keys}], {mask}, {other} : {}, {ty}, {lanes}, {ty} into {ty}",
                    self.buffer_type(at)
                )
            }
            _ => {
                let (x, narrow) = (self.value(shape, depth), vector(shape, "i8"));
                let x = self.code.emit(format!("arith.trunci {x} : {ty} to {narrow}"));
                format!("arith.extsi {x} : {narrow} to {ty}")
            }
        };
        self.code.emit(op)
    }

    fn contraction(&mut self, shape: &[usize], depth: usize) -> String {
        let (rank, space, ty) = (shape.len(), [shape, &[3]].concat(), vector(shape, "i32"));
        let mut factors = [vec![rank], vec![rank]];
        for dim in 0..rank {
            let sides = [0..1, 1..2, 0..2][self.rng.usize(..3)].clone();
            factors[sides].iter_mut().for_each(|dims| dims.push(dim));
        }
        factors.iter_mut().for_each(|dims| self.rng.shuffle(dims));
        let [lhs, rhs] = factors.each_ref().map(|dims| picked(&space, dims));
        let operands = joined([&lhs, &rhs, shape].map(|shape| self.value(shape, depth)));
        let maps = factors.into_iter().chain([(0..rank).collect()]);
        let op = format!(
            "vector.contract {{indexing_maps = [{}], iterator_types = [{}\"reduction\"], kind = #vector.kind<{}>}} \
             {operands} : {}, {} into {ty}",
            joined(maps.map(|dims| map(rank + 1, dims.iter().map(|dim| format!("d{dim}"))))),
            "\"parallel\", ".repeat(rank),
            ["add", "add", "minsi"][self.rng.usize(..3)],
            vector(&lhs, "i32"),
            vector(&rhs, "i32"),
        );
        self.perhaps_masked(op, &space, &ty)
    }
}

//! The layers of networks, each in the several ways that front ends spell it.

use super::{Graph, Tensor, map};
use crate::generate::{joined, pick};

impl Graph<'_> {
    /// Makes tensors of another element type.
    pub(super) fn of_element<T>(
        &mut self,
        element: &'static str,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let usual = std::mem::replace(&mut self.element, element);
        let made = make(self);
        self.element = usual;
        made
    }

    /// An elementwise op whose body is `ops`. In each, `@` stands for the result of the one before.
    fn pointwise(&mut self, inputs: &[&Tensor], ops: &[&str]) -> Tensor {
        let init = self.empty(&inputs[0].shape);
        self.generic((inputs, &init), &init.shape, &[], |graph, body| {
            ops.iter().fold("%in0".into(), |last, op| {
                body.emit(op.replace('@', &last).replace('T', graph.element))
            })
        })
    }

    /// `combiner` along the last dim, which stays with a size of 1.
    fn along_rows(&mut self, x: &Tensor, combiner: &str, start: f64) -> Tensor {
        let last = x.shape.len() - 1;
        let init = self.filled(&[&x.shape[..last], &[1]].concat(), start);
        self.generic((&[x], &init), &x.shape, &[last], |graph, body| {
            body.emit(format!("arith.{combiner} %in0, %out : {}", graph.element))
        })
    }

    /// Zeros, or a bias along `dim`.
    fn start_of_sum(&mut self, shape: &[usize], dim: usize) -> Tensor {
        if self.rng.u8(..3) > 0 {
            return self.filled(shape, 0.0);
        }
        let (bias, init) = (self.weights(&[shape[dim]]), self.empty(shape));
        let others: Vec<usize> = (0..shape.len()).filter(|&other| other != dim).collect();
        let (ins, outs) = (self.typed(&[&bias]), self.typed(&[&init]));
        self.emit(
            format!("linalg.broadcast ins({ins}) outs({outs}) dimensions = {others:?}"),
            shape,
        )
    }

    fn multiply(&mut self, x: &Tensor, y: &Tensor) -> Tensor {
        let last = x.shape.len() - 1;
        let init = self.start_of_sum(&[&x.shape[..last], &y.shape[last..]].concat(), last);
        self.named(if last == 1 { "matmul" } else { "batch_matmul" }, &[x, y], &init)
    }

    fn turned(&mut self, x: &Tensor) -> Tensor {
        self.permuted(x, if x.shape.len() == 2 { &[1, 0] } else { &[0, 2, 1] })
    }

    /// Weights that `x` can be multiplied by. They may be stored turned, or shared by a batch.
    fn matrix_for(&mut self, x: &Tensor, columns: usize) -> Tensor {
        let (batch, depth) = (&x.shape[..x.shape.len() - 2], x.shape[x.shape.len() - 1]);
        let own = if self.rng.bool() { batch } else { &[] };
        let matrix = if self.rng.bool() {
            self.weights(&[own, &[depth, columns]].concat())
        } else {
            let stored = self.weights(&[own, &[columns, depth]].concat());
            self.turned(&stored)
        };
        if own == batch {
            return matrix;
        }
        let init = self.empty(&[batch, &[depth, columns]].concat());
        self.generic((&[&matrix], &init), &init.shape, &[], |_, _| "%in0".into())
    }

    pub(super) fn product(&mut self, x: &Tensor) -> Tensor {
        let columns = self.width();
        let weights = self.matrix_for(x, columns);
        self.multiply(x, &weights)
    }

    /// `x` as bytes, times bytes, each less a zero point, and converted back.
    pub(super) fn quantized_product(&mut self, x: &Tensor) -> Tensor {
        let (from, is_float, columns) = (self.element, self.is_float(), self.width());
        let [low, high] = [-128.0, 127.0].map(|limit| self.scalar(limit));
        let narrow = match is_float {
            true => vec![
                format!("arith.mulf @, {high} : {from}"),
                format!("arith.maxnumf @, {low} : {from}"),
                format!("arith.minnumf @, {high} : {from}"),
                format!("arith.fptosi @ : {from} to i8"),
            ],
            false => vec![format!("arith.trunci @ : {from} to i8")],
        };
        let (bytes, weights) = self.of_element("i8", |graph| {
            (
                graph.pointwise(&[x], &narrow.iter().map(String::as_str).collect::<Vec<_>>()),
                graph.matrix_for(x, columns),
            )
        });
        let wide = pick(self.rng, &["i32", "i32", "i64"]);
        let sum = match self.rng.u8(..4) {
            0 => self.of_element("i32", |graph| graph.multiply(&bytes, &weights)),
            1 => self.of_element("i32", |graph| graph.named_quantized(&bytes, &weights)),
            _ => {
                let [x, y] = [(&bytes, 1), (&weights, columns)]
                    .map(|(it, points)| self.less_zero_point(it, points));
                self.of_element(wide, |graph| graph.multiply(&x, &y))
            }
        };
        let back = format!(
            "arith.{} @ : {} to T",
            if is_float { "sitofp" } else { "trunci" },
            sum.element
        );
        let scaled = format!("arith.divf @, {high} : T");
        match is_float {
            true => self.pointwise(&[&sum], &[&back, &scaled, &scaled]),
            false if sum.element == from => sum,
            false => self.pointwise(&[&sum], &[&back]),
        }
    }

    fn named_quantized(&mut self, x: &Tensor, y: &Tensor) -> Tensor {
        let last = x.shape.len() - 1;
        let points = joined(
            [(); 2].map(|()| pick(self.rng, &[0.0, 3.0, -128.0, 1000.0])).map(|it| self.scalar(it)),
        );
        let init = self.start_of_sum(&[&x.shape[..last], &y.shape[last..]].concat(), last);
        let op = format!(
            "linalg.quantized_{}matmul ins({}, {}, {points} : {}, {}, i32, i32) outs({}) -> {}",
            if last == 1 { "" } else { "batch_" },
            x.name,
            y.name,
            self.type_of(x),
            self.type_of(y),
            self.typed(&[&init]),
            self.type_of(&init)
        );
        self.emit(op, &init.shape)
    }

    /// `bytes` in 32 bits, less one zero point, or one for each of the `columns`.
    fn less_zero_point(&mut self, bytes: &Tensor, columns: usize) -> Tensor {
        let shape =
            pick(self.rng, &[vec![], vec![columns], bytes.shape[bytes.shape.len() - 1..].into()]);
        let (point, extend) = (
            self.of_element("i8", |graph| graph.weights(&shape)),
            pick(self.rng, &["extsi", "extui"]),
        );
        self.of_element("i32", |graph| {
            let init = graph.empty(&bytes.shape);
            graph.generic((&[bytes, &point], &init), &bytes.shape, &[], |_, body| {
                let [x, y] =
                    [0, 1].map(|at| body.emit(format!("arith.{extend} %in{at} : i8 to i32")));
                body.emit(format!("arith.subi {x}, {y} : i32"))
            })
        })
    }

    /// The maxima of the rows as torch-mlir writes them: beside their positions, which are unused.
    fn maxima(&mut self, x: &Tensor) -> Tensor {
        let (last, element) = (x.shape.len() - 1, self.element);
        let (rows, all) = (&x.shape[..last], |count: usize| {
            map(last + 1, (0..count).map(|dim| format!("d{dim}")))
        });
        let (values, places) =
            (self.filled(rows, -1000.0), self.of_element("i64", |graph| graph.filled(rows, 0.0)));
        let (name, kinds) = (self.code.name(), "\"parallel\", ".repeat(last));
        self.code.line(format!(
            "  {name}:2 = linalg.generic {{indexing_maps = [{}], iterator_types = [{kinds}\"reduction\"]}} ins({}) outs({}) {{
  ^bb0(%in: {element}, %most: {element}, %place: i64):
    %index = linalg.index {last} : index
    %here = arith.index_cast %index : index to i64
    %larger = arith.maximumf %in, %most : {element}
    %is_more = arith.cmpf ogt, %in, %most : {element}
    %there = arith.select %is_more, %here, %place : i64
    linalg.yield %larger, %there : {element}, i64
  }} -> ({}, {})",
            joined([last + 1, last, last].map(all)),
            self.typed(&[x]),
            self.typed(&[&values, &places]),
            self.type_of(&values),
            self.type_of(&places)
        ));
        self.regrouped(&self.tensor(format!("{name}#0"), rows), last - 1, Some(rows[last - 1]))
    }

    pub(super) fn softmax(&mut self, x: &Tensor) -> Tensor {
        let last = x.shape.len() - 1;
        let most = match self.rng.u8(..3) {
            0 => {
                let (dim, init) =
                    (last - pick(self.rng, &[0, 0, 1]).min(last), self.empty(&x.shape));
                return self.named(&format!("softmax dimension({dim})"), &[x], &init);
            }
            1 if last > 0 => self.maxima(x),
            _ => self.along_rows(x, "maxnumf", -1000.0),
        };
        let shifted = self.pointwise(&[x, &most], &["arith.subf @, %in1 : T"]);
        let weights = self.pointwise(&[&shifted], &["math.exp @ : T"]);
        let total = self.along_rows(&weights, "addf", 0.0);
        self.pointwise(&[&weights, &total], &["arith.divf @, %in1 : T"])
    }

    pub(super) fn normalization(&mut self, x: &Tensor) -> Tensor {
        let width = x.shape[x.shape.len() - 1];
        let [count, least] = [width as f64, 0.125].map(|it| self.scalar(it));
        let (mut x, mean) = (x.clone(), format!("arith.divf @, {count} : T"));
        if self.rng.bool() {
            let total = self.along_rows(&x, "addf", 0.0);
            let mean = self.pointwise(&[&total], &[&mean]);
            x = self.pointwise(&[&x, &mean], &["arith.subf @, %in1 : T"]);
        }
        let squares = self.pointwise(&[&x, &x], &["arith.mulf @, %in1 : T"]);
        let (total, gain) = (self.along_rows(&squares, "addf", 0.0), self.weights(&[width]));
        let scale = self.pointwise(
            &[&total],
            &[&mean, &format!("arith.addf @, {least} : T"), "math.rsqrt @ : T"],
        );
        self.pointwise(&[&x, &scale, &gain], &["arith.mulf @, %in1 : T", "arith.mulf @, %in2 : T"])
    }

    /// Self-attention, or attention to a cache. A matrix is split into heads first.
    pub(super) fn attention(&mut self, x: &Tensor) -> Tensor {
        if let [_, width] = x.shape[..] {
            let heads =
                [pick(self.rng, &[2, 3, 4]), 2, 1].into_iter().find(|&it| width.is_multiple_of(it));
            let split = self.regrouped(x, 1, heads);
            let by_head = self.permuted(&split, &[1, 0, 2]);
            let mixed = self.attention(&by_head);
            let by_token = self.permuted(&mixed, &[1, 0, 2]);
            return self.regrouped(&by_token, 1, None);
        }
        let [heads, queries, depth] = x.shape[..] else { unreachable!("it has rank 3") };
        let count = if self.rng.bool() { queries } else { self.width() };
        let [keys, values] = [(); 2].map(|()| match self.rng.u8(..4) {
            0 if count == queries => x.clone(),
            1 if count == queries => self.pointwise(&[x], &["math.tanh @ : T"]),
            _ => self.argument(&[heads, count, depth]),
        });
        if self.rng.u8(..4) == 0 {
            let mask = self
                .rng
                .bool()
                .then(|| self.of_element("i1", |graph| graph.argument(&[heads, queries, count])));
            let (inputs, init) =
                ([x, &keys, &values].into_iter().chain(&mask), self.filled(&x.shape, 0.0));
            let (ins, outs) = (self.typed(&inputs.collect::<Vec<_>>()), self.typed(&[&init]));
            return self.emit(
                format!("tm_tensor.attention ins({ins}) outs({outs}) -> {}", self.type_of(x)),
                &x.shape,
            );
        }
        let (keys, scale) = (self.turned(&keys), self.scalar(0.125));
        let mut scores = self.multiply(x, &keys);
        scores = self.pointwise(&[&scores], &[&format!("arith.mulf @, {scale} : T")]);
        if self.rng.bool() {
            let shape = pick(self.rng, &[[queries, count], [1, count]]);
            let mask = self.weights(&shape);
            scores = self.pointwise(&[&scores, &mask], &["arith.addf @, %in1 : T"]);
        }
        // Later ops may use the scores too.
        self.made.push(scores.clone());
        let weights = self.softmax(&scores);
        self.multiply(&weights, &values)
    }

    /// A convolution or a pooling of an NCHW image.
    pub(super) fn window(&mut self, x: &Tensor) -> Tensor {
        let x = if self.rng.bool() { self.pad(x, &[false, false, true, true]) } else { x.clone() };
        let [batch, channels, height, width] = x.shape[..] else { unreachable!("it has rank 4") };
        let (side, stride) =
            (pick(self.rng, &[1, 2, 3, 3]).min(height).min(width), pick(self.rng, &[1, 1, 2]));
        let (op, filters, weights) = match self.rng.u8(..6) {
            0 => ("depthwise_conv_2d_nchw_chw", channels, self.weights(&[channels, side, side])),
            1 => (
                pick(self.rng, &["pooling_nchw_max", "pooling_nchw_sum"]),
                channels,
                self.empty(&[side, side]),
            ),
            _ => {
                let filters = self.width().min(48);
                ("conv_2d_nchw_fchw", filters, self.weights(&[filters, channels, side, side]))
            }
        };
        let dilation =
            if 2 * side <= height.min(width) { pick(self.rng, &[1, 1, 1, 2]) } else { 1 };
        let [rows, columns] =
            [height, width].map(|size| (size - (side - 1) * dilation - 1) / stride + 1);
        let init = self.start_of_sum(&[batch, filters, rows, columns], 1);
        let op = format!(
            "{op} {{dilations = dense<{dilation}> : vector<2xi64>, strides = dense<{stride}> : vector<2xi64>}}"
        );
        self.named(&op, &[&x, &weights], &init)
    }
}

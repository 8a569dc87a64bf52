//! Image pipelines: stencils, borders, resampling, channels and tables, on bytes and on floats.

mod pixels;

use fastrand::Rng;

use self::pixels::{Pixel, Scalar, is_float};
use crate::generate::{Case, Code, joined, pick, shaped};

/// Rows, columns and maybe channels.
#[derive(Clone)]
struct Image {
    name: String,
    shape: Vec<usize>,
    element: &'static str,
}

/// How a size follows from that of the source, `n`: `(n * times + plus) floordiv over`.
#[derive(Clone, Copy)]
struct Resize {
    times: usize,
    plus: isize,
    over: usize,
}

const SAME: Resize = Resize { times: 1, plus: 0, over: 1 };

impl Resize {
    /// The positions of a window that spans `reach` more elements.
    fn windows(reach: usize, stride: usize) -> Self {
        Self { times: 1, plus: stride as isize - reach as isize - 1, over: stride }
    }

    fn of(self, size: usize) -> usize {
        (size * self.times).saturating_add_signed(self.plus) / self.over
    }
}

/// The sizes of a stage, as numbers and as they are written.
#[derive(Clone)]
struct Sizes {
    shape: Vec<usize>,
    written: Vec<String>,
}

struct Pipeline<'a> {
    rng: &'a mut Rng,
    code: Code,
    /// Whether the rows and the columns are dynamic.
    dynamic: [bool; 2],
    elements: &'static [&'static str],
    arguments: Vec<Image>,
}

pub fn random(rng: &mut Rng, is_large: bool) -> Case {
    let elements: &[&[&str]] = &[
        &["i8"],
        &["i8", "i8", "i16"],
        &["i16", "i32"],
        &["f32"],
        &["i8", "f32"],
        &["f16", "f32"],
    ];
    let elements = pick(rng, elements);
    let dynamic = pick(rng, &[[false; 2], [false; 2], [true; 2], [true, false]]);
    let dynamic = if is_large { [false; 2] } else { dynamic };
    let mut shape = match is_large {
        true => vec![rng.usize(60..200), rng.usize(250..700)],
        false => vec![rng.usize(5..13), pick(rng, &[7, 16, 19, 34, 37, 66, 70])],
    };
    shape.extend(rng.choice([None, None, None, None, Some(2), Some(3), Some(4)]).unwrap());
    let mut pipeline =
        Pipeline { rng, code: Code::default(), dynamic, elements, arguments: vec![] };
    let mut made = vec![pipeline.argument(shape, elements[0])];
    for _ in 0..pipeline.rng.usize(1..5) {
        let next = pipeline.stage(&made);
        made.push(next);
    }
    let mut results = Vec::from_iter(made.pop());
    results.extend(made.drain(1..).filter(|_| pipeline.rng.u8(..12) == 0));
    let types = joined(results.iter().map(|it| pipeline.ty(it)));
    let text = format!(
        "func.func @f({}) -> ({types}) {{\n{}  return {} : {types}\n}}\n",
        joined(pipeline.arguments.iter().map(|it| format!("{}: {}", it.name, pipeline.ty(it)))),
        pipeline.code.text,
        joined(results.iter().map(|it| &it.name)),
    );
    Case { shapes: pipeline.arguments.into_iter().map(|it| it.shape).collect(), ..text.into() }
}

fn dims(range: std::ops::Range<usize>) -> String {
    joined(range.map(|dim| format!("d{dim}")))
}

impl Pipeline<'_> {
    fn ty(&self, image: &Image) -> String {
        let dynamic = [self.dynamic[0], self.dynamic[1], false];
        shaped("tensor", &image.shape, &dynamic, image.element)
    }

    fn argument(&mut self, shape: Vec<usize>, element: &'static str) -> Image {
        self.arguments.push(Image { name: self.code.name(), shape, element });
        self.arguments[self.arguments.len() - 1].clone()
    }

    /// Adds an op whose text ends in the type of its result.
    fn emit(&mut self, op: String, shape: &[usize], element: &'static str) -> Image {
        let image = Image { name: String::new(), shape: shape.into(), element };
        Image { name: self.code.emit(format!("{op} {}", self.ty(&image))), ..image }
    }

    fn index(&mut self, value: usize) -> String {
        self.code.emit(format!("arith.constant {value} : index"))
    }

    fn size(&mut self, x: &Image, dim: usize) -> String {
        let position = self.index(dim);
        self.code.emit(format!("tensor.dim {}, {position} : {}", x.name, self.ty(x)))
    }

    fn resized(&mut self, x: &Image, by: [Resize; 2]) -> Sizes {
        let mut shape = x.shape.clone();
        (0..2).for_each(|dim| shape[dim] = by[dim].of(shape[dim]));
        let mut written: Vec<String> = shape.iter().map(usize::to_string).collect();
        for dim in (0..2).filter(|&dim| self.dynamic[dim]).collect::<Vec<_>>() {
            let (Resize { times, plus, over }, size) = (by[dim], self.size(x, dim));
            written[dim] = self.code.emit(format!(
                "affine.apply affine_map<()[n] -> ((n * {times} + {plus}) floordiv {over})>()[{size}]"
            ));
        }
        Sizes { shape, written }
    }

    fn empty(&mut self, sizes: &Sizes, element: &'static str) -> Image {
        let open = joined(sizes.written.iter().filter(|size| size.starts_with('%')));
        self.emit(format!("tensor.empty({open}) :"), &sizes.shape, element)
    }

    fn scalar(&mut self, value: i8, element: &str) -> String {
        let point = if is_float(element) { ".0" } else { "" };
        self.code.emit(format!("arith.constant {value}{point} : {element}"))
    }

    /// A constant, with its type.
    fn table(&mut self, shape: &[usize], element: &str) -> (String, String) {
        let (most, point) =
            if is_float(element) { (4, ".5") } else { (pick(self.rng, &[6, 127]), "") };
        let (&row, rows) = shape.split_last().unwrap();
        let mut row = || joined((0..row).map(|_| format!("{}{point}", self.rng.i8(-most..=most))));
        let values = match rows {
            [rows] => joined((0..*rows).map(|_| format!("[{}]", row()))),
            _ => row(),
        };
        let ty = shaped("tensor", shape, &[false; 2], element);
        (self.code.emit(format!("arith.constant dense<[{values}]> : {ty}")), ty)
    }

    fn wide_for(&mut self, element: &'static str) -> &'static str {
        match element {
            _ if self.elements.contains(&"f32") => "f32",
            "i8" => pick(self.rng, &["i32", "i32", "i32", "i16", "i16", "i8", "i64"]),
            _ => pick(self.rng, &["i32", "i32", "i32", "i64"]),
        }
    }

    /// A stage whose pixels are a function of those of `inputs`, and of what `look` finds.
    fn pointwise(
        &mut self,
        inputs: &[Image],
        sizes: &Sizes,
        look: impl FnOnce(&mut Self) -> Vec<Scalar>,
    ) -> Image {
        let (element, rank) = (pick(self.rng, self.elements), sizes.shape.len());
        let init = self.empty(sizes, element);
        let map = |it: &Image| {
            format!("affine_map<({}) -> ({})>", dims(0..rank), dims(0..it.shape.len()))
        };
        let mut terms: Vec<Scalar> =
            inputs.iter().map(|it| (self.code.name(), it.element)).collect();
        let ins = format!(
            "ins({} : {})",
            joined(inputs.iter().map(|it| &it.name)),
            joined(inputs.iter().map(|it| self.ty(it)))
        );
        let head = format!(
            "linalg.generic {{indexing_maps = [{}], iterator_types = {:?}}} {} outs({} : {}) {{\n  ^bb0({}%out: {element}):",
            joined(inputs.iter().chain([&init]).map(map)),
            vec!["parallel"; rank],
            if inputs.is_empty() { "" } else { &ins },
            init.name,
            self.ty(&init),
            terms.iter().map(|(name, ty)| format!("{name}: {ty}, ")).collect::<String>()
        );
        let outside = std::mem::take(&mut self.code.text);
        terms.extend(look(self));
        let wide = self.wide_for(terms[0].1);
        let value = Pixel { rng: self.rng, code: &mut self.code, wide }.compute(&terms, element);
        let body = std::mem::replace(&mut self.code.text, outside);
        self.emit(
            format!("{head}\n{body}  linalg.yield {value} : {element}\n  }} ->"),
            &sizes.shape,
            element,
        )
    }

    fn stage(&mut self, made: &[Image]) -> Image {
        let x = &made[made.len() - 1];
        let has_room = x.shape[0] > 4 && x.shape[1] > 4;
        match self.rng.u8(..16) {
            0..3 if has_room => self.taps(x),
            3..6 if has_room => self.window(x),
            6..10 => self.resample(x),
            10 => self.pad(x),
            11 | 12 if x.shape.len() == 3 => self.mix_channels(x),
            11 | 12 => self.interleave(x),
            13 if x.element == "i8" => self.look_up(x),
            _ => self.merge(made),
        }
    }

    fn slice(&mut self, x: &Image, starts: [usize; 3], sizes: &Sizes, steps: [usize; 2]) -> Image {
        let rank = x.shape.len();
        let written = joined(sizes.written.iter().map(String::as_str).chain(["1"]).take(rank));
        let steps = &[steps[0], steps[1], 1][..rank];
        let op = format!(
            "tensor.extract_slice {}{:?} [{written}] {steps:?} : {} to",
            x.name,
            &starts[..rank],
            self.ty(x)
        );
        self.emit(op, &sizes.shape, x.element)
    }

    /// The reach and the stride of a window, each way.
    fn footprint(&mut self) -> ([usize; 2], [usize; 2]) {
        let reach = pick(self.rng, &[[0, 2], [2, 0], [2, 2], [1, 1], [0, 4], [4, 0]]);
        (reach, pick(self.rng, &[[1, 1], [1, 1], [1, 1], [2, 2], [1, 2], [2, 1], [1, 3]]))
    }

    /// A stencil of shifted slices.
    fn taps(&mut self, x: &Image) -> Image {
        let (reach, steps) = self.footprint();
        let sizes = self.resized(x, [0, 1].map(|dim| Resize::windows(reach[dim], steps[dim])));
        let tap = |_| {
            let [row, column] = reach.map(|reach| self.rng.usize(..=reach));
            self.slice(x, [row, column, 0], &sizes, steps)
        };
        let taps: Vec<Image> = (0..3).map(tap).collect();
        self.pointwise(&taps, &sizes, |_| vec![])
    }

    /// A stencil as a reduction over a window.
    fn window(&mut self, x: &Image) -> Image {
        let ((reach, steps), rank) = (self.footprint(), x.shape.len());
        let sizes = self.resized(x, [0, 1].map(|dim| Resize::windows(reach[dim], steps[dim])));
        let (wide, element) = (self.wide_for(x.element), x.element);
        let (weights, weights_type) = self.table(&reach.map(|it| it + 1), element);
        let (start, empty) = (self.scalar(0, wide), self.empty(&sizes, wide));
        let (ty, all) = (self.ty(&empty), dims(0..rank + 2));
        let init = self
            .code
            .emit(format!("linalg.fill ins({start} : {wide}) outs({} : {ty}) -> {ty}", empty.name));
        let moved = (0..rank).map(|dim| match steps.get(dim) {
            Some(step) => format!("d{dim} * {step} + d{}", rank + dim),
            None => format!("d{dim}"),
        });
        let maps = [joined(moved), dims(rank..rank + 2), dims(0..rank)];
        let code = &mut Code { text: String::new(), names: self.code.names };
        let mut pixel = Pixel { rng: self.rng, code, wide };
        let [value, weight] =
            ["%pixel", "%weight"].map(|name| pixel.widen(&(name.into(), element)));
        let kind = &wide[..1];
        let next = match self.rng.u8(..4) {
            0 if is_float(wide) => format!("arith.maximumf %out, {value} : {wide}"),
            0 => format!("arith.minsi %out, {value} : {wide}"),
            1 => format!("arith.add{kind} %out, {value} : {wide}"),
            _ => {
                let term = code.emit(format!("arith.mul{kind} {value}, {weight} : {wide}"));
                format!("arith.add{kind} %out, {term} : {wide}")
            }
        };
        let next = code.emit(next);
        self.code.names = code.names;
        let op = format!(
            "linalg.generic {{indexing_maps = [{}], iterator_types = {:?}}} ins({}, {weights} : {}, {weights_type}) outs({init} : {ty}) {{
  ^bb0(%pixel: {element}, %weight: {element}, %out: {wide}):\n{}  linalg.yield {next} : {wide}\n  }} ->",
            joined(maps.map(|results| format!("affine_map<({all}) -> ({results})>"))),
            [vec!["parallel"; rank], vec!["reduction"; 2]].concat(),
            x.name,
            self.ty(x),
            code.text
        );
        let sum = self.emit(op, &sizes.shape, wide);
        self.pointwise(&[sum], &sizes, |_| vec![])
    }

    /// A stage that looks pixels up, maybe at another resolution, with some rule at the borders.
    fn resample(&mut self, x: &Image) -> Image {
        let scale = |_| match self.rng.u8(..8) {
            0 if x.shape[0] * x.shape[1] < 40_000 => Resize { times: 2, ..SAME },
            1 => Resize { over: 2, plus: 1, ..SAME },
            _ => SAME,
        };
        let scales = [0, 1].map(scale);
        let (sizes, limits) = (self.resized(x, scales), [0, 1].map(|dim| self.size(x, dim)));
        let (border, ty) = (self.rng.u8(..6), pick(self.rng, &["index", "index", "i32"]));
        self.pointwise(&[], &sizes, |this| {
            let count = this.rng.usize(1..4);
            let tap = |_| {
                let indices = (0..x.shape.len()).map(|dim| {
                    let index = this.code.emit(format!("linalg.index {dim} : index"));
                    match limits.get(dim) {
                        Some(limit) => this.subscript([&index, limit], scales[dim], border, ty),
                        None => index,
                    }
                });
                let indices = joined(indices);
                let found = format!("tensor.extract {}[{indices}] : {}", x.name, this.ty(x));
                (this.code.emit(found), x.element)
            };
            (0..count).map(tap).collect()
        })
    }

    /// Where in a source of the size `limit` the pixel `index` looks, computed in `ty`.
    fn subscript(&mut self, values: [&str; 2], scale: Resize, border: u8, ty: &str) -> String {
        let code = &mut self.code;
        let cast = |code: &mut Code, value: &str, types: &str| match ty {
            "index" => value.into(),
            _ => code.emit(format!("arith.index_cast {value} : {types}")),
        };
        let [index, limit] = values.map(|value| cast(code, value, "index to i32"));
        let [zero, one, shift, times, over] =
            [0, 1, self.rng.isize(-2..=2), scale.times as isize, scale.over as isize]
                .map(|value| code.emit(format!("arith.constant {value} : {ty}")));
        let mut op =
            |name: &str, x: &str, y: &str| code.emit(format!("arith.{name} {x}, {y} : {ty}"));
        let (last, index) = (op("subi", &limit, &one), op("muli", &index, &over));
        let index = op(pick(self.rng, &["divui", "divsi"]), &index, &times);
        let moved = op("addi", &index, &shift);
        let inside = match border {
            0 => op("subi", &last, &index),
            1 => {
                let ahead = op("addi", &moved, &limit);
                op("remui", &ahead, &limit)
            }
            2 => {
                let (negated, twice) = (op("subi", &zero, &moved), op("addi", &last, &last));
                let moved = op("maxsi", &moved, &negated);
                let back = op("subi", &twice, &moved);
                op("minsi", &moved, &back)
            }
            _ => {
                let moved = op("maxsi", &moved, &zero);
                op("minsi", &moved, &last)
            }
        };
        cast(code, &inside, "i32 to index")
    }

    fn pad(&mut self, x: &Image) -> Image {
        let rank = x.shape.len();
        let [low, high] =
            [(); 2].map(|()| [self.rng.usize(..3), self.rng.usize(..3), self.rng.usize(..4) / 3]);
        let shape: Vec<usize> = (0..rank).map(|dim| low[dim] + x.shape[dim] + high[dim]).collect();
        let value = pick(self.rng, &[0, 0, 7]);
        let op = format!(
            "tensor.pad {} low{:?} high{:?} {{ ^bb0({}): tensor.yield {} : {} }} : {} to",
            x.name,
            &low[..rank],
            &high[..rank],
            joined((0..rank).map(|dim| format!("%i{dim}: index"))),
            self.scalar(value, x.element),
            x.element,
            self.ty(x)
        );
        self.emit(op, &shape, x.element)
    }

    /// A grey image from the channels of `x`, or `x` scaled by that.
    fn mix_channels(&mut self, x: &Image) -> Image {
        let all = self.resized(x, [SAME; 2]);
        let sizes = Sizes { shape: all.shape[..2].into(), written: all.written[..2].into() };
        let channels: Vec<Image> =
            (0..x.shape[2]).map(|channel| self.slice(x, [0, 0, channel], &sizes, [1, 1])).collect();
        let grey = self.pointwise(&channels, &sizes, |_| vec![]);
        if self.rng.bool() { grey } else { self.pointwise(&[x.clone(), grey], &all, |_| vec![]) }
    }

    /// Functions of `x` as channels, or in alternate columns.
    fn interleave(&mut self, x: &Image) -> Image {
        let (count, sizes) = (self.rng.usize(2..5), self.resized(x, [SAME; 2]));
        let has_channels = self.rng.bool();
        let mut whole =
            self.resized(x, [SAME, Resize { times: if has_channels { 1 } else { count }, ..SAME }]);
        whole.shape.extend(has_channels.then_some(count));
        let mut image = None;
        for at in 0..count {
            let all = self.elements;
            self.elements = if x.element == all[0] { &all[..1] } else { &all[all.len() - 1..] };
            let part = self.pointwise(std::slice::from_ref(x), &sizes, |_| vec![]);
            self.elements = all;
            let old = image.unwrap_or_else(|| self.empty(&whole, part.element));
            let place = match has_channels {
                true => format!("[0, 0, {at}] [{}, 1] [1, 1, 1]", joined(&sizes.written)),
                false => format!("[0, {at}] [{}] [1, {count}]", joined(&sizes.written)),
            };
            let op = format!(
                "tensor.insert_slice {} into {}{place} : {} into",
                part.name,
                old.name,
                self.ty(&part)
            );
            image = Some(self.emit(op, &whole.shape, part.element));
        }
        image.unwrap()
    }

    /// Each byte, or a field of it, picks an entry of a table.
    fn look_up(&mut self, x: &Image) -> Image {
        let (entries, element) =
            (pick(self.rng, &[4, 16, 32, 64, 256]), pick(self.rng, self.elements));
        let ((table, ty), sizes) = (self.table(&[entries], element), self.resized(x, [SAME; 2]));
        self.pointwise(&[], &sizes, |this| {
            let indices = joined(
                (0..x.shape.len()).map(|dim| this.code.emit(format!("linalg.index {dim} : index"))),
            );
            let byte =
                this.code.emit(format!("tensor.extract {}[{indices}] : {}", x.name, this.ty(x)));
            let (op, by) = match this.rng.bool() {
                true => ("andi", (entries - 1) as i8),
                false => ("shrui", 8 - entries.ilog2() as i8),
            };
            let by = this.scalar(by, "i8");
            let key = this.code.emit(format!("arith.{op} {byte}, {by} : i8"));
            let key = this.code.emit(format!("arith.index_castui {key} : i8 to index"));
            vec![(this.code.emit(format!("tensor.extract {table}[{key}] : {ty}")), element)]
        })
    }

    /// The last image with a corner of an earlier one, or with another argument.
    fn merge(&mut self, made: &[Image]) -> Image {
        let x = &made[made.len() - 1];
        let covers = |it: &&Image| {
            it.shape[2..] == x.shape[2..]
                && it.shape.iter().zip(&x.shape).all(|(own, other)| own >= other)
        };
        let (earlier, sizes) = (made.iter().find(covers).unwrap(), self.resized(x, [SAME; 2]));
        let other = match made.len() {
            1 => self.argument(x.shape.clone(), x.element),
            _ => {
                let [row, column] =
                    [0, 1].map(|dim| (earlier.shape[dim] - x.shape[dim]).min(2) / 2);
                self.slice(earlier, [row, column, 0], &sizes, [1, 1])
            }
        };
        self.pointwise(&[x.clone(), other], &sizes, |_| vec![])
    }
}

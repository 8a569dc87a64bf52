//! Graphs of ops on tensors, as the front ends of neural networks write them.

mod layers;
mod movement;

use fastrand::Rng;

use crate::generate::{Case, Code, joined, pick, shaped};

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// The interpreter runs it.
    Small,
    /// It has several tiles and panels each way.
    Medium,
    /// Its tensors take megabytes.
    Large,
}

#[derive(Clone)]
struct Tensor {
    name: String,
    shape: Vec<usize>,
    element: &'static str,
}

struct Graph<'a> {
    rng: &'a mut Rng,
    code: Code,
    /// That of the tensors that are made next.
    element: &'static str,
    arguments: Vec<Tensor>,
    made: Vec<Tensor>,
    scale: Scale,
    /// A prime. Its multiples are dynamic sizes, like those that follow from a count of tokens.
    tokens: Option<usize>,
}

pub fn random(rng: &mut Rng, scale: Scale) -> Case {
    // A size may be a multiple of the tokens by chance, where the op needs a static one.
    loop {
        let case = draw(rng, scale);
        match crate::support::parse(&case.payload) {
            Err(_) if case.payload.contains('?') => {}
            _ => return case,
        }
    }
}

fn draw(rng: &mut Rng, scale: Scale) -> Case {
    let element = pick(rng, &["f32", "f32", "f32", "f32", "f32", "f64", "f16", "bf16", "i32"]);
    let (code, arguments, made) = Default::default();
    let mut graph = Graph { rng, code, element, arguments, made, scale, tokens: None };
    graph.start();
    for _ in 0..graph.rng.usize(2..if scale == Scale::Large { 4 } else { 7 }) {
        let back = if graph.rng.u8(..5) == 0 { graph.rng.usize(..graph.made.len()) } else { 0 };
        let source = graph.made[graph.made.len() - 1 - back].clone();
        let result = graph.op(source);
        graph.made.push(result);
    }
    let mut results = Vec::from_iter(graph.made.pop());
    results.extend(graph.made[1..].iter().filter(|_| graph.rng.u8(..6) == 0).cloned());
    let types = joined(results.iter().map(|it| graph.type_of(it)));
    let arguments =
        joined(graph.arguments.iter().map(|it| format!("{}: {}", it.name, graph.type_of(it))));
    let names = joined(results.iter().map(|it| &it.name));
    let text = format!(
        "func.func @f({arguments}) -> ({types}) {{\n{}  return {names} : {types}\n}}\n",
        graph.code.text
    );
    Case { shapes: graph.arguments.into_iter().map(|it| it.shape).collect(), ..text.into() }
}

fn map(rank: usize, results: impl IntoIterator<Item = String>) -> String {
    format!(
        "affine_map<({}) -> ({})>",
        joined((0..rank).map(|dim| format!("d{dim}"))),
        joined(results)
    )
}

impl Graph<'_> {
    fn start(&mut self) {
        let is_small = self.scale == Scale::Small;
        let side = |graph: &mut Self| graph.rng.usize(if is_small { 3..9 } else { 5..20 });
        let mut shape = match self.rng.u8(..4) {
            _ if self.scale == Scale::Large => {
                vec![self.rng.usize(300..700), pick(self.rng, &[512, 777, 1024, 1100])]
            }
            0 => vec![self.rng.usize(1..3), self.size(), side(self), side(self)],
            1 => vec![self.rng.usize(1..4), self.width(), self.width()],
            _ if is_small => vec![self.size(), self.width()],
            _ => vec![self.size(), self.width() * self.rng.usize(1..6)],
        };
        let dim = if shape.len() == 3 { 1 } else { 0 };
        if is_small && shape.len() < 4 && self.rng.u8(..3) == 0 {
            shape[dim] = pick(self.rng, &[13, 23]);
            shape[dim + 1] = pick(self.rng, &[3, 4, 8, 16]);
            self.tokens = Some(shape[dim]);
        }
        let input = self.argument(&shape);
        if self.tokens.is_some() {
            let dim = self.code.emit(format!("arith.constant {dim} : index"));
            self.code.line(format!(
                "  %tokens = tensor.dim {}, {dim} : {}",
                input.name,
                self.ty(&shape)
            ));
        }
        self.made.push(input);
    }

    fn size(&mut self) -> usize {
        match self.scale {
            Scale::Medium => pick(self.rng, &[1, 2, 3, 7, 8, 16, 24, 31, 32, 50]),
            _ => pick(self.rng, &[1, 2, 3, 4, 4, 5, 6, 8, 9]),
        }
    }

    /// A count of channels or features.
    fn width(&mut self) -> usize {
        match self.scale {
            Scale::Small => pick(self.rng, &[1, 3, 4, 7, 8, 16, 19, 32]),
            Scale::Medium => pick(self.rng, &[10, 16, 32, 40, 48, 64, 67, 96, 130]),
            Scale::Large => 24,
        }
    }

    fn is_float(&self) -> bool {
        self.element.contains('f')
    }

    fn is_dynamic(&self, size: usize) -> bool {
        self.tokens.is_some_and(|tokens| size.is_multiple_of(tokens))
    }

    /// `size` as a number, or as a value if it is dynamic.
    fn mixed(&mut self, size: usize) -> String {
        match self.tokens.filter(|_| self.is_dynamic(size)).map(|tokens| size / tokens) {
            None => size.to_string(),
            Some(1) => "%tokens".into(),
            Some(times) => self
                .code
                .emit(format!("affine.apply affine_map<()[n] -> (n * {times})>()[%tokens]")),
        }
    }

    fn ty(&self, shape: &[usize]) -> String {
        self.type_of(&self.tensor(String::new(), shape))
    }

    fn type_of(&self, x: &Tensor) -> String {
        let dynamic: Vec<bool> = x.shape.iter().map(|&size| self.is_dynamic(size)).collect();
        shaped("tensor", &x.shape, &dynamic, x.element)
    }

    fn typed(&self, tensors: &[&Tensor]) -> String {
        let types = joined(tensors.iter().map(|it| self.type_of(it)));
        format!("{} : {types}", joined(tensors.iter().map(|it| &it.name)))
    }

    fn tensor(&self, name: String, shape: &[usize]) -> Tensor {
        Tensor { name, shape: shape.into(), element: self.element }
    }

    fn emit(&mut self, op: String, shape: &[usize]) -> Tensor {
        let name = self.code.emit(op);
        self.tensor(name, shape)
    }

    fn argument(&mut self, shape: &[usize]) -> Tensor {
        let name = self.code.name();
        self.arguments.push(self.tensor(name.clone(), shape));
        self.tensor(name, shape)
    }

    fn number(&self, value: f64) -> String {
        if self.is_float() { format!("{value:?}") } else { (value as i64).to_string() }
    }

    fn scalar(&mut self, value: f64) -> String {
        self.code.emit(format!("arith.constant {} : {}", self.number(value), self.element))
    }

    fn literal(&mut self, shape: &[usize]) -> String {
        match shape.split_first() {
            Some((&size, inner)) => format!("[{}]", joined((0..size).map(|_| self.literal(inner)))),
            None => {
                let value = f64::from(self.rng.i8(..));
                self.number(if self.element == "i8" { value } else { value / 40.0 })
            }
        }
    }

    /// Mostly a constant.
    fn weights(&mut self, shape: &[usize]) -> Tensor {
        let literal = match self.rng.u8(..8) {
            _ if shape.iter().product::<usize>() > 20_000 => return self.argument(shape),
            _ if shape.iter().any(|&size| self.is_dynamic(size)) => return self.argument(shape),
            0 | 1 => return self.argument(shape),
            2 => self.literal(&[]),
            _ => self.literal(shape),
        };
        self.emit(format!("arith.constant dense<{literal}> : {}", self.ty(shape)), shape)
    }

    fn empty(&mut self, shape: &[usize]) -> Tensor {
        let dynamic: Vec<usize> =
            shape.iter().copied().filter(|&size| self.is_dynamic(size)).collect();
        let sizes = joined(dynamic.into_iter().map(|size| self.mixed(size)));
        self.emit(format!("tensor.empty({sizes}) : {}", self.ty(shape)), shape)
    }

    fn filled(&mut self, shape: &[usize], value: f64) -> Tensor {
        let (value, empty, element) = (self.scalar(value), self.empty(shape), self.element);
        let op = format!(
            "linalg.fill ins({value} : {element}) outs({}) -> {}",
            self.typed(&[&empty]),
            self.ty(shape)
        );
        self.emit(op, shape)
    }

    fn named(&mut self, op: &str, inputs: &[&Tensor], init: &Tensor) -> Tensor {
        let (ins, outs, ty) = (self.typed(inputs), self.typed(&[init]), self.ty(&init.shape));
        self.emit(format!("linalg.{op} ins({ins}) outs({outs}) -> {ty}"), &init.shape)
    }

    fn op(&mut self, x: Tensor) -> Tensor {
        let (rank, count) = (x.shape.len(), x.shape.iter().product::<usize>());
        let (is_float, is_matrix) = (self.is_float(), rank == 2 || rank == 3);
        let is_lean = self.scale != Scale::Large && count < 20_000;
        match self.rng.u8(..32) {
            _ if rank == 0 => self.broadcast(&x),
            0..5 | 24..28 if rank == 4 && is_lean => self.window(&x),
            0..5 if is_matrix => self.product(&x),
            5 | 6 if rank > 1 => self.transpose(&x),
            7..10 => self.reshape(&x),
            10 if count < 200 && rank < 4 => self.broadcast(&x),
            11 => self.pad(&x, &vec![true; rank]),
            12 => self.concat(&x),
            13 => self.slice(&x),
            14 | 28 if is_float => self.softmax(&x),
            15..18 => self.reduce(&x),
            24 | 25 if is_float && is_matrix && is_lean && x.shape[rank - 2] < 140 => {
                self.attention(&x)
            }
            26 | 27 if is_matrix => self.quantized_product(&x),
            29 if is_float => self.normalization(&x),
            30 => self.lookup(&x),
            _ => self.elementwise(&x),
        }
    }

    /// Adds a binary op to `body`, and gives its result.
    fn arithmetic(&mut self, body: &mut Code, kinds: &[&str], x: &str, y: &str) -> String {
        let name = match (pick(self.rng, kinds), self.is_float()) {
            ("max", true) => pick(self.rng, &["maximumf", "maxnumf"]).into(),
            ("max", false) => "maxsi".into(),
            ("div", false) => "xori".into(),
            (stem, is_float) => format!("{stem}{}", if is_float { "f" } else { "i" }),
        };
        let flags =
            pick(self.rng, &["", "", "", "fastmath<reassoc>", "fastmath<reassoc,contract>"]);
        body.emit(format!(
            "arith.{name} {x}, {y} {} : {}",
            if self.is_float() { flags } else { "" },
            self.element
        ))
    }

    /// An operand with a size of 1 where the loop has more is broadcast, as torch writes it.
    fn generic(
        &mut self,
        (inputs, init): (&[&Tensor], &Tensor),
        loops: &[usize],
        summed: &[usize],
        compute: impl FnOnce(&mut Self, &mut Code) -> String,
    ) -> Tensor {
        let (rank, element) = (loops.len(), self.element);
        let along = |dims: Vec<usize>, shape: &[usize]| {
            let index = |(dim, &size): (usize, &usize)| {
                if size == loops[dim] { format!("d{dim}") } else { "0".into() }
            };
            map(rank, dims.into_iter().zip(shape).map(index))
        };
        let kept = (0..rank).filter(|dim| init.shape.len() == rank || !summed.contains(dim));
        let maps =
            inputs.iter().map(|it| along((rank - it.shape.len()..rank).collect(), &it.shape));
        let maps = joined(maps.chain([along(kept.collect(), &init.shape)]));
        let kinds = joined(
            (0..rank)
                .map(|dim| if summed.contains(&dim) { "\"reduction\"" } else { "\"parallel\"" }),
        );
        let elements =
            joined(inputs.iter().enumerate().map(|(at, it)| format!("%in{at}: {}", it.element)));
        let body = &mut Code { text: String::new(), names: self.code.names };
        let result = compute(self, body);
        self.code.names = body.names;
        let op = format!(
            "linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({}) outs({}) {{
  ^bb0({elements}, %out: {element}):\n{}  linalg.yield {result} : {element}\n  }} -> {}",
            self.typed(inputs),
            self.typed(&[init]),
            body.text,
            self.ty(&init.shape)
        );
        self.emit(op, &init.shape)
    }

    /// A tensor that can be broadcast to the shape of `x`: an earlier one, a bias or a scale.
    fn partner(&mut self, x: &Tensor) -> Tensor {
        let fits = |it: &&Tensor| {
            let mut sizes = it.shape.iter().rev().zip(x.shape.iter().rev());
            it.shape.len() <= x.shape.len() && sizes.all(|(own, other)| own == other || *own == 1)
        };
        let earlier = self.rng.choice(self.made.iter().filter(fits).cloned().collect::<Vec<_>>());
        let skipped = self.rng.usize(..x.shape.len());
        let shape: Vec<usize> =
            x.shape[skipped..].iter().map(|&size| pick(self.rng, &[size, size, 1])).collect();
        earlier.filter(|_| self.rng.bool()).unwrap_or_else(|| self.weights(&shape))
    }

    fn elementwise(&mut self, x: &Tensor) -> Tensor {
        // The last result may be a reduction of an earlier one, as in a normalization.
        let wider = self.made.iter().rfind(|it| {
            it.shape.len() == x.shape.len()
                && it.shape.iter().zip(&x.shape).all(|(a, b)| a == b || *b == 1)
                && it.shape != x.shape
        });
        let (x, y) = match wider.cloned() {
            Some(wider) => (wider, x.clone()),
            None => (x.clone(), self.partner(x)),
        };
        let (init, zero) = (self.empty(&x.shape), self.scalar(0.0));
        self.generic((&[&x, &y], &init), &x.shape, &[], |graph, body| {
            let (element, value) = (
                graph.element,
                graph.arithmetic(body, &["add", "add", "sub", "mul", "div", "max"], "%in0", "%in1"),
            );
            match graph.rng.u8(..8) {
                0 if graph.is_float() => body.emit(format!(
                    "math.{} {value} : {element}",
                    pick(graph.rng, &["exp", "tanh", "absf"])
                )),
                1 if graph.is_float() => {
                    let is_positive =
                        body.emit(format!("arith.cmpf ugt, {value}, {zero} : {element}"));
                    body.emit(format!("arith.select {is_positive}, {value}, {zero} : {element}"))
                }
                2 | 3 => graph.arithmetic(body, &["add", "mul"], &value, "%in0"),
                _ => value,
            }
        })
    }

    fn reduce(&mut self, x: &Tensor) -> Tensor {
        let rank = x.shape.len();
        let mut summed = vec![if self.rng.bool() { rank - 1 } else { self.rng.usize(..rank) }];
        summed.extend(
            Some(self.rng.usize(..rank)).filter(|dim| *dim != summed[0] && self.rng.u8(..3) == 0),
        );
        let keeps_dims = self.rng.bool();
        let size = |(dim, &size): (usize, &usize)| {
            if summed.contains(&dim) { keeps_dims.then_some(1) } else { Some(size) }
        };
        let shape: Vec<usize> = x.shape.iter().enumerate().filter_map(size).collect();
        let (init, y) = (self.filled(&shape, 0.0), self.partner(x));
        self.generic((&[x, &y], &init), &x.shape, &summed, |graph, body| {
            let term = if graph.rng.bool() {
                "%in0".into()
            } else {
                graph.arithmetic(body, &["mul", "mul", "sub"], "%in0", "%in1")
            };
            let total = graph.arithmetic(body, &["add", "add", "add", "max"], "%out", &term);
            if graph.rng.u8(..8) == 0 {
                graph.arithmetic(body, &["add"], &total, "%in1")
            } else {
                total
            }
        })
    }
}

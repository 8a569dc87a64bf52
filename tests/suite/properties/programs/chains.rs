//! Random chains of structured ops on `i32` tensors, whose results are exact in any order.

use fastrand::Rng;

use crate::generate::{Case, Code, joined};

#[derive(Clone)]
struct Tensor {
    name: String,
    ty: String,
    /// For each dim, which of the program's extents it has.
    dims: Vec<usize>,
}

/// An operand with the results of its indexing map.
type Operand = (Tensor, Vec<String>);

struct Generator<'a> {
    rng: &'a mut Rng,
    extents: [i64; 4],
    /// The chance, in percent, that a type hides a size.
    hidden: u8,
    arguments: Vec<String>,
    shapes: Vec<Vec<i64>>,
    made: Vec<Tensor>,
    code: Code,
}

pub fn random(rng: &mut Rng) -> Case {
    let extents = [(); 4].map(|()| if rng.u8(..25) == 0 { 0 } else { rng.i64(1..=7) });
    let hidden = [0, 0, 100, 100, 50][rng.usize(..5)];
    let (arguments, shapes, made, code) = Default::default();
    let mut generator = Generator { rng, extents, hidden, arguments, shapes, made, code };
    for _ in 0..generator.rng.usize(1..=3) {
        if generator.rng.u8(..5) == 0 { generator.matmul() } else { generator.generic() }
    }
    generator.finish()
}

fn typed<'a>(tensors: impl Iterator<Item = &'a Tensor> + Clone) -> String {
    let names = joined(tensors.clone().map(|tensor| &tensor.name));
    format!("{names} : {}", joined(tensors.map(|tensor| &tensor.ty)))
}

impl Generator<'_> {
    fn ty(&mut self, shape: &[i64]) -> String {
        let size = |size: &i64| match self.rng.u8(..100) < self.hidden {
            true => "?x".to_string(),
            false => format!("{size}x"),
        };
        format!("tensor<{}i32>", shape.iter().map(size).collect::<String>())
    }

    fn argument_of_shape(&mut self, shape: Vec<i64>, dims: &[usize]) -> Tensor {
        let (name, ty) = (self.code.name(), self.ty(&shape));
        self.arguments.push(format!("{name}: {ty}"));
        self.shapes.push(shape);
        Tensor { name, ty, dims: dims.to_vec() }
    }

    fn argument(&mut self, dims: &[usize]) -> Tensor {
        self.argument_of_shape(dims.iter().map(|&dim| self.extents[dim]).collect(), dims)
    }

    /// Mostly an earlier result with these dims, if there is one.
    fn existing(&mut self, dims: &[usize]) -> Tensor {
        let earlier = self.made.iter().rfind(|tensor| tensor.dims == dims).cloned();
        earlier.filter(|_| self.rng.u8(..4) > 0).unwrap_or_else(|| self.argument(dims))
    }

    fn init(&mut self, dims: &[usize]) -> Tensor {
        let mut init = self.existing(dims);
        if self.rng.bool() {
            let ty = &init.ty;
            init.name = self
                .code
                .emit(format!("linalg.fill ins(%seven : i32) outs({} : {ty}) -> {ty}", init.name));
        }
        init
    }

    /// Some of `dims`, in any order.
    fn some(&mut self, dims: &[usize], least: usize) -> Vec<usize> {
        let mut dims = dims.to_vec();
        self.rng.shuffle(&mut dims);
        dims.truncate(self.rng.usize(least..=dims.len()));
        dims
    }

    /// Up to three distinct extents, among them those of the last result.
    fn loops(&mut self, least: usize) -> Vec<usize> {
        let mut loops = self.made.last().map_or(vec![], |last| last.dims.clone());
        let wanted = self.rng.usize(least..=3);
        for dim in self.some(&[0, 1, 2, 3], 4) {
            if loops.len() < wanted && !loops.contains(&dim) {
                loops.push(dim);
            }
        }
        loops
    }

    fn matmul(&mut self) {
        let [m, k, n] = self.loops(3)[..] else { unreachable!("three loops were asked for") };
        let (inputs, init) = ([self.existing(&[m, k]), self.existing(&[k, n])], self.init(&[m, n]));
        let (ins, outs) = (typed(inputs.iter()), typed([&init].into_iter()));
        let name = self.code.emit(format!("linalg.matmul ins({ins}) outs({outs}) -> {}", init.ty));
        self.made.push(Tensor { name, ..init });
    }

    /// An argument read through a window, a floordiv, a shift or a reversal.
    fn skewed_input(&mut self, loops: &[usize]) -> Operand {
        let (i, j) = (self.rng.usize(..loops.len()), self.rng.usize(..loops.len()));
        let (n, m) = (self.extents[loops[i]].max(1), self.extents[loops[j]].max(1));
        let (index, size) = match self.rng.u8(..5) {
            0 => (format!("d{i} + d{j}"), n + m - 1),
            1 => (format!("d{i} * 2 + d{j} * 3"), 2 * n + 3 * m - 4),
            2 => (format!("d{i} floordiv 2"), (n + 1) / 2),
            3 => (format!("d{i} + 2"), n + 3),
            _ => (format!("{} - d{i}", n - 1), n),
        };
        // MLIR rejects a static size under a loop that has no iterations.
        let is_empty = loops.iter().any(|&dim| self.extents[dim] == 0);
        let hidden = self.hidden;
        self.hidden = if is_empty { 100 } else { hidden };
        let tensor = self.argument_of_shape(vec![size], &[]);
        self.hidden = hidden;
        (tensor, vec![index])
    }

    fn generic(&mut self) {
        let loops = self.loops(1);
        let loops = self.some(&loops, loops.len());
        let place = |dim: &usize| format!("d{}", loops.iter().position(|it| it == dim).unwrap());
        let plain = |tensor: Tensor| -> Operand {
            (tensor.clone(), tensor.dims.iter().map(place).collect())
        };
        let fits = |tensor: &&Tensor| tensor.dims.iter().all(|dim| loops.contains(dim));
        let mut inputs: Vec<Operand> =
            self.made.iter().rev().filter(fits).take(2).cloned().map(plain).collect();
        let all = self.some(&loops, loops.len());
        inputs.push(plain(self.argument(&all)));
        if self.rng.u8(..3) == 0 {
            inputs.push(self.skewed_input(&loops));
        }
        let mut inits = vec![];
        for _ in 0..1 + usize::from(self.rng.u8(..4) == 0) {
            let least = if self.rng.bool() { loops.len() } else { 0 };
            let dims = self.some(&loops, least);
            inits.push(plain(self.init(&dims)));
        }
        let maps = inputs.iter().chain(&inits).map(|(_, indices)| {
            format!("affine_map<({}) -> ({})>", joined(loops.iter().map(place)), joined(indices))
        });
        let is_parallel = |dim| inits.iter().all(|init| init.0.dims.contains(dim));
        let iterators =
            loops.iter().map(|dim| if is_parallel(dim) { "\"parallel\"" } else { "\"reduction\"" });
        let [ins, outs] = [&inputs, &inits].map(|all| typed(all.iter().map(|operand| &operand.0)));
        let head = format!(
            "linalg.generic {{indexing_maps = [{}], iterator_types = [{}]}} ins({ins}) outs({outs})",
            joined(maps),
            joined(iterators)
        );
        let names: Vec<String> = inits.iter().map(|_| self.code.name()).collect();
        self.code.line(format!("  {} = {head} {{", joined(&names)));
        self.scalar_body(inputs.len(), inits.len(), loops.len());
        self.code.line(format!("  }} -> ({})", joined(inits.iter().map(|init| &init.0.ty))));
        self.made
            .extend(inits.into_iter().zip(names).map(|((init, _), name)| Tensor { name, ..init }));
    }

    fn scalar_body(&mut self, inputs: usize, inits: usize, loops: usize) {
        let elements: Vec<String> = (0..inputs + inits).map(|_| self.code.name()).collect();
        self.code
            .line(format!("  ^bb0({}):", joined(elements.iter().map(|it| format!("{it}: i32")))));
        let mut value = elements[0].clone();
        for element in &elements[1..inputs] {
            let op = ["muli", "muli", "subi", "xori"][self.rng.usize(..4)];
            value = self.code.emit(format!("arith.{op} {value}, {element} : i32"));
        }
        if self.rng.u8(..4) == 0 {
            let index = format!("linalg.index {} : index", self.rng.usize(..loops));
            let index = self.code.emit(index);
            let index = self.code.emit(format!("arith.index_cast {index} : index to i32"));
            value = self.code.emit(format!("arith.addi {value}, {index} : i32"));
        }
        let mut yielded = vec![];
        for old in &elements[inputs..] {
            let new = match self.rng.u8(..7) {
                0 | 1 => value.clone(),
                2 => self.code.emit(format!("arith.maxsi {value}, {old} : i32")),
                3 => {
                    // Neither commutative nor, when the next init uses it, private to this one.
                    let scaled = self.code.emit(format!("arith.muli {old}, %seven : i32"));
                    value = self.code.emit(format!("arith.addi {scaled}, {value} : i32"));
                    value.clone()
                }
                _ => self.code.emit(format!("arith.addi {old}, {value} : i32")),
            };
            yielded.push(new);
        }
        self.code.line(format!(
            "  linalg.yield {} : {}",
            joined(&yielded),
            joined(vec!["i32"; inits])
        ));
    }

    fn finish(mut self) -> Case {
        let mut results = Vec::from_iter(self.made.pop());
        results.extend(self.made.into_iter().filter(|_| self.rng.u8(..4) == 0));
        let text = format!(
            "func.func @f({}) -> ({}) {{\n  %seven = arith.constant 7 : i32\n{}  return {}\n}}\n",
            joined(self.arguments),
            joined(results.iter().map(|result| &result.ty)),
            self.code.text,
            typed(results.iter())
        );
        let shapes =
            self.shapes.iter().map(|shape| shape.iter().map(|&size| size as usize).collect());
        Case { shapes: shapes.collect(), ..text.into() }
    }
}

//! Random programs on small tensors, in which old values stay in use.
//!
//! `@main` calls `@kernel`, which may call the helpers before it. Each takes an input, which it
//! never names as a destination, and an output. `@main` prints the memory of the input afterwards.

use fastrand::Rng;

use crate::generate::{Code, joined};

type Shape = [usize; 2];

const FULL: Shape = [4, 4];
const HELPERS: usize = 1;
const DEEPEST: usize = 3;

#[derive(Clone)]
struct Tensor {
    name: String,
    shape: Shape,
    /// It is the input or a view of it.
    is_input: bool,
}

pub struct Generator {
    rng: Rng,
    code: Code,
    /// Whether types and slices hide their sizes.
    is_dynamic: bool,
    tensors: Vec<Tensor>,
    indices: Vec<String>,
    depth: usize,
    callable: usize,
}

macro_rules! line {
    ($self:ident, $($text:tt)+) => { { let line = format!($($text)+); $self.code.line(line) } };
}

/// Emits an op with one result, and gives the result's name.
macro_rules! value {
    ($self:ident, $($text:tt)+) => { { let op = format!($($text)+); $self.code.emit(op) } };
}

mod control;
mod steps;

pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut generator = Generator {
        is_dynamic: rng.bool(),
        rng,
        code: Code::default(),
        tensors: vec![],
        indices: vec![],
        depth: 0,
        callable: 0,
    };
    for helper in 0..HELPERS {
        generator.function(&format!("helper{helper}"), 3);
        generator.callable += 1;
    }
    generator.function("kernel", 8);
    generator.main();
    generator.code.text
}

fn list<T>(items: &[T], item: impl Fn(&T) -> String) -> String {
    joined(items.iter().map(item))
}

fn names(tensors: &[Tensor]) -> String {
    list(tensors, |tensor| tensor.name.clone())
}

impl Generator {
    fn ty(&self, [rows, columns]: Shape) -> String {
        if self.is_dynamic {
            "tensor<?x?xi32>".into()
        } else {
            format!("tensor<{rows}x{columns}xi32>")
        }
    }

    fn types(&self, tensors: &[Tensor]) -> String {
        list(tensors, |tensor| self.ty(tensor.shape))
    }

    fn signature(&self) -> String {
        format!("({0}, {0}, index) -> ({0}, {0})", self.ty(FULL))
    }

    /// Starts a function: `%cN` is the constant N, and `%kN` is N too, but nothing can tell.
    fn numbers(&mut self) {
        line!(self, "%pad = arith.constant -7 : i32");
        let is_bounded = self.rng.bool();
        line!(self, "%most = arith.constant 8 : index");
        for number in 0..=8 {
            line!(self, "%c{number} = arith.constant {number} : index");
            let hidden = value!(self, "arith.xori %zero, %c{number} : index");
            let limit = if is_bounded { "%most" } else { &hidden };
            line!(self, "%k{number} = arith.minsi {hidden}, {limit} : index");
        }
        self.indices = vec!["%k1".into(), "%k2".into(), "%k7".into()];
    }

    fn function(&mut self, name: &str, steps: usize) {
        let ty = self.ty(FULL);
        line!(self, "func.func @{name}(%in: {ty}, %out: {ty}, %zero: index) -> ({ty}, {ty}) {{");
        self.numbers();
        self.tensors = [("%in", true), ("%out", false)]
            .map(|(name, is_input)| Tensor { name: name.into(), shape: FULL, is_input })
            .into();
        (0..self.rng.usize(1..=steps)).for_each(|_| self.step());
        if self.rng.u8(..5) == 0 {
            self.blocks();
        }
        let results = [self.writable(FULL), self.writable(FULL)];
        line!(self, "func.return {} : {ty}, {ty}\n}}", names(&results));
    }

    fn main(&mut self) {
        let ty = self.ty(FULL);
        line!(self, "func.func @main() {{\n%zero = arith.constant 0 : index");
        self.numbers();
        let (first, out) = (self.constant(FULL), self.constant(FULL));
        line!(self, "%memory = memref.alloc() : memref<4x4xi32>");
        line!(
            self,
            "bufferization.materialize_in_destination {} in writable %memory : ({ty}, memref<4x4xi32>) -> ()",
            first.name
        );
        line!(
            self,
            "%lent = bufferization.to_tensor %memory restrict writable : memref<4x4xi32> to tensor<4x4xi32>"
        );
        line!(self, "%in = tensor.cast %lent : tensor<4x4xi32> to {ty}");
        line!(self, "%r:2 = func.call @kernel(%in, {}, %zero) : {}", out.name, self.signature());
        for name in ["%r#0", "%r#1", &out.name] {
            self.print(&Tensor { name: name.into(), shape: FULL, is_input: false });
        }
        line!(
            self,
            "%after = vector.transfer_read %memory[%c0, %c0], %pad : memref<4x4xi32>, vector<4x4xi32>"
        );
        line!(
            self,
            "vector.print %after : vector<4x4xi32>\nmemref.dealloc %memory : memref<4x4xi32>\nfunc.return\n}}"
        );
    }

    /// Most new tensors are printed at once, which shows a fault and keeps nothing alive.
    fn add(&mut self, name: String, shape: Shape) -> Tensor {
        let tensor = self.add_view(name, shape, false);
        if self.rng.u8(..4) > 0 {
            self.print(&tensor);
        }
        tensor
    }

    fn add_view(&mut self, name: String, shape: Shape, is_input: bool) -> Tensor {
        self.tensors.push(Tensor { name, shape, is_input });
        self.tensors[self.tensors.len() - 1].clone()
    }

    /// One of the tensors that pass `test`, most often a recent one.
    fn find(&mut self, test: impl Fn(&Tensor) -> bool) -> Option<Tensor> {
        let found: Vec<&Tensor> = self.tensors.iter().filter(|tensor| test(tensor)).collect();
        let last = found.len().checked_sub(1)?;
        Some(found[if self.rng.bool() { last } else { self.rng.usize(..=last) }].clone())
    }

    fn any(&mut self) -> Tensor {
        self.find(|_| true).unwrap()
    }

    fn any_writable(&mut self) -> Tensor {
        self.find(|tensor| !tensor.is_input).unwrap()
    }

    fn readable(&mut self, shape: Shape) -> Tensor {
        let found = self.find(|tensor| tensor.shape == shape).filter(|_| self.rng.u8(..4) > 0);
        found.unwrap_or_else(|| {
            let whole = self.find(|tensor| tensor.shape == FULL).unwrap();
            let slice = self.slice(FULL, shape);
            self.extract(&whole, &slice, shape)
        })
    }

    fn writable(&mut self, shape: Shape) -> Tensor {
        self.find(|tensor| tensor.shape == shape && !tensor.is_input)
            .unwrap_or_else(|| self.constant(shape))
    }

    fn part_of(&mut self, whole: Shape) -> Shape {
        whole.map(|size| (size >> self.rng.u8(..3)).max(1))
    }

    fn size(&self, size: usize) -> String {
        if self.is_dynamic { format!("%k{size}") } else { size.to_string() }
    }

    /// An index value of at most `most`.
    fn index(&mut self, most: usize) -> String {
        if self.rng.bool() {
            return format!("%c{}", self.rng.usize(..=most));
        }
        let base = self.indices
            [self.rng.usize(self.indices.len().saturating_sub(3)..self.indices.len())]
        .clone();
        value!(self, "arith.remui {base}, %c{} : index", most + 1)
    }

    fn slice(&mut self, whole: Shape, part: Shape) -> String {
        let strides = [0, 1]
            .map(|dim| if part[dim] * 2 <= whole[dim] && self.rng.u8(..5) == 0 { 2 } else { 1 });
        let [row, column] =
            [0, 1].map(|dim| self.index(whole[dim] - 1 - (part[dim] - 1) * strides[dim]));
        format!("[{row}, {column}] [{}, {}] {strides:?}", self.size(part[0]), self.size(part[1]))
    }

    fn extract(&mut self, whole: &Tensor, slice: &str, part: Shape) -> Tensor {
        let name = value!(
            self,
            "tensor.extract_slice {}{slice} : {} to {}",
            whole.name,
            self.ty(whole.shape),
            self.ty(part)
        );
        self.add_view(name, part, whole.is_input)
    }

    fn insert(&mut self, part: &Tensor, whole: &Tensor, slice: &str) -> Tensor {
        let types = format!("{} into {}", self.ty(part.shape), self.ty(whole.shape));
        let name =
            value!(self, "tensor.insert_slice {} into {}{slice} : {types}", part.name, whole.name);
        self.add(name, whole.shape)
    }

    fn constant(&mut self, shape: Shape) -> Tensor {
        let mut row =
            || format!("{:?}", (0..shape[1]).map(|_| self.rng.i32(..) % 100).collect::<Vec<_>>());
        let rows = format!("[{}]", joined((0..shape[0]).map(|_| row())));
        let elements = if self.rng.u8(..4) == 0 { "3".into() } else { rows };
        let ty = format!("tensor<{}x{}xi32>", shape[0], shape[1]);
        let fixed = value!(self, "arith.constant dense<{elements}> : {ty}");
        let name = value!(self, "tensor.cast {fixed} : {ty} to {}", self.ty(shape));
        self.add(name, shape)
    }

    fn empty(&mut self, shape: Shape) -> Tensor {
        let sizes =
            if self.is_dynamic { list(&shape, |&size| self.size(size)) } else { String::new() };
        Tensor {
            name: value!(self, "tensor.empty({sizes}) : {}", self.ty(shape)),
            shape,
            is_input: false,
        }
    }

    fn element(&mut self) -> String {
        let source = self.any();
        let [row, column] = source.shape.map(|size| self.index(size - 1));
        value!(self, "tensor.extract {}[{row}, {column}] : {}", source.name, self.ty(source.shape))
    }

    fn condition(&mut self) -> String {
        let index = self.index(1);
        value!(self, "arith.cmpi eq, {index}, %k0 : index")
    }

    fn print(&mut self, tensor: &Tensor) {
        let lanes = format!("vector<{}x{}xi32>", tensor.shape[0], tensor.shape[1]);
        let all = value!(
            self,
            "vector.transfer_read {}[%c0, %c0], %pad : {}, {lanes}",
            tensor.name,
            self.ty(tensor.shape)
        );
        line!(self, "vector.print {all} : {lanes}");
    }
}

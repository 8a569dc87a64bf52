//! Random programs on small tensors, in which old values stay in use.
//!
//! `@main` calls `@kernel`, which may call the helpers before it. Each takes an input, which it
//! never names as a destination, and an output. `@main` prints the memory of the input afterwards.

use std::fmt::Write;

use fastrand::Rng;

type Shape = [usize; 2];

const FULL: Shape = [4, 4];
const HELPERS: usize = 2;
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
    text: String,
    names: usize,
    /// Whether types and slices hide their sizes.
    is_dynamic: bool,
    tensors: Vec<Tensor>,
    indices: Vec<String>,
    depth: usize,
    in_parallel: bool,
    callable: usize,
}

macro_rules! line {
    ($self:ident, $($text:tt)+) => { { let line = format!($($text)+); writeln!($self.text, "{line}").unwrap() } };
}

/// Emits an op with one result, and gives the result's name.
macro_rules! value {
    ($self:ident, $($text:tt)+) => { { let (op, name) = (format!($($text)+), $self.name()); line!($self, "{name} = {op}"); name } };
}

pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut generator = Generator {
        is_dynamic: rng.bool(),
        rng,
        text: String::new(),
        names: 0,
        tensors: vec![],
        indices: vec![],
        depth: 0,
        in_parallel: false,
        callable: 0,
    };
    for helper in 0..HELPERS {
        generator.function(&format!("helper{helper}"), 3);
        generator.callable += 1;
    }
    generator.function("kernel", 8);
    generator.main();
    generator.text
}

fn list<T>(items: &[T], item: impl Fn(&T) -> String) -> String {
    items.iter().map(item).collect::<Vec<_>>().join(", ")
}

fn names(tensors: &[Tensor]) -> String {
    list(tensors, |tensor| tensor.name.clone())
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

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
        for number in 0..=8 {
            line!(self, "%c{number} = arith.constant {number} : index");
            line!(self, "%k{number} = arith.xori %zero, %c{number} : index");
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

    fn add(&mut self, name: String, shape: Shape) -> Tensor {
        self.add_view(name, shape, false)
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
        let rows = format!("[{}]", (0..shape[0]).map(|_| row()).collect::<Vec<_>>().join(", "));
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

    fn step(&mut self) {
        let (some, dest) = (self.any(), self.any_writable());
        let (shape, ty) = (some.shape, self.ty(some.shape));
        match self.rng.u8(..12) {
            0 | 1 if !self.in_parallel => self.print(&some),
            2 => {
                let part = self.part_of(shape);
                let slice = self.slice(shape, part);
                self.extract(&some, &slice, part);
            }
            3 => {
                let other = self.readable(shape);
                let name = value!(self, "arith.subi {}, {} : {ty}", some.name, other.name);
                self.add(name, shape);
            }
            4 => {
                let blank = self.empty(shape);
                self.overwrite(&blank);
            }
            5 => self.rearrange(),
            6 if self.depth < DEEPEST => {
                let others = [self.any_writable(), self.any()];
                let count = self.rng.usize(1..=2);
                self.repeat(&[&[dest], &others[..count]].concat());
            }
            _ => _ = self.update(&dest),
        }
    }

    /// Pads or concatenates, or chooses between two tensors.
    fn rearrange(&mut self) {
        let (half, full) = (self.ty([2, 4]), self.ty(FULL));
        let name = if self.rng.bool() {
            let ([top, bottom], fill) =
                ([self.readable([2, 4]), self.readable([2, 4])], self.element());
            match self.rng.bool() {
                true => value!(
                    self,
                    "tensor.concat dim(0) {}, {} : ({half}, {half}) -> {full}",
                    top.name,
                    bottom.name
                ),
                false => value!(
                    self,
                    "tensor.pad {} low[1, 0] high[1, 0] {{\n^bb0(%i: index, %j: index):\ntensor.yield {fill} : i32\n}} : {half} to {full}",
                    top.name
                ),
            }
        } else {
            let (condition, choices) =
                (self.condition(), [self.writable(FULL), self.writable(FULL)]);
            value!(self, "arith.select {condition}, {} : {full}", names(&choices))
        };
        self.add(name, FULL);
    }

    /// A new version of `dest` that does not depend on its contents.
    fn overwrite(&mut self, dest: &Tensor) -> Tensor {
        if self.rng.bool() {
            return self.generic(dest, false);
        }
        let (fill, ty) = (self.element(), self.ty(dest.shape));
        let name = value!(self, "linalg.fill ins({fill} : i32) outs({} : {ty}) -> {ty}", dest.name);
        self.add(name, dest.shape)
    }

    fn generic(&mut self, dest: &Tensor, accumulates: bool) -> Tensor {
        let ([rows, columns], ty) = (dest.shape, self.ty(dest.shape));
        let (map, shape) = if self.rng.u8(..3) == 0 {
            ("(j, i)", [columns, rows])
        } else {
            ("(i, j)", dest.shape)
        };
        let (input, table) = (self.readable(shape), self.any());
        let maps = list(&[map, "(i, j)"], |map| format!("affine_map<(i, j) -> {map}>"));
        let other = match self.rng.u8(..4) {
            0 => format!("tensor.extract {}[%c0, %c0] : {}", table.name, self.ty(table.shape)),
            _ if accumulates => "arith.muli %old, %pad : i32".into(),
            _ => "arith.muli %x, %pad : i32".into(),
        };
        let name = value!(
            self,
            "linalg.generic {{indexing_maps = [{maps}], iterator_types = [\"parallel\", \"parallel\"]}} \
             ins({} : {}) outs({} : {ty}) {{\n^bb0(%x: i32, %old: i32):\n%y = {other}\n\
             %sum = arith.addi %x, %y : i32\nlinalg.yield %sum : i32\n}} -> {ty}",
            input.name,
            self.ty(shape),
            dest.name
        );
        self.add(name, dest.shape)
    }

    /// A new version of `dest`.
    fn update(&mut self, dest: &Tensor) -> Tensor {
        let (shape, ty, part) = (dest.shape, self.ty(dest.shape), self.part_of(dest.shape));
        let name = match self.rng.u8(..if self.depth < DEEPEST { 16 } else { 9 }) {
            0 => return self.overwrite(dest),
            1 | 2 => return self.generic(dest, true),
            3 => {
                let (element, [row, column]) =
                    (self.element(), shape.map(|size| self.index(size - 1)));
                value!(self, "tensor.insert {element} into {}[{row}, {column}] : {ty}", dest.name)
            }
            4 | 5 => {
                let (source, slice) = (self.readable(part), self.slice(shape, part));
                return self.insert(&source, dest, &slice);
            }
            6 => self.transfer(dest, part),
            7 if shape == FULL && self.callable > 0 && !self.in_parallel => {
                let (input, callee, name) =
                    (self.readable(FULL), self.rng.usize(..self.callable), self.name());
                line!(
                    self,
                    "{name}:2 = func.call @helper{callee}({}, {}, %zero) : {}",
                    input.name,
                    dest.name,
                    self.signature()
                );
                self.add(format!("{name}#1"), FULL);
                format!("{name}#0")
            }
            7 | 8 => {
                let [left, right] = [self.readable([shape[0], 2]), self.readable([2, shape[1]])];
                let types = self.types(&[left.clone(), right.clone()]);
                value!(
                    self,
                    "linalg.matmul ins({}, {} : {types}) outs({} : {ty}) -> {ty}",
                    left.name,
                    right.name,
                    dest.name
                )
            }
            9 | 10 => return self.update_tiles(dest, part),
            11 => return self.repeat(std::slice::from_ref(dest)),
            12 | 13 => self.branch(dest),
            14 => self.in_parallel(dest),
            _ => self.flattened(dest),
        };
        self.add(name, shape)
    }

    fn transfer(&mut self, dest: &Tensor, part: Shape) -> String {
        let (source, ty) = (self.readable(part), self.ty(dest.shape));
        let lanes = format!("{}x{}", part[0], part[1]);
        let data = value!(
            self,
            "vector.transfer_read {}[%c0, %c0], %pad : {}, vector<{lanes}xi32>",
            source.name,
            self.ty(part)
        );
        let [row, column] = [0, 1].map(|dim| self.index(dest.shape[dim] - part[dim]));
        let write = format!(
            "vector.transfer_write {data}, {}[{row}, {column}] : vector<{lanes}xi32>, {ty}",
            dest.name
        );
        if self.rng.bool() {
            return value!(self, "{write}");
        }
        let [rows, columns] = part.map(|size| self.index(size));
        let mask = value!(self, "vector.create_mask {rows}, {columns} : vector<{lanes}xi1>");
        value!(self, "vector.mask {mask} {{ {write} }} : vector<{lanes}xi1> -> {ty}")
    }

    /// Takes out one or two tiles, which may overlap, updates them and puts them back.
    fn update_tiles(&mut self, dest: &Tensor, part: Shape) -> Tensor {
        let slices: Vec<String> =
            (0..self.rng.usize(1..=2)).map(|_| self.slice(dest.shape, part)).collect();
        self.depth += 1;
        let tiles: Vec<Tensor> =
            slices.iter().map(|slice| self.new_tile(dest, slice, part)).collect();
        self.depth -= 1;
        tiles
            .iter()
            .zip(&slices)
            .fold(dest.clone(), |whole, (tile, slice)| self.insert(tile, &whole, slice))
    }

    fn new_tile(&mut self, whole: &Tensor, slice: &str, part: Shape) -> Tensor {
        let tile = if self.rng.u8(..3) == 0 {
            let blank = self.empty(part);
            self.overwrite(&blank)
        } else {
            self.extract(whole, slice, part)
        };
        self.update(&tile)
    }

    /// Updates one element through a reshape.
    fn flattened(&mut self, dest: &Tensor) -> String {
        let ([rows, columns], ty) = (dest.shape, self.ty(dest.shape));
        let flat = if self.is_dynamic {
            "tensor<?xi32>".into()
        } else {
            format!("tensor<{}xi32>", rows * columns)
        };
        let row = value!(self, "tensor.collapse_shape {} [[0, 1]] : {ty} into {flat}", dest.name);
        let (element, index) = (self.element(), self.index((rows * columns - 1).min(7)));
        let updated = value!(self, "tensor.insert {element} into {row}[{index}] : {flat}");
        let sizes = list(&dest.shape, |&size| self.size(size));
        value!(
            self,
            "tensor.expand_shape {updated} [[0, 1]] output_shape [{sizes}] : {flat} into {ty}"
        )
    }

    /// A few steps with `arguments` in scope, and then what becomes of each of `carried`.
    fn body(
        &mut self,
        arguments: &[Tensor],
        index: Option<&str>,
        carried: &[Tensor],
    ) -> Vec<Tensor> {
        let (tensors, indices) = (self.tensors.len(), self.indices.len());
        self.tensors.extend_from_slice(arguments);
        self.indices.extend(index.map(String::from));
        self.depth += 1;
        (0..self.rng.usize(..3)).for_each(|_| self.step());
        let next = |tensor: &Tensor| match self.rng.u8(..4) {
            _ if tensor.is_input => {
                let blank = self.empty(tensor.shape);
                self.generic(&blank, false)
            }
            0 => self.writable(tensor.shape),
            _ => self.update(tensor),
        };
        let results = carried.iter().map(next).collect();
        self.depth -= 1;
        self.tensors.truncate(tensors);
        self.indices.truncate(indices);
        results
    }

    fn renamed(&mut self, tensors: &[Tensor]) -> Vec<Tensor> {
        tensors.iter().map(|tensor| Tensor { name: self.name(), ..tensor.clone() }).collect()
    }

    fn typed(&self, tensors: &[Tensor]) -> String {
        list(tensors, |tensor| format!("{}: {}", tensor.name, self.ty(tensor.shape)))
    }

    /// A loop that carries `inits`. Gives the first result.
    fn repeat(&mut self, inits: &[Tensor]) -> Tensor {
        let (arguments, results, index) = (self.renamed(inits), self.renamed(inits), self.name());
        let (types, trips) = (self.types(inits), self.rng.usize(..4));
        let pairs: Vec<_> = arguments.iter().zip(inits).collect();
        let start = list(&pairs, |(argument, init)| format!("{} = {}", argument.name, init.name));
        if self.rng.u8(..4) > 0 {
            line!(
                self,
                "{} = scf.for {index} = %c0 to %k{trips} step %c1 iter_args({start}) -> ({types}) {{",
                names(&results)
            );
            let next = self.body(&arguments, Some(&index), &arguments);
            line!(self, "scf.yield {} : {types}\n}}", names(&next));
        } else {
            let (count, last) = (self.name(), self.name());
            line!(
                self,
                "{}, {last} = scf.while ({start}, {count} = %c0) : ({types}, index) -> ({types}, index) {{",
                names(&results)
            );
            let more = value!(self, "arith.cmpi ult, {count}, %k{trips} : index");
            line!(
                self,
                "scf.condition({more}) {}, {count} : {types}, index\n}} do {{",
                names(&arguments)
            );
            line!(self, "^bb0({}, {index}: index):", self.typed(&arguments));
            let next = self.body(&arguments, Some(&index), &arguments);
            let count = value!(self, "arith.addi {index}, %c1 : index");
            line!(self, "scf.yield {}, {count} : {types}, index\n}}", names(&next));
        }
        self.tensors.extend_from_slice(&results);
        results[0].clone()
    }

    fn branch(&mut self, dest: &Tensor) -> String {
        let (condition, case, ty, name) =
            (self.condition(), self.index(2), self.ty(dest.shape), self.name());
        let heads = match self.rng.u8(..4) {
            0 => vec![
                format!("{name} = scf.index_switch {case} -> {ty}\ncase 0"),
                "case 1".into(),
                "default".into(),
            ],
            1 => vec![format!("{name} = scf.execute_region -> {ty}")],
            _ => vec![format!("{name} = scf.if {condition} -> {ty}"), "else".into()],
        };
        for head in heads {
            line!(self, "{head} {{");
            let result = self.body(&[], None, std::slice::from_ref(dest));
            line!(self, "scf.yield {} : {ty}\n}}", names(&result));
        }
        name
    }

    /// Updates each row on its own. Other rows are read only through `dest`.
    fn in_parallel(&mut self, dest: &Tensor) -> String {
        let (ty, row) = (self.ty(dest.shape), [1, dest.shape[1]]);
        let (name, index, shared) =
            (self.name(), self.name(), Tensor { name: self.name(), ..dest.clone() });
        line!(
            self,
            "{name} = scf.forall ({index}) in ({}) shared_outs({} = {}) -> ({ty}) {{",
            dest.shape[0],
            shared.name,
            dest.name
        );
        let slice = format!("[{index}, 0] [{}, {}] [1, 1]", self.size(1), self.size(row[1]));
        let (tensors, was_parallel) =
            (self.tensors.len(), std::mem::replace(&mut self.in_parallel, true));
        let own = self.extract(&shared, &slice, row);
        let tile = self.body(&[], Some(&index), &[own]);
        let types = format!("{} into {ty}", self.ty(row));
        line!(
            self,
            "scf.forall.in_parallel {{\ntensor.parallel_insert_slice {} into {}{slice} : {types}\n}}\n}}",
            names(&tile),
            shared.name
        );
        self.tensors.truncate(tensors);
        self.in_parallel = was_parallel;
        name
    }

    /// Ends the function's first block with a loop made of jumps.
    fn blocks(&mut self) {
        let inits = [self.any_writable(), self.any_writable()];
        let (arguments, types, trips) =
            (self.renamed(&inits), self.types(&inits), self.rng.usize(..3));
        line!(
            self,
            "cf.br ^head({}, %c0 : {types}, index)\n^head({}, %trip: index):",
            names(&inits),
            self.typed(&arguments)
        );
        self.tensors.extend_from_slice(&arguments);
        self.step();
        line!(
            self,
            "%more = arith.cmpi ult, %trip, %k{trips} : index\ncf.cond_br %more, ^body, ^end\n^body:"
        );
        let next = self.body(&[], Some("%trip"), &arguments);
        line!(
            self,
            "%next = arith.addi %trip, %c1 : index\ncf.br ^head({}, %next : {types}, index)\n^end:",
            names(&next)
        );
        self.step();
    }
}

//! Random `linalg.generic` ops: maps, element types, bodies, reductions and lookups.

use std::fmt::Write;

use fastrand::Rng;

use crate::generate::Case;
use crate::generate::{Code, joined, pick, shaped};

const LONGEST_LOOP: usize = 11;
/// Long enough for every index that a lookup computes.
const TABLE_SIZE: usize = 2 * LONGEST_LOOP + 2;

struct Operand {
    subscripts: Vec<String>,
    sizes: Vec<usize>,
    dynamic: Vec<bool>,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    element: &'static str,
    container: &'static str,
    trips: Vec<usize>,
    dynamic: Vec<bool>,
    table_type: String,
    code: Code,
    /// The values of the element type that the body has so far.
    pool: Vec<String>,
}

pub fn case(rng: &mut Rng) -> Case {
    let loops = [0, 1, 1, 2, 2, 2, 3, 3][rng.usize(..8)];
    let longest = if loops == 3 { 5 } else { LONGEST_LOOP };
    let element = ["i32", "i32", "i8", "i64", "f32", "f64"][rng.usize(..6)];
    let container = if rng.usize(..3) == 0 { "memref" } else { "tensor" };
    let table_dynamic = [rng.bool(), rng.bool()];
    let mut writer = Writer {
        trips: (0..loops).map(|_| rng.usize(..=longest)).collect(),
        dynamic: (0..loops).map(|_| rng.bool()).collect(),
        table_type: shaped(container, &[TABLE_SIZE; 2], &table_dynamic, element),
        rng,
        element,
        container,
        code: Code::default(),
        pool: vec![],
    };
    let (payload, shapes) = writer.function();
    Case { reference: payload.clone(), payload, script: script(rng, loops), shapes }
}

fn script(rng: &mut Rng, loops: usize) -> String {
    let mut script = String::from("let op = payload.match_op(\"linalg.generic\");\n");
    if loops > 0 && rng.usize(..4) == 0 {
        let tiles = joined((0..loops).map(|_| rng.usize(..7)));
        writeln!(script, "attempt(|| op.tile([{tiles}]));").unwrap();
    }
    let scalable = rng.usize(..8 * loops.max(1));
    let size = |dim| match [1, 2, 3, 4, 4, 8, 16][rng.usize(..if loops == 3 { 5 } else { 7 })] {
        _ if dim == scalable => "[2]".to_string(),
        lanes => lanes.to_string(),
    };
    let sizes = format!("[{}]", joined((0..loops).map(size)));
    writeln!(script, "op.masked_vectorize({});", if rng.usize(..8) == 0 { "" } else { &sizes })
        .unwrap();
    script += "if payload.find_ops(\"linalg.generic\").len() > 0 { throw \"not vectorized\"; }\n";
    for verb in ["canonicalize", "lower_mask", "cse", "canonicalize"] {
        if rng.bool() {
            writeln!(script, "payload.{verb}();").unwrap();
        }
    }
    script
}

impl Writer<'_> {
    fn is_float(&self) -> bool {
        self.element.starts_with('f')
    }

    fn function(&mut self) -> (String, Vec<Vec<usize>>) {
        let loops = self.trips.len();
        // The first operand has every loop, so that each has a trip count.
        let mut operands = vec![self.operand(1.0, 0.0)];
        operands.extend((0..self.rng.usize(..3)).map(|_| self.operand(0.7, 0.3)));
        let inputs = operands.len();
        operands.extend((0..self.rng.usize(1..3)).map(|_| self.operand(0.7, 0.03)));
        let has_loop = |operand: &Operand, dim| operand.subscripts.contains(&format!("d{dim}"));
        let is_parallel = |dim| operands[inputs..].iter().all(|output| has_loop(output, dim));
        let iterators = joined(
            (0..loops).map(|dim| if is_parallel(dim) { "\"parallel\"" } else { "\"reduction\"" }),
        );

        self.pool = (0..inputs).map(|at| format!("%e{at}")).collect();
        for _ in 0..self.rng.usize(..5) {
            let value = self.step();
            self.pool.push(value);
        }
        let yielded = joined((inputs..operands.len()).map(|at| self.update(&format!("%e{at}"))));

        let element = self.element;
        let types: Vec<String> = operands
            .iter()
            .map(|o| shaped(self.container, &o.sizes, &o.dynamic, element))
            .collect();
        let names = |range: std::ops::Range<usize>| joined(range.map(|at| format!("%a{at}")));
        let dims = joined((0..loops).map(|dim| format!("d{dim}")));
        let map = |operand: &Operand| {
            format!("affine_map<({dims}) -> ({})>", joined(&operand.subscripts))
        };
        let (outputs, output_types) = (operands.len() - inputs, joined(&types[inputs..]));
        let (results, assign, returned) = match self.container {
            "tensor" => (
                format!("-> ({output_types})"),
                format!("%r:{outputs} = "),
                format!("{} : {output_types}", joined((0..outputs).map(|at| format!("%r#{at}")))),
            ),
            _ => Default::default(),
        };
        let payload = format!(
            "func.func @f(%table: {}, {}) {results} {{
  {assign}linalg.generic {{indexing_maps = [{}], iterator_types = [{iterators}]}}
      ins({} : {}) outs({} : {output_types}) {{
  ^bb0({}):
{}    linalg.yield {yielded} : {}
  }} {results}
  return {returned}
}}",
            self.table_type,
            joined(types.iter().enumerate().map(|(at, ty)| format!("%a{at}: {ty}"))),
            joined(operands.iter().map(map)),
            names(0..inputs),
            joined(&types[..inputs]),
            names(inputs..operands.len()),
            joined((0..operands.len()).map(|at| format!("%e{at}: {element}"))),
            self.code.text,
            joined(vec![element; outputs]),
        );
        let shapes = [vec![TABLE_SIZE; 2]].into_iter().chain(operands.into_iter().map(|o| o.sizes));
        (payload, shapes.collect())
    }

    /// An operand with each loop at the given chance, and subscripts that are compound at another.
    fn operand(&mut self, presence: f64, compound: f64) -> Operand {
        let mut dims: Vec<usize> =
            (0..self.trips.len()).filter(|_| self.rng.f64() < presence).collect();
        if self.rng.bool() {
            self.rng.shuffle(&mut dims);
        }
        // The verifier, like MLIR's, takes the last iteration of an empty loop to be -1.
        let is_statically_empty =
            self.trips.iter().zip(&self.dynamic).any(|loop_| loop_ == (&0, &false));
        let mut operand = Operand { subscripts: vec![], sizes: vec![], dynamic: vec![] };
        for dim in dims {
            let other = self.rng.usize(..self.trips.len());
            let (trips, more) = (self.trips[dim], self.trips[other]);
            let (subscript, size) = match self.rng.usize(..7) {
                _ if is_statically_empty || self.rng.f64() >= compound => {
                    (format!("d{dim}"), trips)
                }
                0 => (format!("d{dim} + d{other}"), trips + more + 1),
                1 => (format!("d{dim} * 2 + d{other}"), 2 * trips + more + 1),
                2 => (format!("d{dim} + 1"), trips + 1),
                3 => (format!("d{dim} floordiv 2"), trips / 2 + 1),
                4 => (format!("d{dim} mod 3"), 3),
                5 => (format!("d{dim} * 4"), (4 * trips).max(4) - 3),
                _ => ("0".to_string(), 1),
            };
            operand.subscripts.push(subscript);
            operand.sizes.push(size);
            operand.dynamic.push(self.dynamic[dim] || self.dynamic[other] && size != trips);
        }
        operand
    }

    fn pick(&mut self) -> String {
        pick(self.rng, &self.pool)
    }

    fn binary(&mut self, name: &str, x: &str, y: &str) -> String {
        self.code.emit(format!("arith.{name} {x}, {y} : {}", self.element))
    }

    fn choose(&mut self, floats: &[&'static str], integers: &[&'static str]) -> &'static str {
        let names = if self.is_float() { floats } else { integers };
        pick(self.rng, names)
    }

    fn compare(&mut self) -> String {
        let (test, x, y) = (self.choose(&["cmpf olt,"], &["cmpi slt,"]), self.pick(), self.pick());
        self.binary(test, &x, &y)
    }

    fn step(&mut self) -> String {
        let (element, x, y) = (self.element, self.pick(), self.pick());
        match self.rng.usize(..8) {
            0 => {
                let test = self.compare();
                self.code.emit(format!("arith.select {test}, {x}, {y} : {element}"))
            }
            1 => {
                let index = self.index();
                let number = self.code.emit(format!(
                    "arith.index_cast {index} : index to {}",
                    if self.is_float() { "i32" } else { element }
                ));
                if self.is_float() {
                    self.code.emit(format!("arith.sitofp {number} : i32 to {element}"))
                } else {
                    number
                }
            }
            2 | 3 => self.lookup(),
            4 => self.branch(),
            5 if !self.is_float() => {
                let one = self.code.emit(format!("arith.constant 1 : {element}"));
                let divisor = self.binary("ori", &y, &one);
                let name = self.choose(&[], &["divui", "remui"]);
                self.binary(name, &x, &divisor)
            }
            _ => {
                let name =
                    self.choose(&["addf", "subf", "maximumf"], &["addi", "subi", "muli", "xori"]);
                self.binary(name, &x, &y)
            }
        }
    }

    /// An `scf.if` whose first branch, for integers, traps in the lanes that do not take it.
    fn branch(&mut self) -> String {
        let (element, x, y) = (self.element, self.pick(), self.pick());
        let test = if self.is_float() {
            self.compare()
        } else {
            let zero = self.code.emit(format!("arith.constant 0 : {element}"));
            self.binary("cmpi ne,", &y, &zero)
        };
        let result = self.code.emit(format!("scf.if {test} -> {element} {{"));
        let found = self.lookup();
        let taken = if self.is_float() { found } else { self.binary("divui", &found, &y) };
        writeln!(
            self.code.text,
            "    scf.yield {taken} : {element} }} else {{ scf.yield {x} : {element} }}"
        )
        .unwrap();
        result
    }

    /// An index below [`TABLE_SIZE`]. Inside a branch `linalg.index` is not allowed, so the ones
    /// that it uses come first in the body.
    fn index(&mut self) -> String {
        let constant = format!("arith.constant {} : index", self.rng.usize(..3));
        let constant = self.code.emit(constant);
        if self.trips.is_empty() {
            return constant;
        }
        let [i, j] = [(); 2].map(|()| {
            let name = self.code.name();
            let dim = self.rng.usize(..self.trips.len());
            self.code.text.insert_str(0, &format!("    {name} = linalg.index {dim} : index\n"));
            name
        });
        match self.rng.usize(..8) {
            0 => constant,
            1 => self.code.emit(format!("arith.addi {i}, {constant} : index")),
            2 => self.code.emit(format!("arith.addi {i}, {j} : index")),
            3 => {
                self.code.emit(format!("affine.apply affine_map<(i) -> (20 - i floordiv 2)>({i})"))
            }
            4 | 5 if !self.is_float() => {
                let (element, key) = (self.element, self.pick());
                let low_bits = self.code.emit(format!("arith.constant 15 : {element}"));
                let key = self.binary("andi", &key, &low_bits);
                self.code.emit(format!("arith.index_cast {key} : {element} to index"))
            }
            _ => i,
        }
    }

    fn lookup(&mut self) -> String {
        let (row, column) = (self.index(), self.index());
        let name = if self.container == "tensor" { "tensor.extract" } else { "memref.load" };
        self.code.emit(format!("{name} %table[{row}, {column}] : {}", self.table_type))
    }

    /// The new element of the output whose old one is `old`.
    fn update(&mut self, old: &str) -> String {
        let (x, y) = (self.pool[self.pool.len() - 1].clone(), self.pick());
        let (add, mul) = if self.is_float() { ("addf", "mulf") } else { ("addi", "muli") };
        match self.rng.usize(..8) {
            0 | 1 => x,
            2 | 3 => {
                let product = self.binary(mul, &x, &y);
                self.binary(add, old, &product)
            }
            4 => {
                let name = self.choose(&["subf"], &["subi"]);
                if self.rng.bool() {
                    self.binary(name, &x, old)
                } else {
                    self.binary(name, old, &x)
                }
            }
            5 => {
                let partial = self.binary(add, &x, old);
                self.binary(add, &partial, &y)
            }
            _ => {
                let floats = ["addf", "maximumf", "minimumf", "maxnumf", "minnumf"];
                let integers =
                    ["addi", "muli", "maxsi", "minsi", "maxui", "minui", "andi", "ori", "xori"];
                let name = self.choose(&floats, &integers);
                self.binary(name, &x, old)
            }
        }
    }
}

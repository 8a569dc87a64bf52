//! Random programs of scalars, vectors and control flow. Folding keeps their results, and the two
//! engines agree on them.

use fastrand::Rng;
use lanecraft::check::{Checker, Options};
use lanecraft::transforms::canonicalize::canonicalize;

use super::parse;
use crate::generate::{Code, pick};

const INTEGERS: [&str; 5] = ["i1", "i8", "i13", "i32", "i64"];
const FLOATS: [&str; 3] = ["f16", "f32", "f64"];

#[derive(Clone, Copy, PartialEq)]
struct Type {
    element: &'static str,
    /// 0 for a scalar.
    lanes: usize,
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.lanes {
            0 => f.write_str(self.element),
            lanes => write!(f, "vector<{lanes}x{}>", self.element),
        }
    }
}

impl Type {
    fn is_float(self) -> bool {
        self.element.starts_with('f')
    }

    fn bits(self) -> u32 {
        self.element[1..].parse().unwrap()
    }
}

struct Generator {
    rng: Rng,
    code: Code,
    /// The values in scope.
    values: Vec<(String, Type)>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        pick(&mut self.rng, items)
    }

    fn any_type(&mut self) -> Type {
        Type {
            element: self.pick(&[&INTEGERS[..], &FLOATS].concat()),
            lanes: self.pick(&[0, 0, 3, 8]),
        }
    }

    fn emit(&mut self, ty: Type, op: String) -> String {
        let name = self.code.emit(op);
        self.values.push((name.clone(), ty));
        name
    }

    fn constant(&mut self, ty: Type, literal: &str) -> String {
        let literal = if ty.lanes > 0 { format!("dense<{literal}>") } else { literal.into() };
        self.emit(ty, format!("arith.constant {literal} : {ty}"))
    }

    /// A value in scope, a cast of one, or a constant.
    fn leaf(&mut self, ty: Type) -> String {
        let known: Vec<_> = self.values.iter().filter(|(_, its)| *its == ty).collect();
        if let Some((name, _)) = self.rng.choice(known).filter(|_| self.rng.u8(..4) > 0) {
            return name.clone();
        }
        if self.rng.bool() {
            let seed = Type { element: if ty.is_float() { "f64" } else { "i64" }, lanes: ty.lanes };
            return self.cast(format!("%{}_{}", seed.element, seed.lanes), seed, ty);
        }
        let literal = match ty.element {
            "i1" => self.pick(&["0", "1"]),
            _ if ty.is_float() => self.pick(&["0.0", "-0.0", "1.0", "-1.0", "0.25", "3.0"]),
            _ => self.pick(&["0", "1", "-1", "2", "7", "-128"]),
        };
        self.constant(ty, literal)
    }

    fn cast(&mut self, value: String, from: Type, to: Type) -> String {
        let op = match (from.is_float(), to.is_float(), from.bits() < to.bits()) {
            _ if from == to => return value,
            (false, false, true) => self.pick(&["extsi", "extui"]),
            (false, false, false) => "trunci",
            (true, true, true) => "extf",
            (true, true, false) => "truncf",
            (false, true, _) => self.pick(&["sitofp", "uitofp"]),
            (true, false, _) => "fptosi",
        };
        self.emit(to, format!("arith.{op} {value} : {from} to {to}"))
    }

    fn value(&mut self, ty: Type, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let (bools, other) =
            (Type { element: "i1", ..ty }, Type { lanes: ty.lanes, ..self.any_type() });
        let op = match self.rng.u8(..12) {
            0 | 1 => {
                let source = self.value(other, depth);
                return self.cast(source, other, ty);
            }
            2..6 if ty == bools => {
                let (op, predicates) = match other.is_float() {
                    true => ("cmpf", ["oeq", "one", "ogt", "ole", "ueq", "uge", "ult", "uno"]),
                    false => ("cmpi", ["eq", "ne", "slt", "sle", "sge", "ult", "ugt", "uge"]),
                };
                let (x, y) = (self.value(other, depth), self.value(other, 0));
                format!("arith.{op} {}, {y}, {x} : {other}", self.pick(&predicates))
            }
            2 => {
                let (condition, x, y) =
                    (self.value(bools, depth), self.value(ty, depth), self.value(ty, 0));
                format!("arith.select {condition}, {x}, {y} : {bools}, {ty}")
            }
            6 => self.control(ty, depth),
            7 => self.across_lanes(ty, depth),
            _ => self.arithmetic(ty, depth),
        };
        self.emit(ty, op)
    }

    fn arithmetic(&mut self, ty: Type, depth: usize) -> String {
        let (x, y) = (self.value(ty, depth), self.value(ty, depth / 2));
        if ty.is_float() {
            return match self.rng.u8(..3) {
                0 => format!(
                    "{} {x} : {ty}",
                    self.pick(&[
                        "arith.negf",
                        "math.absf",
                        "math.floor",
                        "math.round",
                        "math.sqrt"
                    ])
                ),
                _ => format!(
                    "arith.{} {x}, {y} : {ty}",
                    self.pick(&["addf", "subf", "mulf", "divf", "maximumf", "minimumf"])
                ),
            };
        }
        if ty.bits() > 1 && self.rng.u8(..4) == 0 {
            // From 2 to 7: good as a divisor and as a shift.
            let (low, high) = (self.constant(ty, "2"), self.constant(ty, "7"));
            let y = self.emit(ty, format!("arith.andi {y}, {high} : {ty}"));
            let y = self.emit(ty, format!("arith.ori {y}, {low} : {ty}"));
            let ops = [
                "divsi",
                "divui",
                "remsi",
                "remui",
                "floordivsi",
                "ceildivsi",
                "ceildivui",
                "shli",
                "shrsi",
                "shrui",
            ];
            return format!("arith.{} {x}, {y} : {ty}", self.pick(&ops));
        }
        let ops =
            ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"];
        format!("arith.{} {x}, {y} : {ty}", self.pick(&ops))
    }

    fn across_lanes(&mut self, ty: Type, depth: usize) -> String {
        let (wide, scalar) = (Type { lanes: 8, ..ty }, Type { lanes: 0, ..ty });
        match (ty.lanes, self.rng.u8(..3)) {
            (0, 0) => format!(
                "vector.extract {}[{}] : {ty} from {wide}",
                self.value(wide, depth),
                self.rng.u8(..8)
            ),
            (0, _) => {
                let kinds: &[&str] = if ty.is_float() {
                    &["maximumf", "minimumf"]
                } else {
                    &["add", "mul", "xor", "minsi", "maxui"]
                };
                let (lanes, mask) =
                    (self.value(wide, depth), self.value(Type { element: "i1", lanes: 8 }, 1));
                let reduce =
                    format!("vector.reduction <{}>, {lanes} : {wide} into {ty}", self.pick(kinds));
                format!("vector.mask {mask} {{ {reduce} }} : vector<8xi1> -> {ty}")
            }
            (_, 0) => format!("vector.broadcast {} : {scalar} to {ty}", self.value(scalar, depth)),
            (_, 1) => format!(
                "vector.insert {}, {}[2] : {scalar} into {ty}",
                self.value(scalar, depth),
                self.value(ty, 0)
            ),
            (lanes, _) => {
                let picks: Vec<u8> = (0..lanes).map(|_| self.rng.u8(..16)).collect();
                format!(
                    "vector.shuffle {}, {} {picks:?} : {wide}, {wide}",
                    self.value(wide, depth),
                    self.value(wide, 0)
                )
            }
        }
    }

    fn region(&mut self, ty: Type, argument: Option<String>, depth: usize) -> String {
        let (outer, known) = (std::mem::take(&mut self.code.text), self.values.len());
        self.values.extend(argument.iter().flat_map(|name| vec![(name.clone(), ty); 4]));
        let result = self.value(ty, depth);
        self.values.truncate(known);
        format!(
            "{{\n{}scf.yield {result} : {ty}\n}}",
            std::mem::replace(&mut self.code.text, outer)
        )
    }

    fn control(&mut self, ty: Type, depth: usize) -> String {
        if self.rng.bool() {
            let condition = self.value(Type { element: "i1", lanes: 0 }, 1);
            return format!(
                "scf.if {condition} -> {ty} {} else {}",
                self.region(ty, None, depth),
                self.region(ty, None, depth)
            );
        }
        let (start, index, carried) = (self.value(ty, 0), self.code.name(), self.code.name());
        let body = self.region(ty, Some(carried.clone()), depth);
        format!(
            "scf.for {index} = %c0 to %trips step %c2 iter_args({carried} = {start}) -> {ty} {body}"
        )
    }
}

pub fn function(seed: u64) -> String {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), code: Code::default(), values: vec![] };
    let types = [0; 4].map(|_| generator.any_type());
    let results = types.map(|ty| generator.value(ty, 4)).join(", ");
    let types = types.map(|ty| ty.to_string()).join(", ");
    let inputs = ["i64", "f64"].map(|element| {
        [0, 3, 8].map(|lanes| format!("%{element}_{lanes}: {}", Type { element, lanes }))
    });
    format!(
        "func.func @f{seed}(%trips: index, {}) -> ({types}) {{
        %c0 = arith.constant 0 : index
        %c2 = arith.constant 2 : index
        {}return {results} : {types}\n}}\n",
        inputs.concat().join(", "),
        generator.code.text
    )
}

#[test]
fn folding_and_native_code_agree_with_the_interpreter() {
    let count = std::env::var("LANECRAFT_PROGRAMS").map_or(24, |count| count.parse().unwrap());
    let mut tested = 0;
    for seed in 0..count {
        let text = function(seed);
        let before = parse(&text);
        let (mut after, units) = (before.clone(), before.functions());
        let ir = after.unit_mut(units[0]);
        canonicalize(ir, ir.root()).unwrap();
        let options = Options { seed, effort: 20_000, reach: 0, ..Options::default() };
        let report = Checker::new(options).compare_thoroughly(&before, &after, &units);
        tested += report.unwrap_or_else(|error| panic!("{text}\n{error}")).tested.len() as u64;
    }
    // The others branch on a float that is out of an integer's range.
    assert!(tested * 10 >= count * 8, "only {tested} could be run");
}

//! Imperfect and triangular nests over matrices, like those of solvers and stencils: products,
//! sweeps in place, and sums in a scalar temporary.

use fastrand::Rng;

use crate::generate::{Code, joined, pick};

struct Nest<'a> {
    rng: &'a mut Rng,
    code: Code,
    element: &'static str,
    flags: &'static str,
    /// The induction variables run from 1 to below this, and subscripts from 0 up to it.
    end: usize,
    inductions: Vec<String>,
}

pub fn random(rng: &mut Rng) -> String {
    let element = pick(rng, &["f32", "f64", "f64", "i32"]);
    let flags = pick(rng, &["", "fastmath<reassoc,nsz,contract>"]);
    let (flags, end) = (if element == "i32" { "" } else { flags }, pick(rng, &[6, 7, 9, 11]));
    let apart = pick(rng, &["{llvm.noalias}", "{llvm.noalias}", ""]);
    let mut nest = Nest { rng, code: Code::default(), element, flags, end, inductions: vec![] };
    let arguments = joined(
        ["%a", "%b", "%c", "%x", "%y"].map(|name| format!("{name}: {} {apart}", nest.ty(name))),
    );
    let zero = if element == "i32" { "0" } else { "0.0" };
    nest.code.line(format!(
        "%zero = arith.constant {zero} : {element}\n%t = memref.alloca() : memref<{element}>"
    ));
    nest.code.line(format!("affine.store %zero, %t[] : memref<{element}>"));
    for _ in 0..pick(nest.rng, &[1, 1, 2]) {
        let depth = pick(nest.rng, &[1, 2, 2, 3, 3]);
        nest.nested_loop(depth);
    }
    format!("func.func @f({arguments}) {{\n{}return\n}}\n", nest.code.text)
}

impl Nest<'_> {
    fn rank(name: &str) -> usize {
        match name {
            "%t" => 0,
            "%x" | "%y" => 1,
            _ => 2,
        }
    }

    fn ty(&self, name: &str) -> String {
        format!("memref<{}{}>", format!("{}x", self.end + 1).repeat(Self::rank(name)), self.element)
    }

    fn place(&mut self, names: &[&'static str]) -> String {
        let (name, mut axes) = (pick(self.rng, names), self.inductions.clone());
        if self.rng.bool() {
            self.rng.shuffle(&mut axes);
        }
        let subscript = |from_last: usize| {
            let induction = &axes[axes.len().saturating_sub(1 + from_last)];
            match self.rng.u8(..12) {
                0 => format!("{induction} - 1"),
                1 => format!("{induction} + 1"),
                2 => format!("{} - {induction}", self.end),
                _ => induction.clone(),
            }
        };
        format!(
            "{name}[{}] : {}",
            joined((0..Self::rank(name)).rev().map(subscript)),
            self.ty(name)
        )
    }

    fn load(&mut self, place: &str) -> String {
        self.code.emit(format!("affine.load {place}"))
    }

    fn arithmetic(&mut self, stems: &[&str], x: &str, y: &str) -> String {
        let Self { element, flags, .. } = *self;
        self.code.emit(format!(
            "arith.{}{} {x}, {y} {flags} : {element}",
            pick(self.rng, stems),
            &element[..1]
        ))
    }

    fn statement(&mut self) {
        let target = self.place(&["%c", "%c", "%c", "%y", "%y", "%t", "%a"]);
        let [x, y] =
            [(); 2].map(|()| self.place(&["%a", "%a", "%b", "%b", "%x", "%x", "%c", "%t"]));
        let value = match self.rng.u8(..8) {
            0 => "%zero".into(),
            1 => self.load(&x),
            kind => {
                let (x, y) = (self.load(&x), self.load(&y));
                let term = self.arithmetic(&["mul", "mul", "add"], &x, &y);
                if kind < 4 {
                    term
                } else {
                    let old = self.load(&target);
                    self.arithmetic(&["add", "add", "sub"], &old, &term)
                }
            }
        };
        let store = format!("affine.store {value}, {target}");
        let (index, least) = (pick(self.rng, &self.inductions), self.rng.usize(2..5));
        self.code.line(match self.rng.u8(..8) {
            0 => format!("affine.if affine_set<(i) : (i - {least} >= 0)>({index}) {{\n{store}\n}}"),
            _ => store,
        });
    }

    fn nested_loop(&mut self, depth: usize) {
        let outer = self.rng.choice(&self.inductions).cloned().filter(|_| self.rng.bool());
        let (shift, end) = (self.rng.usize(..2), self.end);
        let range = match outer.map(|outer| format!("affine_map<(i) -> (i + {shift})>({outer})")) {
            Some(bound) if self.rng.bool() => format!("1 to {bound}"),
            Some(bound) => format!("{bound} to {end}"),
            None => format!("1 to {end}"),
        };
        let (induction, step) = (self.code.name(), if self.rng.u8(..12) == 0 { 2 } else { 1 });
        self.code.line(format!("affine.for {induction} = {range} step {step} {{"));
        self.inductions.push(induction);
        if depth > 1 && self.rng.u8(..4) == 0 {
            let (place, start) = (self.place(&["%c", "%y"]), self.place(&["%t"]));
            let value = self.load(&place);
            self.code.line(format!("affine.store {value}, {start}"));
        }
        if depth == 1 || self.rng.u8(..3) == 0 {
            self.statement();
        }
        if depth > 1 && self.rng.u8(..4) == 0 {
            self.nested_loop(1);
        }
        if depth > 1 {
            self.nested_loop(depth - 1);
        }
        if self.rng.u8(..3) == 0 {
            self.statement();
        }
        self.inductions.pop();
        self.code.line("}".into());
    }
}

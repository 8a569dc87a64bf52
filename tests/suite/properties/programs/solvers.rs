//! Imperfect and triangular nests over matrices, like those of solvers and stencils: products,
//! sweeps in place and in time steps, and sums in a scalar temporary or a carried value.

use fastrand::Rng;

use crate::generate::{Case, Code, joined, pick};

const ARRAYS: [&str; 5] = ["%a", "%b", "%c", "%x", "%y"];

/// How the front end has written the loops.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Affine,
    Scf,
    /// As `Scf`, and a matrix is one row with the subscript `i * n + j`, computed in this type.
    Flat(&'static str),
}

struct Nest<'a> {
    rng: &'a mut Rng,
    code: Code,
    element: &'static str,
    flags: &'static str,
    spelling: Spelling,
    /// The induction variables run from 1 to below this, and subscripts from 0 up to it.
    end: usize,
    is_dynamic: bool,
    inductions: Vec<String>,
}

/// A large nest has room for register tiles, and outgrows small caches.
pub fn random(rng: &mut Rng, is_large: bool) -> Case {
    use Spelling::*;
    let element = pick(rng, &["f32", "f64", "f64", "i32", "i32"]);
    let flags = pick(rng, &["", "fastmath<reassoc,nsz,contract>"]);
    let flags = if element == "i32" { "" } else { flags };
    let end = pick(rng, if is_large { &[23, 40, 67, 100, 147] } else { &[6, 7, 9, 11] });
    let spelling =
        pick(rng, &[Affine, Affine, Affine, Affine, Scf, Scf, Flat("index"), Flat("i32")]);
    let (is_dynamic, apart) =
        (rng.u8(..4) == 0, pick(rng, &["{llvm.noalias}", "{llvm.noalias}", ""]));
    let (code, inductions) = Default::default();
    let mut nest = Nest { rng, code, element, flags, spelling, end, is_dynamic, inductions };
    let arguments = joined(ARRAYS.map(|name| format!("{name}: {} {apart}", nest.ty(name))));
    nest.start();
    if nest.rng.u8(..4) == 0 {
        nest.time_steps();
    } else {
        for _ in 0..pick(nest.rng, &[1, 1, 2]) {
            let depth = pick(nest.rng, &[1, 2, 2, 3, 3]);
            nest.nested_loop(depth);
        }
    }
    let text = format!("func.func @f({arguments}) {{\n{}return\n}}\n", nest.code.text);
    Case { shapes: ARRAYS.map(|name| nest.shape(name)).into(), ..text.into() }
}

fn rank(name: &str) -> usize {
    match name {
        "%t" => 0,
        "%x" | "%y" => 1,
        _ => 2,
    }
}

impl Nest<'_> {
    fn shape(&self, name: &str) -> Vec<usize> {
        match (rank(name), self.spelling) {
            (2, Spelling::Flat(_)) => vec![(self.end + 1).pow(2)],
            (rank, _) => vec![self.end + 1; rank],
        }
    }

    fn ty(&self, name: &str) -> String {
        let size = |size| if self.is_dynamic { "?x".into() } else { format!("{size}x") };
        let sizes: String = self.shape(name).into_iter().map(size).collect();
        format!("memref<{sizes}{}>", self.element)
    }

    fn start(&mut self) {
        let (element, point) = (self.element, if self.element == "i32" { "" } else { ".0" });
        let side = match self.is_dynamic {
            true => format!("memref.dim %x, %c0 : {}", self.ty("%x")),
            false => format!("arith.constant {} : index", self.end + 1),
        };
        self.code.line(format!(
            "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c2 = arith.constant 2 : index
%side = {side}\n%end = affine.apply affine_map<()[n] -> (n - 1)>()[%side]
%zero = arith.constant 0{point} : {element}\n%t = memref.alloca() : memref<{element}>"
        ));
        self.store("%zero", &format!("%t[] : memref<{element}>"));
    }

    /// The dialect of loads and stores.
    fn memory(&self) -> &'static str {
        if self.spelling == Spelling::Affine { "affine" } else { "memref" }
    }

    fn index(&mut self, op: &str, x: &str, y: &str) -> String {
        self.code.emit(format!("arith.{op} {x}, {y} : index"))
    }

    /// One in `rarity` is the induction variable shifted either way, and one is it reversed.
    fn subscript(&mut self, induction: &str, rarity: u8) -> String {
        match (self.rng.u8(..rarity), self.spelling == Spelling::Affine) {
            (0, true) => format!("{induction} - 1"),
            (1, true) => format!("{induction} + 1"),
            (11, true) if self.is_dynamic => format!("symbol(%end) - {induction}"),
            (11, true) => format!("{} - {induction}", self.end),
            (0, false) => self.index("subi", induction, "%c1"),
            (1, false) => self.index("addi", induction, "%c1"),
            (11, false) => self.index("subi", "%end", induction),
            _ => induction.into(),
        }
    }

    /// The element of `name` that the last of `axes` pick.
    fn element_of(&mut self, name: &str, axes: &[String], rarity: u8) -> String {
        let along =
            (0..rank(name)).rev().map(|from_last| &axes[axes.len().saturating_sub(1 + from_last)]);
        let mut subscripts: Vec<String> = along.map(|axis| self.subscript(axis, rarity)).collect();
        if let (Spelling::Flat(ty), [row, column]) = (self.spelling, &subscripts[..]) {
            let code = &mut self.code;
            let cast = |code: &mut Code, value: &str, types: &str| match ty {
                "index" => value.into(),
                _ => code.emit(format!("arith.index_cast {value} : {types}")),
            };
            let [row, side, column] =
                [row, "%side", column].map(|it| cast(code, it, "index to i32"));
            let start = code.emit(format!("arith.muli {row}, {side} : {ty}"));
            let flat = code.emit(format!("arith.addi {start}, {column} : {ty}"));
            subscripts = vec![cast(code, &flat, "i32 to index")];
        }
        format!("{name}[{}] : {}", joined(subscripts), self.ty(name))
    }

    fn place(&mut self, names: &[&'static str]) -> String {
        let (name, mut axes) = (pick(self.rng, names), self.inductions.clone());
        if self.rng.bool() {
            self.rng.shuffle(&mut axes);
        }
        self.element_of(name, &axes, 12)
    }

    fn load(&mut self, place: &str) -> String {
        self.code.emit(format!("{}.load {place}", self.memory()))
    }

    fn load_from(&mut self, names: &[&'static str]) -> String {
        let place = self.place(names);
        self.load(&place)
    }

    fn store(&mut self, value: &str, place: &str) {
        self.code.line(format!("{}.store {value}, {place}", self.memory()));
    }

    fn arithmetic(&mut self, stems: &[&str], x: &str, y: &str) -> String {
        let Self { element, flags, .. } = *self;
        let stem = pick(self.rng, stems);
        self.code.emit(format!("arith.{stem}{} {x}, {y} {flags} : {element}", &element[..1]))
    }

    fn term(&mut self) -> String {
        let [x, y] =
            [(); 2].map(|()| self.load_from(&["%a", "%a", "%b", "%b", "%x", "%x", "%c", "%t"]));
        self.arithmetic(&["mul", "mul", "add"], &x, &y)
    }

    fn statement(&mut self) {
        let target = self.place(&["%c", "%c", "%c", "%y", "%y", "%t", "%a"]);
        let value = match self.rng.u8(..9) {
            0 => "%zero".into(),
            1 => self.load_from(&["%a", "%b", "%x", "%c", "%t"]),
            2 | 3 => self.term(),
            4 if self.inductions.len() < 3 => self.carried_sum(&target),
            _ => {
                let (term, old) = (self.term(), self.load(&target));
                self.arithmetic(&["add", "add", "sub"], &old, &term)
            }
        };
        if self.rng.u8(..8) > 0 {
            return self.store(&value, &target);
        }
        let (index, least) = (pick(self.rng, &self.inductions), self.rng.usize(2..5));
        let test = match self.spelling {
            Spelling::Affine => format!("affine.if affine_set<(i) : (i - {least} >= 0)>({index})"),
            _ => format!("scf.if {}", self.index("cmpi sgt,", &index, "%c2")),
        };
        self.code.line(format!("{test} {{"));
        self.store(&value, &target);
        self.code.line("}".into());
    }

    fn carried_sum(&mut self, target: &str) -> String {
        let start = if self.rng.bool() { self.load(target) } else { "%zero".into() };
        let (head, [result, sum]) = (self.head(true), [(); 2].map(|()| self.code.name()));
        self.code
            .line(format!("{result} = {head} iter_args({sum} = {start}) -> {} {{", self.element));
        let term = self.term();
        let next = self.arithmetic(&["add", "add", "sub"], &sum, &term);
        let dialect = head.split_once('.').unwrap().0;
        self.code.line(format!("{dialect}.yield {next} : {}", self.element));
        self.close();
        result
    }

    /// Starts a loop, and gives its text up to the body.
    fn head(&mut self, may_vary: bool) -> String {
        let outer =
            self.rng.choice(&self.inductions).cloned().filter(|_| may_vary && self.rng.bool());
        let (shift, step) = (self.rng.usize(..2), if self.rng.u8(..12) == 0 { 2 } else { 1 });
        let is_affine = self.spelling == Spelling::Affine;
        let (first, end) = match (is_affine, self.is_dynamic) {
            (true, false) => ("1", self.end.to_string()),
            _ => (if is_affine { "1" } else { "%c1" }, "%end".into()),
        };
        let bound = outer.map(|outer| match is_affine {
            true => format!("affine_map<(i) -> (i + {shift})>({outer})"),
            false => self.index("addi", &outer, &format!("%c{shift}")),
        });
        let range = match bound {
            Some(bound) if self.rng.bool() => format!("{first} to {bound}"),
            Some(bound) => format!("{bound} to {end}"),
            None => format!("{first} to {end}"),
        };
        let induction = self.code.name();
        self.inductions.push(induction.clone());
        match is_affine {
            true => format!("affine.for {induction} = {range} step {step}"),
            false => format!("scf.for {induction} = {range} step %c{step}"),
        }
    }

    fn open(&mut self, may_vary: bool) {
        let head = self.head(may_vary);
        self.code.line(format!("{head} {{"));
    }

    fn close(&mut self) {
        self.inductions.pop();
        self.code.line("}".into());
    }

    fn nested_loop(&mut self, depth: usize) {
        self.open(true);
        if depth > 1 && self.rng.u8(..4) == 0 {
            let (value, start) = (self.load_from(&["%c", "%y"]), self.place(&["%t"]));
            self.store(&value, &start);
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
        self.close();
    }

    /// Stencils that take turns, from one array to another or in place.
    fn time_steps(&mut self) {
        let steps = pick(self.rng, &[1, 2, 3, 7]);
        self.code.line(format!("affine.for %time = 0 to {steps} {{"));
        for _ in 0..self.rng.usize(1..4) {
            let depth = pick(self.rng, &[1, 2, 2, 2, 2]);
            (0..depth).for_each(|_| self.open(false));
            let (axes, names) =
                (self.inductions.clone(), &ARRAYS[if depth == 1 { 2..5 } else { 0..3 }]);
            let tap = |this: &mut Self| {
                let name = pick(this.rng, names);
                let place = this.element_of(name, &axes, 4);
                this.load(&place)
            };
            let mut value = tap(self);
            for _ in 0..self.rng.usize(1..4) {
                let next = tap(self);
                value = self.arithmetic(&["add", "sub"], &value, &next);
            }
            let name = pick(self.rng, names);
            let target = self.element_of(name, &axes, 11);
            self.store(&value, &target);
            (0..depth).for_each(|_| self.close());
        }
        self.code.line("}".into());
    }
}

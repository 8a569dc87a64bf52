//! Views that name the same elements in many ways, and each kind of op that reads or writes them.

use fastrand::Rng;

use crate::generate::{Code, joined, pick};

const FLAT: &str = "memref<400xi32>";
/// The type that every view can be cast to.
const ANY: &str = "memref<10x10xi32, strided<[?, ?], offset: ?>>";
const LANES: &str = "vector<4xi32>";

/// A matrix of 10 by 10.
#[derive(Clone)]
struct View {
    name: String,
    ty: String,
    /// Whether its type shows that the elements of a row are adjacent.
    has_rows: bool,
}

struct Program<'a> {
    rng: &'a mut Rng,
    code: Code,
    buffers: Vec<&'static str>,
    views: Vec<View>,
    inductions: Vec<String>,
    value: String,
}

pub fn random(rng: &mut Rng) -> String {
    let apart = pick(rng, &["{llvm.noalias}", ""]);
    let local = pick(rng, &["memref.alloc()", "memref.alloca()", "memref.get_global @kept"]);
    let buffers =
        pick(rng, &[vec!["%p"], vec!["%p", "%q"], vec!["%p", "%q", "%local"], vec!["%local"]]);
    let (code, views, inductions) = Default::default();
    let mut program = Program { rng, code, buffers, views, inductions, value: "%seed".into() };
    for _ in 0..program.rng.usize(1..5) {
        let view = program.view();
        program.views.push(view);
    }
    for _ in 0..program.rng.usize(1..3) {
        match program.rng.u8(..4) {
            0 => program.structured(),
            depth => program.nest(depth.min(2)),
        }
    }
    format!(
        "memref.global \"private\" @kept : {FLAT} = dense<3>
func.func private @same(%m: {ANY}) -> {ANY} {{ return %m : {ANY} }}
func.func private @put(%x: i32, %m: {ANY}, %i: index, %j: index) {{\nmemref.store %x, %m[%i, %j] : {ANY}\nreturn\n}}
func.func @f(%p: {FLAT} {apart}, %q: {FLAT} {apart}, %seed: i32, %flag: i1) {{
%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c3 = arith.constant 3 : index
%bit = arith.index_castui %flag : i1 to index\n%mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
%offsets = arith.constant dense<[2, 0, 1, 11]> : {LANES}\n%others = vector.broadcast %seed : i32 to {LANES}
%local = {local} : {FLAT}\nmemref.copy %p, %local : {FLAT} to {FLAT}\n{}{}{}return\n}}\n",
        program.code.text,
        if program.buffers.contains(&"%local") { format!("memref.copy %local, %q : {FLAT} to {FLAT}\n") } else { String::new() },
        if local == "memref.alloc()" { format!("memref.dealloc %local : {FLAT}\n") } else { String::new() },
    )
}

impl Program<'_> {
    fn made(&mut self, op: String, layout: &str) -> View {
        let ty = format!("memref<10x10xi32, strided<{layout}>>");
        View { name: self.code.emit(format!("{op} {ty}")), ty, has_rows: layout.contains(", 1]") }
    }

    /// An earlier view, as `ANY`.
    fn hidden(&mut self) -> String {
        let View { name, ty, .. } = pick(self.rng, &self.views);
        self.code.emit(format!("memref.cast {name} : {ty} to {ANY}"))
    }

    fn view(&mut self) -> View {
        let (buffer, open) = (pick(self.rng, &self.buffers), "[?, ?], offset: ?");
        let cast = |offset: usize, strides: &str| {
            format!(
                "memref.reinterpret_cast {buffer} to offset: [{offset}], sizes: [10, 10], strides: [{strides}] : {FLAT} to"
            )
        };
        match self.rng.u8(..if self.views.is_empty() { 8 } else { 12 }) {
            0..3 => {
                let square = "memref<20x20xi32>";
                let whole = self.code.emit(format!("memref.expand_shape {buffer} [[0, 1]] output_shape [20, 20] : {FLAT} into {square}"));
                let ([row, column], step) =
                    ([(); 2].map(|()| self.rng.usize(..2)), pick(self.rng, &[1, 1, 2]));
                let op = format!(
                    "memref.subview {whole}[{row}, {column}] [10, 10] [1, {step}] : {square} to"
                );
                self.made(op, &format!("[20, {step}], offset: {}", 20 * row + column))
            }
            3..7 => {
                let offset = pick(self.rng, &[150, 150, 151, 160]);
                let strides = joined([
                    pick(self.rng, &[10, 10, 10, 0, 1, 3, 9, -10]),
                    pick(self.rng, &[1, 1, 1, 1, 0, 2, -1, 10]),
                ]);
                self.made(cast(offset, &strides), &format!("[{strides}], offset: {offset}"))
            }
            7 => {
                let (strides, layout) =
                    pick(self.rng, &[("%bit, 1", "[?, 1]"), ("10, %bit", "[10, ?]")]);
                self.made(cast(150, strides), &format!("{layout}, offset: 150"))
            }
            kind => {
                let [x, y] = [(); 2].map(|()| self.hidden());
                let op = match kind {
                    8 => format!("memref.transpose {x} (i, j) -> (j, i) : {ANY} to"),
                    9 => format!("arith.select %flag, {x}, {y} :"),
                    10 => format!("func.call @same({x}) : ({ANY}) ->"),
                    _ => {
                        let chosen = self.code.emit(format!(
                            "scf.for %turn = %c0 to %bit step %c1 iter_args(%old = {x}) -> {ANY} {{ scf.yield {y} : {ANY} }}"
                        ));
                        format!("memref.cast {chosen} : {ANY} to")
                    }
                };
                self.made(op, open)
            }
        }
    }

    fn structured(&mut self) {
        let [x, y, out] = [(); 3].map(|()| pick(self.rng, &self.views));
        let outs = format!("outs({} : {})", out.name, out.ty);
        self.code.line(match pick(self.rng, &["add", "sub", "matmul", "copy", "transpose"]) {
            "copy" => format!("linalg.copy ins({} : {}) {outs}", x.name, x.ty),
            "transpose" => {
                format!("linalg.transpose ins({} : {}) {outs} permutation = [1, 0]", x.name, x.ty)
            }
            op => format!("linalg.{op} ins({}, {} : {}, {}) {outs}", x.name, y.name, x.ty, y.ty),
        });
    }

    fn nest(&mut self, depth: u8) {
        let (induction, outside) = (self.code.name(), self.value.clone());
        let (end, step) = (self.rng.usize(5..10), pick(self.rng, &[1, 1, 1, 2, 4]));
        self.code.line(format!("affine.for {induction} = 0 to {end} step {step} {{"));
        self.inductions.push(induction);
        if depth > 1 {
            (0..self.rng.u8(..4) / 3).for_each(|_| self.read());
            self.nest(depth - 1);
        } else {
            for _ in 0..self.rng.usize(1..3) {
                (0..self.rng.u8(..3)).for_each(|_| self.read());
                self.write();
            }
        }
        self.inductions.pop();
        self.code.line("}".into());
        self.value = outside;
    }

    /// A view, the subscripts of an element, and the kind of access, which suits the view.
    fn place(&mut self) -> (View, String, u8) {
        let view = pick(self.rng, &self.views);
        let subscripts = [0, self.inductions.len() - 1].map(|usual| match self.rng.u8(..8) {
            0 => pick(self.rng, &["%c0", "%c3"]).into(),
            1 => pick(self.rng, &self.inductions),
            2 => self.code.emit(format!(
                "affine.apply affine_map<(i) -> (i + 1)>({})",
                self.inductions[usual]
            )),
            _ => self.inductions[usual].clone(),
        });
        let kind = self.rng.u8(if view.has_rows { 0..20 } else { 4..20 });
        (view, joined(subscripts), kind)
    }

    fn read(&mut self) {
        let (View { name, ty, .. }, at, kind) = self.place();
        let masked = format!("%mask, %others : {ty}, vector<4xi1>, {LANES} into {LANES}");
        let op = match kind {
            0 => format!("vector.load {name}[{at}] : {ty}, {LANES}"),
            1 => format!("vector.maskedload {name}[{at}], {masked}"),
            2 => format!("vector.expandload {name}[{at}], {masked}"),
            3 => format!(
                "vector.gather {name}[%c3, %c1] [%offsets], {}",
                masked.replacen(", vector<4xi1>", &format!(", {LANES}, vector<4xi1>"), 1)
            ),
            4 => format!("vector.transfer_read {name}[{at}], %seed : {ty}, {LANES}"),
            5 => format!("memref.atomic_rmw addi %seed, {name}[{at}] : (i32, {ty}) -> i32"),
            _ => format!("memref.load {name}[{at}] : {ty}"),
        };
        let mut loaded = self.code.emit(op);
        if kind < 5 {
            loaded = self.code.emit(format!("vector.reduction <add>, {loaded} : {LANES} into i32"));
        }
        let op = pick(self.rng, &["addi", "addi", "subi", "maxsi"]);
        self.value = self.code.emit(format!("arith.{op} {loaded}, {} : i32", self.value));
    }

    fn write(&mut self) {
        let ((View { name, ty, .. }, at, kind), value) = (self.place(), self.value.clone());
        let mut lanes = || {
            let all = self.code.emit(format!("vector.broadcast {value} : i32 to {LANES}"));
            self.code.emit(format!("arith.addi {all}, %offsets : {LANES}"))
        };
        let op = match kind {
            0 => format!("vector.store {}, {name}[{at}] : {ty}, {LANES}", lanes()),
            1 => format!(
                "vector.maskedstore {name}[{at}], %mask, {} : {ty}, vector<4xi1>, {LANES}",
                lanes()
            ),
            2 => format!(
                "vector.compressstore {name}[{at}], %mask, {} : {ty}, vector<4xi1>, {LANES}",
                lanes()
            ),
            3 => format!(
                "vector.scatter {name}[%c3, %c1] [%offsets], %mask, {} : {ty}, {LANES}, vector<4xi1>, {LANES}",
                lanes()
            ),
            4 => format!("vector.transfer_write {}, {name}[{at}] : {LANES}, {ty}", lanes()),
            5 => format!(
                "func.call @put({value}, {}, {at}) : (i32, {ANY}, index, index) -> ()",
                self.hidden()
            ),
            6 => {
                let cell = "memref<1x1xi32, strided<[?, ?], offset: ?>>";
                let whole = self.hidden();
                let part = self
                    .code
                    .emit(format!("memref.subview {whole}[{at}] [1, 1] [1, 1] : {ANY} to {cell}"));
                format!("linalg.fill ins({value} : i32) outs({part} : {cell})")
            }
            7..13 => {
                let old = self.code.emit(format!("memref.load {name}[{at}] : {ty}"));
                let new = self.code.emit(format!("arith.addi {old}, {value} : i32"));
                format!("memref.store {new}, {name}[{at}] : {ty}")
            }
            _ => format!("memref.store {value}, {name}[{at}] : {ty}"),
        };
        self.code.line(op);
    }
}

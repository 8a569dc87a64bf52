//! Random subscripts: reversed, strided, repeated, clamped, wrapped and guarded, in structured ops
//! and in loops. Each buffer is exactly as long as its accesses need.

use fastrand::Rng;

use crate::generate::Case;
use crate::generate::{Code, joined, pick, shaped};

/// An integer in the body, with its value in each iteration of the loop that it follows from.
pub struct Subscript {
    pub name: String,
    pub values: Vec<i64>,
    ty: &'static str,
}

impl Subscript {
    pub fn counter(name: &str, trips: usize) -> Self {
        Self { name: name.into(), values: (0..trips as i64).collect(), ty: "index" }
    }

    fn least(&self) -> i64 {
        self.values.iter().copied().min().unwrap_or(0)
    }

    /// The size of a dim that it just fits.
    pub fn reach(&self) -> usize {
        self.values.iter().copied().max().unwrap_or(0).max(0) as usize + 1
    }

    fn with(&mut self, code: &mut Code, op: &str, right: i64, meaning: fn(i64, i64) -> i64) {
        let constant = code.emit(format!("arith.constant {right} : {}", self.ty));
        self.name = code.emit(format!("arith.{op} {}, {constant} : {}", self.name, self.ty));
        self.values.iter_mut().for_each(|value| *value = meaning(*value, right));
    }

    fn cast(&mut self, code: &mut Code, ty: &'static str) {
        if ty != self.ty {
            self.name = code.emit(format!("arith.index_cast {} : {} to {ty}", self.name, self.ty));
            self.ty = ty;
        }
    }

    fn shift(&mut self, code: &mut Code, by: i64) {
        self.with(code, "addi", by, |x, y| x + y);
    }

    /// A step that sends different iterations to different elements.
    fn spread(&mut self, rng: &mut Rng, code: &mut Code) {
        match rng.u8(..4) {
            0 => self.shift(code, rng.i64(-3..4)),
            1 => self.with(code, "muli", pick(rng, &[-1, -1, 2, 3, 4, -2]), |x, y| x * y),
            2 => self.with(code, "xori", pick(rng, &[1, 2, 3, 7]), |x, y| x ^ y),
            _ => {}
        }
    }

    /// Any step. `size` is a value that holds the number of iterations.
    fn step(&mut self, rng: &mut Rng, code: &mut Code, size: &str) {
        let (small, last) = (pick(rng, &[2, 3, 4, 8, 20, 32]), self.reach() as i64 - 1);
        match rng.u8(..12) {
            0 if self.least() >= 0 => self.with(code, "divui", small, |x, y| x / y),
            0 => self.with(code, "floordivsi", small, i64::div_euclid),
            1 => self.with(code, "remsi", small, |x, y| x % y),
            2 => self.with(code, "andi", pick(rng, &[1, -2, 6, 31]), |x, y| x & y),
            3 => self.with(code, "maxsi", rng.i64(0..3), i64::max),
            4 => self.with(code, "minsi", last - rng.i64(0..3), i64::min),
            5 => {
                self.name = code.emit(format!("math.absi {} : {}", self.name, self.ty));
                self.values.iter_mut().for_each(|value| *value = value.abs());
            }
            6 if self.ty == "index" => {
                let trips = self.values.len() as i64;
                self.name = code.emit(format!("arith.remsi {}, {size} : index", self.name));
                self.values.iter_mut().for_each(|value| *value %= trips);
            }
            7 => {
                let (plain, limit, ty) = (self.name.clone(), rng.i64(0..=last), self.ty);
                let bound = code.emit(format!("arith.constant {limit} : {ty}"));
                let (test, holds): (_, fn(&i64, &i64) -> bool) = pick(
                    rng,
                    &[("slt", i64::lt as fn(&_, &_) -> _), ("sge", i64::ge), ("ne", i64::ne)],
                );
                let keeps = code.emit(format!("arith.cmpi {test}, {plain}, {bound} : {ty}"));
                let old = self.values.clone();
                self.spread(rng, code);
                self.name =
                    code.emit(format!("arith.select {keeps}, {plain}, {} : {ty}", self.name));
                let kept = self.values.iter_mut().zip(old).filter(|pair| holds(&pair.1, &limit));
                kept.for_each(|(value, old)| *value = old);
            }
            _ => self.spread(rng, code),
        }
    }

    /// Takes a few random steps, and ends as an `index` that is not negative if `is_inside`.
    pub fn wander(mut self, rng: &mut Rng, code: &mut Code, size: &str, is_inside: bool) -> Self {
        self.cast(code, pick(rng, &["index", "index", "index", "i32", "i64"]));
        (0..rng.u8(..4)).for_each(|_| self.step(rng, code, size));
        if is_inside && self.least() < 0 {
            self.shift(code, -self.least());
        }
        self.cast(code, "index");
        self
    }
}

pub fn case(rng: &mut Rng) -> Case {
    let (element, is_loop, is_padded) =
        (pick(rng, &["i8", "i16", "i32"]), rng.bool(), rng.u8(..4) == 0);
    let rank = rng.usize(2..4);
    let trips = &[rng.usize(1..4), rng.usize(1..70), rng.usize(1..5)][..rank];
    let dynamic = [rng.bool(), rng.bool(), false];
    let code = &mut Code::default();
    let subscript = |dim: usize| {
        let counter = Subscript::counter(&format!("%i{dim}"), trips[dim]);
        let is_plain = dim != 1 && rng.bool();
        if is_plain { counter } else { counter.wander(rng, code, &format!("%n{dim}"), !is_padded) }
    };
    let reads: Vec<Subscript> = (0..rank).map(subscript).collect();
    let shorter = |read: &Subscript| {
        read.reach().saturating_sub(rng.usize(..=2 * usize::from(is_padded))).max(1)
    };
    let sizes: Vec<usize> = reads.iter().map(shorter).collect();
    let container = if is_loop { "memref" } else { "tensor" };
    let [source, domain] = [&sizes[..], trips].map(|it| shaped(container, it, &dynamic, element));
    let load = if is_loop { "memref.load" } else { "tensor.extract" };
    let mut value = format!("{load} %x[{}] : {source}", joined(reads.iter().map(|it| &it.name)));
    if is_padded {
        let mut inside = code.emit("arith.constant true".into());
        for (dim, read) in reads.iter().enumerate() {
            let fits = code.emit(format!("arith.cmpi ult, {}, %m{dim} : index", read.name));
            inside = code.emit(format!("arith.andi {inside}, {fits} : i1"));
        }
        value = format!(
            "scf.if {inside} -> {element} {{ %in = {value}\n scf.yield %in : {element} }} else {{
               %pad = arith.constant 9 : {element}\n scf.yield %pad : {element} }}"
        );
    }
    let value = code.emit(value);
    let size = |dim| {
        format!(
            "%c{dim} = arith.constant {dim} : index
             %n{dim} = {container}.dim %o, %c{dim} : {domain}
             %m{dim} = {container}.dim %x, %c{dim} : {source}\n"
        )
    };
    let prelude: String = (0..rank).map(size).collect();
    let lanes =
        [rng.usize(1..3), pick(rng, &[4, 6, 8, 16, 32]), pick(rng, &[1, trips[rank - 1], 4])];
    let (mut shapes, lanes) = (vec![sizes, trips.to_vec()], joined(&lanes[..rank]));
    let (payload, script) = if is_loop {
        let (target, shape) = stores(rng, code, trips, (&value, element));
        shapes.push(shape);
        let opening = |dim| format!("scf.for %i{dim} = %c0 to %n{dim} step %c1 {{\n");
        let (opening, closing): (String, _) = ((0..rank).map(opening).collect(), "}".repeat(rank));
        let payload = format!(
            "func.func @f(%x: {source} {{llvm.noalias}}, %o: {domain}, %t: {target} {{llvm.noalias}}) {{
             {prelude}{opening}{}{closing}\n return\n}}",
            code.text
        );
        (payload, format!(r#"payload.match_op("scf.for")[0].super_vectorize([{lanes}]);"#))
    } else {
        let (dims, kinds) =
            (joined((0..rank).map(|it| format!("d{it}"))), vec![r#""parallel""#; rank]);
        let indices: String =
            (0..rank).map(|it| format!("%i{it} = linalg.index {it} : index\n")).collect();
        let payload = format!(
            "func.func @f(%x: {source}, %o: {domain}) -> {domain} {{\n{prelude}
             %r = linalg.generic {{indexing_maps = [affine_map<({dims}) -> ({dims})>], iterator_types = [{}]}}
               outs(%o : {domain}) {{ ^bb0(%old: {element}):\n{indices}{} linalg.yield {value} : {element}
             }} -> {domain}\n return %r : {domain}\n}}",
            joined(kinds),
            code.text
        );
        (payload, format!(r#"payload.match_op("linalg.generic").masked_vectorize([{lanes}]);"#))
    };
    // A copy of the result keeps native code from writing to an argument.
    let payload = payload.replace("outs(%o", "outs(%e").replace(
        "%r = linalg.generic",
        &format!("%e = bufferization.alloc_tensor() copy(%o) : {domain}\n%r = linalg.generic"),
    );
    Case { reference: payload.clone(), payload, script, shapes }
}

/// Stores `value` to some channels of interleaved, perhaps reversed rows. Gives the target's type
/// and shape.
fn stores(
    rng: &mut Rng,
    code: &mut Code,
    trips: &[usize],
    (value, element): (&str, &str),
) -> (String, Vec<usize>) {
    let (channels, is_reversed) = (rng.i64(1..5), rng.u8(..3) == 0);
    let mut shape = trips.to_vec();
    shape[1] *= channels as usize;
    let ty = shaped("memref", &shape, &[rng.bool(), rng.bool(), false], element);
    for channel in (0..channels).filter(|&channel| channel == 0 || rng.u8(..4) > 0) {
        let mut column = Subscript::counter("%i1", trips[1]);
        if is_reversed {
            column.with(code, "muli", -1, |x, y| x * y);
            column.shift(code, trips[1] as i64 - 1);
        }
        column.with(code, "muli", channels, |x, y| x * y);
        column.shift(code, channel);
        let offset = code.emit(format!("arith.constant {channel} : {element}"));
        let stored = code.emit(format!("arith.addi {value}, {offset} : {element}"));
        let indices = joined(&["%i0", &column.name, "%i2"][..trips.len()]);
        code.line(format!("memref.store {stored}, %t[{indices}] : {ty}"));
    }
    (ty, shape)
}

//! Random chains of reads, writes, fills and slices of tensors, for `canonicalize` to fold.
//!
//! Places and masks come from short lists, so that equal and nearly equal transfers often meet.

use fastrand::Rng;

use crate::generate::Case;
use crate::generate::Code;

const WHOLE: &str = "tensor<4x4xi32>";
const TILE: &str = "tensor<2x2xi32>";
const VECTOR: &str = "vector<2x2xi32>";
const MASK: &str = "vector<2x2xi1>";

const PRELUDE: &str = "  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %unknown = tensor.extract %a[%c0, %c0] : tensor<4x4xi32>
  %n = arith.index_cast %unknown : i32 to index
  %m0 = vector.create_mask %c1, %c2 : vector<2x2xi1>
  %m1 = vector.create_mask %c2, %n : vector<2x2xi1>
  %m2 = vector.create_mask %c2, %c2 : vector<2x2xi1>
  %m3 = arith.constant dense<[[true, false], [false, true]]> : vector<2x2xi1>
  %splat = vector.broadcast %unknown : i32 to vector<2x2xi32>
  %tile = tensor.extract_slice %b[1, 1] [2, 2] [1, 1] : tensor<4x4xi32> to tensor<2x2xi32>
";

struct Writer<'a> {
    rng: &'a mut Rng,
    code: Code,
    wholes: Vec<String>,
    tiles: Vec<String>,
    vectors: Vec<String>,
    /// The subscripts, whether they are transposed, and the mask of the last transfer.
    last: ([usize; 2], bool, usize),
}

pub fn case(rng: &mut Rng) -> Case {
    let mut writer = Writer {
        rng,
        code: Code { text: PRELUDE.into(), names: 0 },
        wholes: vec!["%b".into(), "%a".into()],
        tiles: vec!["%tile".into()],
        vectors: vec!["%splat".into()],
        last: ([0, 0], false, 0),
    };
    for _ in 0..writer.rng.usize(4..16) {
        writer.step();
    }
    let mut sum = "%splat".to_string();
    for vector in writer.vectors.clone() {
        let doubled = writer.code.emit(format!("arith.addi {sum}, {sum} : {VECTOR}"));
        sum = writer.code.emit(format!("arith.addi {doubled}, {vector} : {VECTOR}"));
    }
    let (whole, tile) = (writer.wholes.pop().unwrap(), writer.tiles.pop().unwrap());
    let types = format!("{WHOLE}, {TILE}, {TILE}");
    let payload = format!(
        "func.func @f(%a: {WHOLE}, %b: {WHOLE}) -> ({types}) {{\n{}  \
         %sum = vector.transfer_write {sum}, %tile[%c0, %c0] : {VECTOR}, {TILE}\n  \
         return {whole}, {tile}, %sum : {types}\n}}",
        writer.code.text
    );
    let script = "payload.canonicalize();".into();
    Case { reference: payload.clone(), payload, script, shapes: vec![vec![4, 4]; 2] }
}

/// Usually the newest.
fn mostly_last(rng: &mut Rng, pool: &[String]) -> String {
    pool[if rng.usize(..4) == 0 { rng.usize(..pool.len()) } else { pool.len() - 1 }].clone()
}

impl Writer<'_> {
    /// The subscripts, mask and attributes of a transfer, each often the same as the last time.
    fn access(&mut self) -> (String, Option<String>, &'static str) {
        let (rng, last) = (&mut self.rng, &mut self.last);
        match rng.usize(..8) {
            0 => last.0 = [rng.usize(..3), rng.usize(..3)],
            1 => last.0 = [0, 0],
            2 => last.1 = !last.1,
            3 | 4 => last.2 = rng.usize(..6),
            _ => {}
        }
        let ([row, column], is_transposed, mask) = *last;
        let map =
            if is_transposed { "{permutation_map = affine_map<(i, j) -> (j, i)>}" } else { "" };
        (format!("[%c{row}, %c{column}]"), (mask < 4).then(|| format!("%m{mask}")), map)
    }

    fn step(&mut self) {
        let on_tile = self.rng.bool();
        let (ty, pool) = if on_tile { (TILE, &self.tiles) } else { (WHOLE, &self.wholes) };
        let (base, vector) = (mostly_last(self.rng, pool), mostly_last(self.rng, &self.vectors));
        let (at, mask, map) = self.access();
        let own = mask.as_ref().map_or(String::new(), |mask| format!(", {mask}"));
        let slice = format!("[{}, 1] [2, 2] [1, 1]", self.rng.usize(..2));
        let op = match (self.rng.usize(..10), mask) {
            (0..3, _) => {
                let read =
                    format!("vector.transfer_read {base}{at}, %seven{own} {map} : {ty}, {VECTOR}");
                let read = self.code.emit(read);
                return self.vectors.push(read);
            }
            (3, Some(mask)) => {
                let chosen = self
                    .code
                    .emit(format!("arith.select {mask}, {vector}, %splat : {MASK}, {VECTOR}"));
                return self.vectors.push(chosen);
            }
            (4, _) => format!("linalg.fill ins(%unknown : i32) outs({base} : {ty}) -> {ty}"),
            (5 | 6, _) if on_tile => {
                format!(
                    "tensor.extract_slice {}{slice} : {WHOLE} to {TILE}",
                    mostly_last(self.rng, &self.wholes)
                )
            }
            (5 | 6, _) => {
                format!(
                    "tensor.insert_slice {} into {base}{slice} : {TILE} into {WHOLE}",
                    mostly_last(self.rng, &self.tiles)
                )
            }
            (7, Some(mask)) => format!(
                "vector.mask {mask} {{ vector.transfer_write {vector}, {base}{at} {map} : {VECTOR}, {ty} }} : {MASK} -> {ty}"
            ),
            _ => format!("vector.transfer_write {vector}, {base}{at}{own} {map} : {VECTOR}, {ty}"),
        };
        let tensor = self.code.emit(op);
        if on_tile { &mut self.tiles } else { &mut self.wholes }.push(tensor);
    }
}

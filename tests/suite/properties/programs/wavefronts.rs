//! Recurrences over a matrix, as in dynamic programming and line solvers: each element is made from
//! its neighbours, perhaps under a branch, through a scratch row, and with a running maximum.

use fastrand::Rng;

use crate::generate::{Case, Code, pick};

/// Large matrices have room for bands of rows in lanes, and for several tiles along them.
pub fn random(rng: &mut Rng, is_large: bool) -> Case {
    let sizes: [&[usize]; 2] =
        if is_large { [&[24, 37, 45], &[75, 141, 290]] } else { [&[6, 9], &[7, 12]] };
    let ([rows, columns], ty) = (sizes.map(|all| pick(rng, all)), pick(rng, &["i32", "i64"]));
    let (matrix, row) =
        (format!("memref<{rows}x{columns}x{ty}>"), format!("memref<{columns}x{ty}>"));
    let (mut code, has_scratch, reach) = (Code::default(), rng.u8(..3) == 0, rng.i32(0..3));
    let column = if rng.u8(..4) == 0 { format!("{} - %j", columns - 1) } else { "%j".into() };
    let term = |code: &mut Code, rng: &mut Rng| {
        let (down, right) = (rng.i32(-reach..=reach), rng.i32(-2..=2));
        let place = match rng.u8(..8) {
            0 => format!("%x[%i + {down}, %j + {right}] : {matrix}"),
            1 if has_scratch => format!("%t[%j - 1] : {row}"),
            1 => format!("%t[%j + {right}] : {row}"),
            2 | 3 => format!("%u[%i, {column} - 1] : {matrix}"),
            _ => format!("%u[%i + {down}, {column} + {right}] : {matrix}"),
        };
        code.emit(format!("affine.load {place}"))
    };
    let value = |code: &mut Code, rng: &mut Rng| {
        (0..rng.usize(1..4)).fold(term(code, rng), |sum, _| {
            let (other, op) = (term(code, rng), pick(rng, &["addi", "subi", "xori", "minsi"]));
            code.emit(format!("arith.{op} {sum}, {other} : {ty}"))
        })
    };

    code.line(format!("%zero = arith.constant 0 : {ty}\n%best = memref.alloca() : memref<{ty}>"));
    code.line(format!("affine.store %zero, %best[] : memref<{ty}>"));
    code.line(format!("affine.for %i = 2 to {} {{", rows - 2));
    if has_scratch {
        // A start in the wrong place leaves an element of the row before to be read.
        code.line(format!("affine.store %zero, %t[{}] : {row}", pick(rng, &[1, 1, 1, 0])));
    }
    code.line(format!("affine.for %j = 2 to {} {{", columns - 2));
    let (first, target) = (value(&mut code, rng), format!("%u[%i, {column}] : {matrix}"));
    if rng.u8(..3) == 0 {
        let is_negative = code.emit(format!("arith.cmpi slt, {first}, %zero : {ty}"));
        code.line(format!("scf.if {is_negative} {{"));
        let second = value(&mut code, rng);
        code.line(format!(
            "affine.store {second}, {target}\n}} else {{\naffine.store {first}, {target}\n}}"
        ));
    } else {
        code.line(format!("affine.store {first}, {target}"));
    }
    if has_scratch {
        code.line(format!("affine.store {first}, %t[%j] : {row}"));
    }
    if rng.u8(..3) == 0 {
        let best = code.emit(format!("affine.load %best[] : memref<{ty}>"));
        let best = code.emit(format!("arith.maxsi {best}, {first} : {ty}"));
        code.line(format!("affine.store {best}, %best[] : memref<{ty}>"));
    }
    let apart = pick(rng, &["{llvm.noalias}", "{llvm.noalias}", ""]);
    let text = format!(
        "func.func @f(%u: {matrix} {apart}, %x: {matrix} {apart}, %t: {row} {apart}) -> {ty} {{
{}}}\n}}\n%result = affine.load %best[] : memref<{ty}>\nreturn %result : {ty}\n}}\n",
        code.text
    );
    text.into()
}

//! The functions of MLIR's runner library that a payload may declare and call.

use std::time::{Duration, SystemTime};

use super::{Array, Datum, Output, text};
use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::float;
use crate::ir::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `printF32` and its kin.
    PrintNumber,
    /// `printU64`.
    PrintUnsigned,
    /// `printNewline` and its kin.
    PrintText(&'static str),
    /// `printMemrefF32`, or with a rank `printMemref2dF32`.
    PrintMemref {
        ranked: bool,
    },
    PrintMemrefShape,
    /// `printFlops`, which only standard error shows.
    PrintFlops,
    /// `verifyMemRefF32` and its kin: the number of elements in which two memrefs differ.
    Verify,
    /// `rtclock`.
    Seconds,
    /// `nanoTime`.
    Nanoseconds,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        const ELEMENTS: [&str; 11] =
            ["I8", "I16", "I32", "I64", "F16", "BF16", "F32", "F64", "C32", "C64", "Ind"];
        let name = name.strip_prefix("_mlir_ciface_").unwrap_or(name);
        let is = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| ELEMENTS.contains(&rest));
        Some(match name {
            "printI64" | "printF16" | "printBF16" | "printF32" | "printF64" => Self::PrintNumber,
            "printU64" => Self::PrintUnsigned,
            "printOpen" => Self::PrintText("( "),
            "printClose" => Self::PrintText(" )"),
            "printComma" => Self::PrintText(", "),
            "printNewline" => Self::PrintText("\n"),
            "printFlops" => Self::PrintFlops,
            "rtclock" => Self::Seconds,
            "nanoTime" => Self::Nanoseconds,
            "printMemrefVector4x4xf32" => Self::PrintMemref { ranked: true },
            _ if is("printMemref") => Self::PrintMemref { ranked: false },
            _ if is("printMemrefShape") => Self::PrintMemrefShape,
            _ if is("verifyMemRef") => Self::Verify,
            _ if (0..5).any(|rank| is(&format!("printMemref{rank}d"))) => {
                Self::PrintMemref { ranked: true }
            }
            _ => return None,
        })
    }

    /// Whether a declaration of function type `ty` can stand for it.
    pub fn accepts(self, ty: Type) -> bool {
        let is_array = |ty: &Type| ty.is_tensor() || ty.is_memref();
        match (self, ty.signature().unwrap_or_default()) {
            (Self::PrintNumber | Self::PrintUnsigned, ([number], [])) => number.is_scalar(),
            (Self::PrintFlops, ([number], [])) => number.is_float(),
            (Self::PrintText(_), ([], [])) => true,
            (Self::PrintMemref { .. } | Self::PrintMemrefShape, ([array], [])) => is_array(array),
            (Self::Verify, ([a, b], [count])) => is_array(a) && a == b && *count == Type::I64,
            (Self::Seconds, ([], [time])) => *time == Type::F64,
            (Self::Nanoseconds, ([], [time])) => *time == Type::I64,
            _ => false,
        }
    }

    /// Whether its result differs from run to run.
    pub fn reads_clock(self) -> bool {
        matches!(self, Self::Seconds | Self::Nanoseconds)
    }

    pub fn call(self, arguments: &[Datum], output: &Output) -> Result<Vec<Datum>> {
        let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or(Duration::ZERO);
        match (self, arguments) {
            (Self::PrintNumber, [Datum::Scalar(bits, ty)]) => {
                output.print(text::scalar(*bits, if ty.is_index() { Type::I64 } else { *ty }))?;
            }
            (Self::PrintUnsigned, [Datum::Scalar(bits, _)]) => output.print(bits.to_string())?,
            (Self::PrintText(text), []) => output.print(text)?,
            (Self::PrintMemref { ranked }, [Datum::Array(array)]) => {
                let (header, data) = (text::memref_header(array), text::memref_data(array));
                let kind = if ranked { "Memref" } else { "Unranked Memref" };
                output.print(format!("{kind} {header} data = \n{data}\n"))?;
            }
            (Self::PrintMemrefShape, [Datum::Array(array)]) => {
                output.print(format!("Unranked Memref {}\n", text::memref_header(array)))?;
            }
            (Self::PrintFlops, [Datum::Scalar(bits, ty)]) if let Some(kind) = ty.float_kind() => {
                output.remark(&format!("{:.6} GFLOPS\n", float::to_f64(*bits, kind) / 1e9));
            }
            (Self::Verify, [Datum::Array(actual), Datum::Array(expected)]) => {
                return Ok(vec![differences(actual, expected).into()]);
            }
            (Self::Seconds, []) => return Ok(vec![now().as_secs_f64().into()]),
            (Self::Nanoseconds, []) => return Ok(vec![(now().as_nanos() as i64).into()]),
            _ => return Err(Error::new("this runner function takes other arguments")),
        }
        Ok(vec![])
    }
}

/// The number of elements that differ by more than the runner's tolerance; -1 if the shapes do.
fn differences(actual: &Array, expected: &Array) -> i64 {
    if actual.shape() != expected.shape() {
        return -1;
    }
    let differ = |&(x, y): &(u128, u128)| {
        let Some(kind) = actual.scalar_type().float_kind() else { return x != y };
        let (x, y) = (float::to_f64(x, kind), float::to_f64(y, kind));
        let within = |tolerance: f64| y.is_finite() && (x - y).abs() <= tolerance * y.abs();
        match kind.bits() {
            64 => !within(1e-12),
            32 => !within(1e-6),
            _ => x != y,
        }
    };
    actual.scalars().zip(expected.scalars()).filter(differ).count() as i64
}

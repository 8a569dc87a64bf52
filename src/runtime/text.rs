//! Numbers, vectors and arrays as text: as MLIR's runner prints them, and exactly.

use std::fmt;

use super::{Array, Datum};
use crate::dialects::scalar::{float, integer};
use crate::ir::{Strided, Type};

/// C's `%g`: six significant digits, and no trailing zeros.
pub fn general(value: f64) -> String {
    if !value.is_finite() {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        return format!("{sign}{}", if value.is_nan() { "nan" } else { "inf" });
    }
    let trim = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let scientific = format!("{value:.5e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse().unwrap_or(0i32) {
        exponent @ -4..6 => trim(&format!("{value:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trim(digits)),
    }
}

/// A scalar as the runner prints it. To the runner, `index` is unsigned.
pub fn scalar(bits: u128, ty: Type) -> String {
    match ty.float_kind() {
        Some(kind) => general(float::to_f64(bits, kind)),
        None if ty.is_index() => bits.to_string(),
        None => exact(bits, ty),
    }
}

/// A scalar with just enough digits to tell it from every other of its type.
pub fn exact(bits: u128, ty: Type) -> String {
    match ty.float_kind() {
        Some(kind) if float::is_nan(bits, kind) => "nan".into(),
        Some(kind) if float::is_infinite(bits, kind) => general(float::to_f64(bits, kind)),
        Some(kind) => float::to_text(bits, kind),
        None if ty.is_unsigned() || ty == Type::I1 => bits.to_string(),
        None => integer::signed(bits, ty.bits().unwrap_or(128)).to_string(),
    }
}

/// What `vector.print` shows of a scalar or vector, before its punctuation.
pub fn printed(datum: &Datum) -> String {
    let shape = match datum.as_array().map(Array::shape) {
        Some([]) => &[1],
        shape => shape.unwrap_or_default(),
    };
    let mut items = datum.scalars().map(|bits| scalar(bits, datum.scalar_type()));
    nested(shape, &mut items, ["( ", " )"], &|_| ", ".into())
}

/// `items` in nested brackets. `gap` gives the separator for a list with so many dims.
fn nested(
    shape: &[i64],
    items: &mut dyn Iterator<Item = String>,
    brackets @ [open, close]: [&str; 2],
    gap: &dyn Fn(usize) -> String,
) -> String {
    let Some((&size, inner)) = shape.split_first() else { return items.next().unwrap_or_default() };
    // An empty array may be very large in its other dims.
    let size = if inner.contains(&0) { 0 } else { size };
    let parts: Vec<String> = (0..size).map(|_| nested(inner, items, brackets, gap)).collect();
    format!("{open}{}{close}", parts.join(&gap(shape.len())))
}

/// The line that the runner's memref printers start with.
pub fn memref_header(array: &Array) -> String {
    let layout = array.origin.clone().unwrap_or_else(|| Strided::row_major(array.shape()));
    // A real address would make the output differ from run to run.
    format!(
        "base@ = 0x0 rank = {} offset = {} sizes = {:?} strides = {:?}",
        array.shape().len(),
        layout.offset,
        array.shape(),
        layout.strides.as_slice(),
    )
}

/// The elements of a memref as the runner prints them, which for bytes is as characters.
pub fn memref_data(array: &Array) -> String {
    let (element, shape) = (array.element().as_lanes(), array.shape());
    let mut scalars = array.scalars().map(|bits| match element.element() {
        ty if ty == Type::I8 => char::from(bits as u8).to_string(),
        ty => scalar(bits, ty),
    });
    let in_vector = |dims: usize| format!(", {}", if dims > 1 { " " } else { "" });
    let is_complex = element != array.element();
    let in_element = |dims: usize| if is_complex { ",".into() } else { in_vector(dims) };
    let mut items =
        std::iter::repeat_with(|| nested(element.shape(), &mut scalars, ["(", ")"], &in_element));
    let gap = |dims: usize| {
        format!(", {}{}", if dims > 1 { "\n" } else { "" }, " ".repeat(shape.len() + 1 - dims))
    };
    nested(if shape.is_empty() { &[1] } else { shape }, &mut items, ["[", "]"], &gap)
}

/// Exact values in nested brackets, a row to a line; with `{:#}`, all on one line.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self.as_array().map(Array::scalar_shape);
        let shape = shape.unwrap_or_default();
        let mut items = self.scalars().map(|bits| exact(bits, self.scalar_type()));
        let gap = |dims: usize| match dims == 1 || f.alternate() {
            true => ", ".to_owned(),
            false => format!(",\n{}", " ".repeat(shape.len() + 1 - dims)),
        };
        let text = nested(&shape, &mut items, ["[", "]"], &gap);
        f.write_str(&text)
    }
}

impl fmt::Debug for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#} : {}", self.ty())
    }
}

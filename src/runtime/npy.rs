//! NumPy's `.npy` files.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::{Array, Datum, scalar_bytes};
use crate::diagnostic::{Error, Result};
use crate::dialects::arith::Rounding;
use crate::dialects::scalar::{float, integer};
use crate::ir::{Shape, Type, TypeKind};

/// The array in the bytes of a `.npy` file, of either memory order and byte order.
pub fn read_npy(mut file: &[u8]) -> Result<Array> {
    if overflows(file) {
        return Err(Error::new("the sizes in this .npy file are too large"));
    }
    let header = NpyHeader::from_reader(&mut file)
        .map_err(|error| Error::new(format!("this is not a .npy file: {error}")))?;
    let unsupported = || Error::new(format!("no MLIR type is NumPy's {}", header.dtype().descr()));
    let DType::Plain(dtype) = header.dtype() else { return Err(unsupported()) };
    let element = match (dtype.type_char(), dtype.size_field()) {
        (TypeChar::Bool, 1) => Type::I1,
        (TypeChar::Int | TypeChar::Uint, size @ (1 | 2 | 4 | 8)) => Type::integer(size as u32 * 8),
        (TypeChar::Float, 2) => Type::F16,
        (TypeChar::Float, 4) => Type::F32,
        (TypeChar::Float, 8) => Type::F64,
        // How `ml_dtypes` saves its `bfloat16`, and any of its 8-bit floats.
        (TypeChar::RawData, 2) => Type::BF16,
        (TypeChar::RawData, 1) => Type::integer(8),
        (TypeChar::Complex, 8) => Type::new(TypeKind::Complex(Type::F32)),
        (TypeChar::Complex, 16) => Type::new(TypeKind::Complex(Type::F64)),
        _ => return Err(unsupported()),
    };
    let shape: Shape = header.shape().iter().map(|&size| size as i64).collect();
    let mut array = Array::from_bytes(&shape, element, file)?;
    if dtype.endianness() == Endianness::Big {
        let size = scalar_bytes(array.scalar_type());
        array.bytes_mut().chunks_mut(size).for_each(<[u8]>::reverse);
    }
    if header.order() == Order::C {
        return Ok(array);
    }
    let stored_at = |mut position: usize| {
        let term = |(&size, &stride): (&i64, &u64)| {
            let index = position % size as usize;
            position /= size as usize;
            index * stride as usize
        };
        shape.iter().zip(header.strides()).rev().map(term).sum::<usize>()
    };
    let parts = if element.is_scalar() { 1 } else { 2 };
    let scalars =
        (0..array.scalar_count()).map(|at| array.get(stored_at(at / parts) * parts + at % parts));
    Array::from_scalars(&shape, element, scalars)
}

/// Whether the product of the sizes in a file's header overflows, which `npyz` does not check.
fn overflows(file: &[u8]) -> bool {
    let after_key = memchr::memmem::find(file, b"shape").map_or(&[][..], |at| &file[at..]);
    let sizes = after_key.split(|&byte| byte == b')').next().unwrap_or_default();
    let numbers = sizes.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let mut numbers = numbers.map(|digits| str::from_utf8(digits).ok()?.parse::<i64>().ok());
    numbers.try_fold(1i64, |product, size| product.checked_mul(size?.max(1))).is_none()
}

/// The bytes of a `.npy` file. Numbers of a type that NumPy lacks are widened to one that it has.
pub fn write_npy(datum: &Datum) -> Result<Vec<u8>> {
    let from = datum.scalar_type();
    let is_complex = datum.as_array().is_some_and(|array| array.element().complex_part().is_some());
    let to = match (from.float_kind(), scalar_bytes(from)) {
        (_, 16) => return Err(Error::new(format!("a .npy file cannot hold {from}"))),
        (Some(_), _) if from == Type::F16 && !is_complex || from == Type::F64 => from,
        (Some(_), _) => Type::F32,
        (None, bytes) => Type::integer(bytes as u32 * 8),
    };
    let widen = |bits| match (from.float_kind(), to.float_kind()) {
        _ if from == to || from == Type::I1 || from.is_unsigned() => bits,
        (Some(from), Some(to)) => float::convert(bits, from, to, Rounding::ToNearestEven),
        _ => integer::signed(bits, from.bits().unwrap_or(64)) as u128,
    };
    let letter = match from {
        _ if from == Type::I1 => 'b',
        _ if is_complex => 'c',
        _ if from.is_float() => 'f',
        _ if from.is_unsigned() => 'u',
        _ => 'i',
    };
    let order = if scalar_bytes(to) == 1 { '|' } else { '<' };
    let element = if is_complex { Type::new(TypeKind::Complex(to)) } else { to };
    let dtype = format!("{order}{letter}{}", scalar_bytes(to) << u8::from(is_complex)).parse();
    let dtype = DType::Plain(dtype.expect("each letter goes with the sizes that can reach it"));

    let shape = datum.as_array().map(|array| [array.shape(), array.element().shape()].concat());
    let shape = shape.unwrap_or_default();
    let sizes: Vec<u64> = shape.iter().map(|&size| size as u64).collect();
    let mut file = vec![];
    let options = WriteOptions::new_header_only().dtype(dtype).shape(&sizes).writer(&mut file);
    options.write_header_only().map_err(|error| Error::new(error.to_string()))?;
    file.extend_from_slice(
        Array::from_scalars(&shape, element, datum.scalars().map(widen))?.bytes(),
    );
    Ok(file)
}

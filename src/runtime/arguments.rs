//! Making the arguments of a function from text, and checking them against its signature.

use super::{Array, Datum, random_array, random_scalar, read_npy, scalar_bytes};
use crate::diagnostic::{Error, Result};
use crate::dialects::arith::Rounding;
use crate::dialects::scalar::{float, integer, is_evaluable};
use crate::ir::{DYNAMIC, Shape, Type};

/// The argument for a parameter of type `ty` that `text` stands for: a number, the path of a
/// `.npy` file, or a shape such as `37x53xf32`, which is filled with random data from `seed`.
pub fn argument(text: &str, ty: Type, seed: u64) -> Result<Datum> {
    let array = if text.ends_with(".npy") {
        let file = std::fs::read(text).map_err(|error| Error::new(error.to_string()));
        let array = file.and_then(|file| read_npy(&file)).map_err(|error| error.context(text))?;
        return stored_argument(array, ty);
    } else if ty.is_shaped() {
        let shape = shape(text, ty.element()).ok_or_else(|| {
            Error::new(format!("`{text}` is no argument for {ty}")).help(advice(ty))
        });
        let (shape, element) = shape?;
        random_array(&shape, element, seed)?
    } else if let Some(part) = ty.complex_part() {
        let parts =
            text.split_once(',').and_then(|(re, im)| Some([number(re, part)?, number(im, part)?]));
        let refusal =
            || Error::new(format!("`{text}` is not a {ty}")).help("give two parts, as in `1.5,-2`");
        Array::from_scalars(&[], ty, parts.ok_or_else(refusal)?)?
    } else {
        let bits = number(text, ty).ok_or_else(|| Error::new(format!("`{text}` is not an {ty}")));
        return Ok(Datum::Scalar(bits?, ty));
    };
    Ok(Datum::of_kind(array, ty))
}

/// The argument for a parameter of type `ty` that an array from a file stands for.
pub fn stored_argument(array: Array, ty: Type) -> Result<Datum> {
    Ok(Datum::of_kind(adopt(array, ty)?, ty))
}

/// Random data from `seed` for a parameter of type `ty`, if that says all its sizes.
pub fn drawn_argument(ty: Type, seed: u64) -> Result<Datum> {
    if !ty.is_shaped() && is_evaluable(ty) {
        return Ok(Datum::Scalar(random_scalar(&mut fastrand::Rng::with_seed(seed), ty), ty));
    }
    if !ty.is_shaped() || !ty.is_ranked() || ty.is_scalable() || ty.shape().contains(&DYNAMIC) {
        return Err(Error::new(format!("{ty} has no static size")).help(advice(ty)));
    }
    Ok(Datum::of_kind(random_array(ty.shape(), ty.element(), seed)?, ty))
}

fn advice(ty: Type) -> String {
    let sizes = ty.shape().iter().map(|&size| format!("{}x", if size < 0 { 37 } else { size }));
    format!("give a .npy file, or a shape such as `{}{}`", sizes.collect::<String>(), ty.element())
}

/// The sizes and element type in `37x53xf32`.
fn shape(text: &str, element: Type) -> Option<(Shape, Type)> {
    let (mut shape, mut rest) = (Shape::new(), text);
    while let Some((size, after)) = rest.split_once('x')
        && let Ok(size @ 0..) = size.parse()
    {
        shape.push(size);
        rest = after;
    }
    let element =
        if rest == element.to_string() { element } else { crate::syntax::parse_type(rest).ok()? };
    (!element.is_tensor() && !element.is_memref()).then_some((shape, element))
}

fn number(text: &str, ty: Type) -> Option<u128> {
    let ones = integer::ones(ty.bits().filter(|_| is_evaluable(ty))?);
    if let Some(digits) = text.strip_prefix("0x") {
        return u128::from_str_radix(digits, 16).ok().filter(|&bits| bits <= ones);
    }
    if let Some(kind) = ty.float_kind() {
        return float::from_text(text, kind);
    }
    let truth = || text.parse::<bool>().ok().filter(|_| ty == Type::I1).map(u128::from);
    let negative = || {
        let value = text.parse::<i128>().ok().filter(|&value| value >= !(ones >> 1) as i128)?;
        (value < 0 && !ty.is_unsigned()).then_some(value as u128 & ones)
    };
    text.parse().ok().filter(|&bits| bits <= ones).or_else(negative).or_else(truth)
}

/// NumPy has no `index` and no signless integers, so integers of the right width will do. For a type
/// that it lacks, so will the wider one that [`write_npy`](super::write_npy) gives.
fn adopt(array: Array, ty: Type) -> Result<Array> {
    let (found, wanted) = (array.element(), ty.element());
    let (Some(width), true) =
        (wanted.bits(), found != wanted && found.is_scalar() && is_evaluable(wanted))
    else {
        return Ok(array);
    };
    let scalars = || (0..array.scalar_count()).map(|position| array.get(position));
    let as_wanted = |convert: &dyn Fn(u128) -> u128| {
        Array::from_scalars(array.shape(), wanted, scalars().map(convert))
    };
    let fits = |bits: u128| {
        let low = bits & integer::ones(width);
        low == bits
            || integer::signed(low, width) == integer::signed(bits, found.bits().unwrap_or(64))
    };
    match (found.float_kind(), wanted.float_kind()) {
        (Some(from), Some(to)) if found == Type::F32 && width < 32 && wanted != Type::F16 => {
            as_wanted(&|bits| float::convert(bits, from, to, Rounding::ToNearestEven))
        }
        (None, _)
            if scalar_bytes(found) == scalar_bytes(wanted)
                && (!wanted.is_float() || width <= 8)
                && scalars().all(fits) =>
        {
            as_wanted(&|bits| bits & integer::ones(width))
        }
        _ => Ok(array),
    }
}

/// Checks the number, kinds, element types, ranks and static sizes of the arguments of `function`.
pub fn check_arguments(
    function: &str,
    parameters: &[Type],
    arguments: &[Datum],
    vscale: i64,
) -> Result<()> {
    if parameters.len() != arguments.len() {
        let list: Vec<String> = parameters.iter().map(Type::to_string).collect();
        let (takes, given) = (parameters.len(), arguments.len());
        let plural = if takes == 1 { "" } else { "s" };
        let message = format!("`{function}` takes {takes} argument{plural}, but got {given}");
        return Err(Error::new(message).help(format!("it takes ({})", list.join(", "))));
    }
    for (position, (&ty, datum)) in parameters.iter().zip(arguments).enumerate() {
        if let Some(reason) = mismatch(ty, datum, vscale) {
            let number = position + 1;
            return Err(Error::new(format!(
                "argument {number} of `{function}` is {ty}, but {reason}"
            )));
        }
    }
    Ok(())
}

/// Why `datum` is no argument for a parameter of type `ty`, if it is none.
pub fn mismatch(ty: Type, datum: &Datum, vscale: i64) -> Option<String> {
    let array = match datum {
        Datum::Scalar(_, found) if *found == ty && !ty.is_shaped() => return None,
        Datum::Vector(array) if ty.as_lanes().is_vector() => array,
        Datum::Array(array) if ty.is_tensor() || ty.is_memref() => array,
        Datum::Scalar(_, found) if *found == ty => return Some("got a number".into()),
        _ => return Some(format!("got {}", datum.ty())),
    };
    if array.element() != ty.element() {
        return Some(format!("got elements of type {}", array.element()));
    }
    if (ty.is_ranked() || !ty.is_shaped()) && array.shape().len() != ty.rank() {
        return Some(format!("got data of rank {}", array.shape().len()));
    }
    let scale = |dim: usize| if ty.scalable_dims().get(dim) == Some(&true) { vscale } else { 1 };
    let differs = |&dim: &usize| {
        ty.shape()[dim] != DYNAMIC
            && ty.shape()[dim].saturating_mul(scale(dim)) != array.shape()[dim]
    };
    let dim = (0..ty.rank()).find(differs)?;
    Some(format!("got size {} in dim {dim}", array.shape()[dim]))
}

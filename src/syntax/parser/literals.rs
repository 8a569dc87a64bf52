//! What number and string tokens mean.

use std::borrow::Cow;

use crate::dialects::scalar::float;
use crate::ir::{FloatKind, Signedness, Type, TypeKind};

/// The sign, digits and radix of an integer token.
fn split(token: &str) -> (bool, &str, u32) {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let (digits, radix) = unsigned.strip_prefix("0x").map_or((unsigned, 10), |hex| (hex, 16));
    (unsigned.len() < token.len(), digits, radix)
}

fn magnitude(digits: &str, radix: u32) -> Option<u128> {
    u128::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

pub fn signed(token: &str) -> Option<i128> {
    let (negative, digits, radix) = split(token);
    let magnitude = i128::try_from(magnitude(digits, radix)?).ok()?;
    Some(if negative { -magnitude } else { magnitude })
}

/// Whether a number of `used` significant bits is a value of `ty`. A signless type takes both the
/// signed and the unsigned range.
fn fits(negative: bool, used: u32, power_of_two: bool, ty: Type) -> bool {
    let width = ty.bits().unwrap_or(0);
    match ty.kind() {
        _ if used == 0 => true,
        TypeKind::Integer(_, Signedness::Unsigned) if negative => false,
        _ if negative => used < width || used == width && power_of_two,
        TypeKind::Index | TypeKind::Integer(_, Signedness::Signed) => used < width,
        _ => used <= width,
    }
}

fn not_a_value(token: &str, ty: Type) -> String {
    format!("`{}` is not a value of type {ty}", &token[..token.floor_char_boundary(60)])
}

/// The bit pattern, zero-extended, that `token` has in `ty`, a scalar of at most 128 bits.
pub fn scalar_bits(token: &str, ty: Type) -> Result<u128, String> {
    let (negative, digits, radix) = split(token);
    let bits = match (ty.float_kind(), token) {
        (Some(kind), _) if radix == 10 => return decimal_float(token, kind, ty),
        (Some(_), _) if negative => None,
        (_, "true" | "false") if ty.bits() == Some(1) => Some((token == "true").into()),
        _ => magnitude(digits, radix)
            .filter(|n| fits(negative, 128 - n.leading_zeros(), n.is_power_of_two(), ty))
            .map(|n| if negative { n.wrapping_neg() } else { n }),
    };
    let keep = u128::MAX.unbounded_shr(128 - ty.bits().unwrap_or(0));
    bits.filter(|_| ty.is_scalar()).map(|bits| bits & keep).ok_or_else(|| not_a_value(token, ty))
}

fn decimal_float(token: &str, kind: FloatKind, ty: Type) -> Result<u128, String> {
    let starts_well = split(token).1.starts_with(|c: char| c.is_ascii_digit());
    match float::from_text(token, kind) {
        Some(bits) if starts_well && token.contains('.') => Ok(bits),
        Some(_) if starts_well => Err(format!("a number of type {ty} needs a decimal point")),
        _ => Err(not_a_value(token, ty)),
    }
}

/// The little-endian bytes of `token` in an integer type of any width.
pub fn wide_integer(token: &str, ty: Type) -> Result<Vec<u8>, String> {
    let (negative, digits, radix) = split(token);
    let width = ty.bits().unwrap_or(0);
    let mut bytes = vec![0u8; width.div_ceil(8) as usize];
    for digit in digits.chars() {
        let mut carry = digit.to_digit(radix).ok_or_else(|| not_a_value(token, ty))?;
        for byte in &mut bytes {
            carry += u32::from(*byte) * radix;
            (*byte, carry) = (carry as u8, carry >> 8);
        }
        if carry != 0 {
            return Err(not_a_value(token, ty));
        }
    }
    let top = bytes.iter().rposition(|&byte| byte != 0);
    let used = top.map_or(0, |top| top as u32 * 8 + 8 - bytes[top].leading_zeros());
    let ones: u32 = bytes.iter().map(|byte| byte.count_ones()).sum();
    if digits.is_empty() || !fits(negative, used, ones == 1, ty) {
        return Err(not_a_value(token, ty));
    }
    if negative {
        let mut carry = true;
        bytes.iter_mut().for_each(|byte| (*byte, carry) = (!*byte).overflowing_add(carry.into()));
    }
    Ok(bytes)
}

/// The bytes that a `string` token stands for.
pub fn unquote(token: &str) -> Cow<'_, [u8]> {
    let mut rest = &token.as_bytes()[1..token.len() - 1];
    if !rest.contains(&b'\\') {
        return rest.into();
    }
    let mut bytes = vec![];
    loop {
        let (byte, length) = match rest {
            [] => return bytes.into(),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (*escaped, 2),
            [b'\\', high, low, ..] => {
                let digit = |digit: &u8| char::from(*digit).to_digit(16).unwrap_or(0) as u8;
                (digit(high) << 4 | digit(low), 3)
            }
            [plain, ..] => (*plain, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// What a bare or quoted name says, if that is UTF-8.
pub fn name(token: &str) -> Option<Cow<'_, str>> {
    if !token.starts_with('"') {
        return Some(token.into());
    }
    match unquote(token) {
        Cow::Borrowed(_) => Some(token[1..token.len() - 1].into()),
        Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
    }
}

/// The bytes of `"0x..."`.
pub fn hex_blob(token: &str) -> Option<Vec<u8>> {
    let digits = token.strip_prefix("\"0x")?.strip_suffix('"')?;
    let mut bytes = vec![0; digits.len() / 2];
    (digits.len().is_multiple_of(2)
        && faster_hex::hex_decode(digits.as_bytes(), &mut bytes).is_ok())
    .then_some(bytes)
}

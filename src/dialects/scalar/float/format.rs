//! How each kind of float lays out its bits. `rustc_apfloat` lacks most of the narrow kinds.

use crate::dialects::arith::Rounding;
use crate::ir::FloatKind;

#[derive(Clone, Copy)]
pub enum Magnitude {
    /// `significand * 2^exponent`.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    Nan,
}

#[derive(Clone, Copy)]
pub struct Unpacked {
    pub negative: bool,
    pub magnitude: Magnitude,
}

/// The patterns that are not ordinary numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Specials {
    /// The top exponent holds infinities and NaNs.
    Ieee,
    /// As `Ieee`, and the leading one of a normal number is stored.
    X87,
    /// No infinity; all ones is NaN.
    NanOnTop,
    /// No infinity; what would be -0 is NaN.
    NanForNegativeZero,
    /// As `NanOnTop`, with no sign and no zero.
    PowersOfTwo,
    None,
}

#[derive(Clone, Copy)]
pub struct Format {
    pub exponent_bits: u32,
    pub fraction_bits: u32,
    pub bias: i32,
    pub specials: Specials,
}

impl Format {
    pub fn of(kind: FloatKind) -> Self {
        use FloatKind::*;
        let (exponent_bits, fraction_bits, bias, specials) = match kind {
            F16 => (5, 10, 15, Specials::Ieee),
            BF16 => (8, 7, 127, Specials::Ieee),
            TF32 => (8, 10, 127, Specials::Ieee),
            F32 => (8, 23, 127, Specials::Ieee),
            F64 => (11, 52, 1023, Specials::Ieee),
            F80 => (15, 63, 16383, Specials::X87),
            F128 => (15, 112, 16383, Specials::Ieee),
            F8E5M2 => (5, 2, 15, Specials::Ieee),
            F8E4M3 => (4, 3, 7, Specials::Ieee),
            F8E3M4 => (3, 4, 3, Specials::Ieee),
            F8E4M3FN => (4, 3, 7, Specials::NanOnTop),
            F8E5M2FNUZ => (5, 2, 16, Specials::NanForNegativeZero),
            F8E4M3FNUZ => (4, 3, 8, Specials::NanForNegativeZero),
            F8E4M3B11FNUZ => (4, 3, 11, Specials::NanForNegativeZero),
            F8E8M0FNU => (8, 0, 127, Specials::PowersOfTwo),
            F6E2M3FN => (2, 3, 1, Specials::None),
            F6E3M2FN => (3, 2, 3, Specials::None),
            F4E2M1FN => (2, 1, 1, Specials::None),
        };
        Self { exponent_bits, fraction_bits, bias, specials }
    }

    fn one(self) -> u128 {
        1 << self.fraction_bits
    }

    /// A *code* is the exponent field followed by the fraction. Codes grow with the magnitude.
    pub fn top_code(self) -> u128 {
        (self.one() << self.exponent_bits) - 1
    }

    pub fn largest_code(self) -> u128 {
        match self.specials {
            Specials::Ieee | Specials::X87 => self.top_code() - self.one(),
            Specials::NanOnTop | Specials::PowersOfTwo => self.top_code() - 1,
            Specials::NanForNegativeZero | Specials::None => self.top_code(),
        }
    }

    /// The exponent field of the smallest normal number.
    fn first_normal(self) -> i32 {
        i32::from(self.specials != Specials::PowersOfTwo)
    }

    fn sign_bit(self) -> u128 {
        match self.specials {
            Specials::PowersOfTwo => 0,
            Specials::X87 => 1 << 79,
            _ => self.top_code() + 1,
        }
    }

    fn encode(self, code: u128) -> u128 {
        if self.specials != Specials::X87 {
            return code;
        }
        let field = code >> self.fraction_bits;
        field << 64 | u128::from(field != 0) << 63 | code & (self.one() - 1)
    }

    fn decode(self, bits: u128) -> u128 {
        let upper = if self.specials == Specials::X87 { bits >> 1 } else { bits };
        (upper & !(self.one() - 1) | bits & (self.one() - 1)) & self.top_code()
    }

    pub fn largest(self) -> u128 {
        self.encode(self.largest_code())
    }

    pub fn with_sign(self, bits: u128, negative: bool) -> u128 {
        let magnitude = bits & !self.sign_bit();
        if magnitude == 0 && self.specials == Specials::NanForNegativeZero {
            return bits;
        }
        magnitude | if negative { self.sign_bit() } else { 0 }
    }

    pub fn unpack(self, bits: u128) -> Unpacked {
        let (negative, code) = (bits & self.sign_bit() != 0, self.decode(bits));
        let magnitude = match self.specials {
            Specials::Ieee | Specials::X87 if code == self.largest_code() + 1 => {
                Magnitude::Infinite
            }
            Specials::NanForNegativeZero if negative && code == 0 => Magnitude::Nan,
            _ if code > self.largest_code() => Magnitude::Nan,
            _ => {
                let field = (code >> self.fraction_bits) as i32;
                let leading = if field < self.first_normal() { 0 } else { self.one() };
                Magnitude::Finite {
                    significand: leading | code & (self.one() - 1),
                    exponent: field.max(self.first_normal())
                        - self.bias
                        - self.fraction_bits as i32,
                }
            }
        };
        Unpacked { negative, magnitude }
    }

    pub fn pack(self, Unpacked { negative, magnitude }: Unpacked, rounding: Rounding) -> u128 {
        let code = match (magnitude, self.specials) {
            (Magnitude::Finite { significand, exponent }, _) => {
                let toward_zero = match rounding {
                    Rounding::TowardZero => true,
                    Rounding::Downward => !negative,
                    Rounding::Upward => negative,
                    Rounding::ToNearestEven | Rounding::ToNearestAway => false,
                };
                match self.rounded_code(significand, exponent, rounding, toward_zero) {
                    code if code <= self.largest_code() => code,
                    _ if toward_zero => self.largest_code(),
                    _ => {
                        let infinity = Unpacked { negative, magnitude: Magnitude::Infinite };
                        return self.pack(infinity, rounding);
                    }
                }
            }
            (Magnitude::Infinite, Specials::Ieee | Specials::X87) => self.largest_code() + 1,
            (Magnitude::Nan, Specials::Ieee | Specials::X87) => {
                self.largest_code() + 1 + self.one() / 2
            }
            (_, Specials::NanForNegativeZero) => return self.sign_bit(),
            _ => self.top_code(),
        };
        self.with_sign(self.encode(code), negative)
    }

    /// The code of `significand * 2^exponent`, which may lie above the largest.
    fn rounded_code(self, significand: u128, exponent: i32, mode: Rounding, down: bool) -> u128 {
        let Some(leading) = significand.checked_ilog2() else { return 0 };
        let field = (exponent + leading as i32 + self.bias).max(self.first_normal());
        if field >> self.exponent_bits != 0 {
            return u128::MAX;
        }
        let excess = field - self.bias - self.fraction_bits as i32 - exponent;
        let kept = match u32::try_from(excess) {
            Ok(0) | Err(_) => significand << -excess,
            Ok(excess) => {
                let kept = significand.unbounded_shr(excess);
                let lost = significand - kept.unbounded_shl(excess);
                let half = 1u128.checked_shl(excess - 1).unwrap_or(u128::MAX);
                kept + u128::from(match mode {
                    Rounding::ToNearestEven => lost > half || lost == half && kept & 1 == 1,
                    Rounding::ToNearestAway => lost >= half,
                    _ => lost != 0 && !down,
                })
            }
        };
        // The leading one, and any carry out of the fraction, add to the exponent field.
        (((field as u128) << self.fraction_bits) + kept).saturating_sub(self.one())
    }
}

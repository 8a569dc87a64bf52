//! What a stage computes for one pixel: arithmetic as C promotes it, or on floats.

use fastrand::Rng;

use crate::generate::{Code, pick};

/// A scalar, with its type.
pub type Scalar = (String, &'static str);

const CONSTANTS: &[i64] =
    &[1, 2, 3, 5, 9, 15, 16, 77, 127, 128, 255, 256, 257, 1000, 32767, 32768, 65535, -1, -3, -128];

pub fn is_float(element: &str) -> bool {
    element.contains('f')
}

fn bits(element: &str) -> u32 {
    element.trim_start_matches(char::is_alphabetic).parse().unwrap()
}

/// Arithmetic in the type `wide`.
pub struct Pixel<'a> {
    pub rng: &'a mut Rng,
    pub code: &'a mut Code,
    pub wide: &'static str,
}

impl Pixel<'_> {
    fn constant(&mut self, value: i64) -> String {
        let (wide, unused) = (self.wide, 64 - bits(self.wide));
        self.code.emit(match is_float(wide) {
            true => format!("arith.constant {:?} : {wide}", value as f64),
            false => format!("arith.constant {} : {wide}", value << unused >> unused),
        })
    }

    fn binary(&mut self, names: &[&str], x: &str, y: &str) -> String {
        self.code.emit(format!("arith.{} {x}, {y} : {}", pick(self.rng, names), self.wide))
    }

    fn with(&mut self, names: &[&str], x: &str, constants: &[i64]) -> String {
        let constant = pick(self.rng, constants);
        let constant = self.constant(constant);
        self.binary(names, x, &constant)
    }

    fn convert(&mut self, (value, from): &Scalar, to: &str) -> String {
        let sign = pick(self.rng, &["u", "u", "s"]);
        let op = match (is_float(from), is_float(to), bits(from) < bits(to)) {
            _ if *from == to => return value.clone(),
            (true, true, true) => "extf".into(),
            (true, true, false) => "truncf".into(),
            (false, true, _) => format!("{sign}itofp"),
            (true, false, _) => "fptoui".into(),
            (false, false, true) => format!("ext{sign}i"),
            (false, false, false) => "trunci".into(),
        };
        self.code.emit(format!("arith.{op} {value} : {from} to {to}"))
    }

    pub fn widen(&mut self, term: &Scalar) -> String {
        self.convert(term, self.wide)
    }

    /// A function of all the `terms`, of the type `to`.
    pub fn compute(&mut self, terms: &[Scalar], to: &'static str) -> String {
        let terms: Vec<String> = terms.iter().map(|term| self.widen(term)).collect();
        let mut value = self.alter(&terms[0]);
        for term in &terms[1..] {
            let (term, third) = (self.alter(term), pick(self.rng, &terms));
            value = self.combine(&value, &term, &third);
        }
        for _ in 0..self.rng.u8(..3) {
            value = self.alter(&value);
        }
        if !is_float(to) && (is_float(self.wide) || self.rng.bool()) {
            value = self.saturate(&value, to);
        }
        self.convert(&(value, self.wide), to)
    }

    fn saturate(&mut self, x: &str, to: &str) -> String {
        let count = 1 << bits(to).min(16);
        if is_float(self.wide) {
            let x = self.with(&["maxnumf"], x, &[0]);
            return self.with(&["minnumf"], &x, &[255]);
        }
        let low = pick(self.rng, &[0, 0, -count / 2]);
        let x = if self.rng.u8(..4) > 0 { self.with(&["maxsi"], x, &[low]) } else { x.into() };
        self.with(
            &["minsi", "minsi", "minui"],
            &x,
            &[low + count - 1, low + count - 1, low + count],
        )
    }

    fn alter(&mut self, x: &str) -> String {
        let wide = self.wide;
        match self.rng.u8(..16) {
            0..4 if is_float(wide) => self.with(&["mulf", "addf", "divf"], x, &[2, 3, -1, 9]),
            4 if is_float(wide) => self.code.emit(format!("math.absf {x} : {wide}")),
            _ if is_float(wide) => x.into(),
            0 | 1 => self.with(&["muli"], x, CONSTANTS),
            2 => self.with(&["addi", "subi", "andi", "ori", "xori"], x, CONSTANTS),
            3 | 4 if wide != "i8" => self.with(&["shrui", "shrsi"], x, &[1, 2, 4, 8, 15]),
            5 if bits(wide) > 16 => self.with(&["shrui", "shrsi"], x, &[15, 16, 17]),
            6 => self.with(&["shli", "shrui", "shrsi"], x, &[1, 4, 7]),
            7 => self.with(&["divui", "divsi", "remui", "remsi"], x, &[2, 3, 9, 25, 127]),
            8 => self.with(&["minsi", "minui", "maxsi", "maxui"], x, CONSTANTS),
            _ => x.into(),
        }
    }

    fn combine(&mut self, x: &str, y: &str, third: &str) -> String {
        let wide = self.wide;
        match self.rng.u8(..16) {
            0 => {
                let test = match is_float(wide) {
                    true => pick(self.rng, &["cmpf ogt,", "cmpf ule,"]),
                    false => pick(self.rng, &["cmpi sgt,", "cmpi ult,", "cmpi sle,", "cmpi eq,"]),
                };
                let test = self.binary(&[test], x, y);
                self.code.emit(format!("arith.select {test}, {third}, {y} : {wide}"))
            }
            _ if is_float(wide) => {
                self.binary(&["addf", "addf", "subf", "mulf", "maximumf", "minnumf"], x, y)
            }
            1 => {
                let difference = self.binary(&["subi"], x, y);
                self.code.emit(format!("math.absi {difference} : {wide}"))
            }
            // An average that rounds up.
            2 => {
                let sum = self.binary(&["addi"], x, y);
                let sum = self.with(&["addi"], &sum, &[1]);
                self.with(&["shrui", "shrsi"], &sum, &[1])
            }
            // A blend.
            3 => {
                let total = pick(self.rng, &[128, 255, 256, 257]);
                let total = self.constant(total);
                let rest = self.binary(&["subi"], &total, third);
                let [x, y] = [(x, third), (y, &rest)].map(|it| self.binary(&["muli"], it.0, it.1));
                self.binary(&["addi"], &x, &y)
            }
            4 | 5 => self.binary(&["minsi", "minui", "maxsi", "maxui", "xori", "andi"], x, y),
            _ => self.binary(&["addi", "addi", "addi", "subi", "muli"], x, y),
        }
    }
}

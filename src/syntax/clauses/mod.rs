//! Hand-written pieces of custom syntax, which a format string names as `@name`.

mod affine;
mod arith;
mod cf;
mod front_ends;
mod func;
mod linalg;
mod memref;
mod scf;
mod transform;
mod vector;

use super::parser::{Argument, OpParser};
use super::printer::OpPrinter;
use crate::diagnostic::Result;

/// A phrase that the format language cannot express.
pub struct Clause {
    /// Unique among all dialects.
    pub name: &'static str,
    /// Sees unverified input.
    pub parse: fn(&mut OpParser) -> Result<()>,
    /// Sees only verified ops.
    pub print: fn(&mut OpPrinter),
    /// The attributes that it stands for, which the op's attribute dictionary leaves out.
    pub covers: &'static [&'static str],
}

impl Clause {
    const fn new(
        name: &'static str,
        parse: fn(&mut OpParser) -> Result<()>,
        print: fn(&mut OpPrinter),
    ) -> Self {
        Self { name, parse, print, covers: &[] }
    }

    const fn covering(self, covers: &'static [&'static str]) -> Self {
        Self { covers, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        let dialects = [
            affine::CLAUSES,
            arith::CLAUSES,
            cf::CLAUSES,
            front_ends::CLAUSES,
            func::CLAUSES,
            linalg::CLAUSES,
            memref::CLAUSES,
            scf::CLAUSES,
            transform::CLAUSES,
            vector::CLAUSES,
        ];
        dialects.into_iter().flatten().find(|clause| clause.name == name)
    }
}

//! `vector.print`.

use crate::ir::{Attr, Constraint, Ir, Op, Verdict, keyword_enum, kind, op, require};

keyword_enum! {
    /// What follows the printed value.
    Punctuation "vector.punctuation" {
        None "no_punctuation" = 0,
        NewLine "newline" = 1,
        Comma "comma" = 2,
        Open "open" = 3,
        Close "close" = 4,
    }
}

const PRINTABLE: Constraint =
    Constraint::new("a number or a vector", |ty| ty.is_scalar() || ty.is_vector());

op! {
    /// Prints a value, a string or only punctuation.
    Print "vector.print" {
        operands { source: Optional(PRINTABLE) }
        optional { punctuation: Punctuation, string_literal as "stringLiteral": kind::Any }
        traits: ,
        format: "($source^ `:` type($source))? (`str` $stringLiteral^)? \
                 (`punctuation` enum($punctuation)^)? attr-dict",
        verify: verify,
    }
}

impl Print {
    /// The text that follows its value, if it has one.
    pub fn ending(self, ir: &Ir) -> Vec<u8> {
        match (self.string_literal(ir), self.punctuation(ir)) {
            (Some(Attr::String(literal, _)), _) => literal.to_vec(),
            (_, None | Some(Punctuation::NewLine)) => "\n".into(),
            (_, Some(Punctuation::Comma)) => ", ".into(),
            (_, Some(Punctuation::Open)) => "( ".into(),
            (_, Some(Punctuation::Close)) => " )".into(),
            (_, Some(Punctuation::None)) => vec![],
        }
    }
}

fn verify(ir: &Ir, op: Op) -> Verdict {
    let print = Print(op);
    let Some(literal) = print.string_literal(ir) else { return Ok(()) };
    require!(matches!(literal, Attr::String(..)), "needs a string after `str`");
    let plain = print.punctuation(ir).is_none_or(|mark| mark == Punctuation::NewLine);
    require!(plain && print.source(ir).is_none(), "takes no value or punctuation with a string");
    Ok(())
}

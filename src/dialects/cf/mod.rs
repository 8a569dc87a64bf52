//! The `cf` dialect: branches between the blocks of a region.

use std::ops::Range;

use crate::ir::{
    Attr, Constraint, EnumDef, Ir, Op, OpDef, Type, Value, Verdict, View, is, kind, op, require,
};

pub static OPS: &[&OpDef] = &[Assert::DEF, Br::DEF, CondBr::DEF, Switch::DEF];
pub static ENUMS: &[&EnumDef] = &[];

op! {
    /// Stops the program with a message unless the condition holds.
    Assert "cf.assert" {
        operands { arg: One(is::I1) }
        attributes { msg: kind::Any }
        traits: ,
        format: "$arg `,` $msg attr-dict",
        verify: |ir, op| {
            require!(
                matches!(Assert(op).msg(ir), Attr::String(..)),
                "needs a string as its message"
            );
            Ok(())
        },
    }

    /// Jumps to a block.
    Br "cf.br" {
        operands { dest_operands: Many(is::ANY) }
        successors { dest }
        traits: PURE | TERMINATOR,
        interfaces: [Forwarding(|ir, op, _| 0..ir.operands(op).len())],
        format: "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict",
        verify: verify_forwarding,
    }

    /// Jumps to one of two blocks.
    CondBr "cf.cond_br" {
        operands {
            condition: One(is::I1),
            true_dest_operands: Many(is::ANY),
            false_dest_operands: Many(is::ANY),
        }
        optional { branch_weights: kind::I32s }
        successors { true_dest, false_dest }
        traits: PURE | TERMINATOR,
        interfaces: [Forwarding(|ir, op, successor| ir.operand_range(op, 1 + successor))],
        format: "$condition (`weights` `(` $branch_weights^ `)`)? `,` \
            $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,` \
            $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict",
        verify: verify_cond_br,
    }

    /// Jumps to the block of the case that equals the flag. Successor 0 is the default.
    Switch "cf.switch" {
        operands {
            flag: One(Constraint::new("an integer", Type::is_integer)),
            default_operands: Many(is::ANY),
            case_operands: Many(is::ANY),
        }
        attributes { case_operand_segments: kind::I32s }
        optional { case_values: kind::Any }
        successors { default_destination, case_destinations }
        traits: PURE | TERMINATOR | VARIADIC_SUCCESSORS,
        interfaces: [Forwarding(switch_operands)],
        format: "$flag `:` type($flag) `,` @switch_cases attr-dict",
        verify: verify_switch,
    }
}

/// Which operands become the arguments of the successor at a position.
struct Forwarding(fn(&Ir, Op, usize) -> Range<usize>);

/// Any op that passes values to the blocks that it jumps to.
#[derive(Clone, Copy)]
pub struct Branch(pub Op);

impl From<Branch> for Op {
    fn from(branch: Branch) -> Self {
        branch.0
    }
}

impl View for Branch {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        ir.def(op).interface::<Forwarding>().map(|_| Self(op))
    }
}

impl Branch {
    /// The positions of the operands that become the arguments of successor `successor`.
    pub fn forwarded_range(self, ir: &Ir, successor: usize) -> Range<usize> {
        let forwarding = ir.def(self).interface::<Forwarding>();
        forwarding.map_or(0..0, |forwarding| forwarding.0(ir, self.0, successor))
    }

    pub fn forwarded(self, ir: &Ir, successor: usize) -> &[Value] {
        &ir.operands(self)[self.forwarded_range(ir, successor)]
    }
}

impl Switch {
    /// The bit pattern of each case. Case `i` jumps to successor `i + 1`.
    pub fn cases(self, ir: &Ir) -> Vec<u128> {
        let Some(Attr::Dense(values)) = self.case_values(ir) else { return vec![] };
        (1..ir.successors(self).len()).map(|successor| values.bits(successor - 1)).collect()
    }
}

fn switch_operands(ir: &Ir, op: Op, successor: usize) -> Range<usize> {
    let Some(case) = successor.checked_sub(1) else { return ir.operand_range(op, 1) };
    let lengths = Switch(op).case_operand_segments(ir);
    let start = ir.operand_range(op, 2).start + lengths[..case].iter().sum::<i64>() as usize;
    start..start + lengths[case] as usize
}

fn verify_forwarding(ir: &Ir, op: Op) -> Verdict {
    for (successor, &block) in ir.successors(op).iter().enumerate() {
        require!(
            ir.types(Branch(op).forwarded(ir, successor)) == ir.types(ir.arguments(block)),
            "must pass successor {successor} values that match its arguments in number and type"
        );
    }
    Ok(())
}

fn verify_cond_br(ir: &Ir, op: Op) -> Verdict {
    if let Some(weights) = CondBr(op).branch_weights(ir).filter(|weights| !weights.is_empty()) {
        require!(weights.len() == 2, "needs one weight for each of its two successors");
        require!(weights.iter().any(|&weight| weight != 0), "needs a weight that is not zero");
    }
    verify_forwarding(ir, op)
}

fn verify_switch(ir: &Ir, op: Op) -> Verdict {
    let switch = Switch(op);
    require!(!ir.successors(op).is_empty(), "needs a default successor");
    let (cases, flag) = (ir.successors(op).len() - 1, ir.ty(switch.flag(ir)));
    let values = switch.case_values(ir);
    require!(
        values.map_or(cases == 0, |values| values.as_dense().is_some_and(|values| {
            values.ty.element() == flag && values.ty.element_count() == Some(cases as i64)
        })),
        "needs one value of its flag's type for each of its {cases} cases"
    );
    let lengths = switch.case_operand_segments(ir);
    require!(
        lengths.len() == cases
            && lengths.iter().all(|&length| length >= 0)
            && lengths.iter().sum::<i64>() == switch.case_operands(ir).len() as i64,
        "needs `case_operand_segments` to share its case operands among its {cases} cases"
    );
    verify_forwarding(ir, op)
}

//! The attributes of a payload that change its C interface. Each is followed or refused.

use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::ir::{Attr, Ir, Module, Type};

/// Under these, MLIR passes an argument or a result in a way that native code does not.
const OF_VALUES: [&str; 8] = [
    "llvm.byval",
    "llvm.byref",
    "llvm.sret",
    "llvm.inreg",
    "llvm.nest",
    "llvm.inalloca",
    "llvm.preallocated",
    "llvm.alignstack",
];

/// Whether an integer that is narrower than its register is extended by its sign. `attribute` looks
/// up those of its argument or result.
pub fn extends_sign(ty: Type, attribute: impl Fn(&str) -> Option<Attr>) -> bool {
    let by_type = ty.is_integer() && !ty.is_unsigned() && ty != Type::I1;
    attribute("llvm.zeroext").is_none() && (by_type || attribute("llvm.signext").is_some())
}

/// Whether the declaration `func` takes each memref as a pointer to its first element.
pub fn takes_bare_pointers(ir: &Ir, func: Func) -> Result<bool> {
    let is_bare = ir.attr(func, "llvm.bareptr").is_some();
    let is_open = |ty: &Type| ty.is_memref() && !(ty.has_static_shape() && ty.layout().is_none());
    if is_bare
        && (func.inputs(ir).iter().any(is_open) || func.outputs(ir).iter().any(|ty| ty.is_memref()))
    {
        let message =
            "with `llvm.bareptr`, a memref must be an argument of static shape with no layout";
        return Err(ir.error(func, message));
    }
    Ok(is_bare)
}

/// Refuses what would have C and native code disagree about a call to or from `func`.
pub fn require_c_convention(ir: &Ir, func: Func) -> Result<()> {
    let is_used = |name: &&str| {
        (0..func.inputs(ir).len()).any(|at| func.argument_attr(ir, at, name).is_some())
            || (0..func.outputs(ir).len()).any(|at| func.result_attr(ir, at, name).is_some())
    };
    let has = |name, is_unusual: fn(&Attr) -> bool| {
        ir.attr(func, name).is_some_and(is_unusual).then_some(name)
    };
    let unfollowed = (OF_VALUES.into_iter().find(is_used))
        .or(has("func.varargs", |flag| flag.as_bool() == Some(true)))
        .or(has("CConv", |convention| !convention.to_string().ends_with("<ccc>")));
    unfollowed.map_or(Ok(()), |name| {
        let error = ir.error(func, format!("native code does not follow `{name}`"));
        Err(error.help("it passes values as MLIR's C interface does; add a C function in between"))
    })
}

/// Refuses a data layout in which `index` does not have 64 bits.
pub fn require_wide_index(module: &Module) -> Result<()> {
    let ir = module.outer();
    for op in ir.descendants(ir.root()) {
        let Some(layout) = ir.attr(op, "dlti.dl_spec") else { continue };
        let text = layout.to_string().replace(' ', "");
        let entry = ["<index,", "<index=", ",index="].iter().find_map(|key| text.split_once(key));
        if entry.is_some_and(|(_, bits)| !bits.starts_with("64")) {
            return Err(ir.error(op, "this data layout cannot be followed: `index` has 64 bits"));
        }
    }
    Ok(())
}

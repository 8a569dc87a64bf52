//! Turning arguments of a function into constants.

use crate::diagnostic::{Error, Result};
use crate::dialects::func::{self, Func};
use crate::dialects::{arith, shaped};
use crate::ir::{Attr, Ir, Module, OpRef, Type, UnitId, Values};

/// Constants for some of the parameters of a function. Each has a type that fits its parameter.
#[derive(Clone)]
pub struct Frozen {
    pub function: Box<str>,
    pub constants: Vec<Option<Attr>>,
}

impl Frozen {
    /// Replaces those parameters, and takes them out of the signature.
    pub fn apply(&self, module: &mut Module) -> Result<()> {
        let (unit, function) = func::definition(module, &self.function)?;
        if function.inputs(module.unit(unit)).len() != self.constants.len() {
            return Err(Error::new(format!("`{}` has other parameters now", self.function)));
        }
        require_unused(module, unit)?;
        replace_arguments(module.unit_mut(unit), &self.constants);
        Ok(())
    }
}

fn require_unused(module: &Module, unit: UnitId) -> Result<()> {
    let (function, symbols) = (module.root_of(unit), module.symbols());
    let names_it = |&at: &OpRef| {
        let ir = module.unit(at.unit);
        let name = (ir.cast::<func::Call>(at.op).map(|call| call.callee(ir)))
            .or_else(|| ir.cast::<func::Constant>(at.op).map(|constant| constant.value(ir)));
        name.and_then(|name| symbols.lookup(module, at, &name)) == Some(function)
    };
    if let Some(user) = module.descendants(module.root()).find(names_it) {
        let message = "the parameters of a function that the module itself uses cannot be frozen";
        return Err(module.unit(user.unit).error(user.op, message));
    }
    Ok(())
}

fn replace_arguments(ir: &mut Ir, constants: &[Option<Attr>]) {
    let (function, body) = (Func(ir.root()), ir.body(ir.root()));
    let (arguments, start) = (Values::from_slice(ir.arguments(body)), ir.start_of(body));
    for (&argument, constant) in arguments.iter().zip(constants) {
        let Some(constant) = constant else { continue };
        let (ty, b) = (ir.ty(argument), &mut ir.at(start));
        let value = arith::constant(b, constant.clone());
        let value = shaped::cast(b, value, ty);
        ir.replace_uses(argument, value);
    }
    let kept = || (0..arguments.len()).filter(|&at| constants[at].is_none());
    ir.set_arguments(body, kept().map(|at| arguments[at]).collect());
    let ty = Type::function(&ir.types(ir.arguments(body)), function.outputs(ir));
    ir.set_attr(function, "function_type", Attr::Type(ty));
    let attributes =
        function.arg_attrs(ir).map(|all| Attr::array(kept().map(|at| all[at].clone())));
    ir.set_attr(function, "arg_attrs", attributes);
}

//! Tensor constants become read-only globals, one for each distinct value.

use rustc_hash::FxHashMap;

use super::types::buffer_type;
use crate::dialects::arith;
use crate::dialects::bufferization::ToTensor;
use crate::dialects::memref::{ALIGNMENT, GetGlobal, Global};
use crate::ir::{Attr, Module, Type, UnitId};

pub fn move_to_globals(module: &mut Module, units: &[UnitId]) {
    let symbols = module.symbols();
    let (mut globals, mut numbers) = (FxHashMap::default(), 0..);
    for &unit in units {
        let (link, ir) = (module.link(unit), module.unit(unit));
        let mut constants = ir.find::<arith::Constant>(ir.root());
        constants.retain(|&constant| ir.ty(ir.result(constant)).is_tensor());
        for constant in constants {
            let (ty, value) = (
                module.unit(unit).ty(module.unit(unit).result(constant)),
                constant.value(module.unit(unit)),
            );
            let location = module.unit(unit).location(constant);
            let name: &String =
                globals.entry((module.outer().parent(link), value.clone())).or_insert_with(|| {
                    let is_free = |name: &String| {
                        symbols.lookup(module, module.root_of(unit), name).is_none()
                    };
                    let name = numbers
                        .by_ref()
                        .map(|number: u64| format!("constant_{number}"))
                        .find(is_free);
                    let name = name.unwrap_or_default();
                    let b = &mut module.unit_mut(UnitId::OUTER).before(link);
                    b.location = location;
                    let global = Global::build(b, &name, buffer_type(ty));
                    b.set_attr(global, "sym_visibility", Attr::string("private"));
                    b.set_attr(global, "constant", Attr::Unit);
                    b.set_attr(global, "alignment", Attr::i64(ALIGNMENT));
                    b.set_attr(global, "initial_value", without_encoding(value, ty));
                    name
                });
            let b = &mut module.unit_mut(unit).before(constant);
            let buffer = GetGlobal::build(b, name, buffer_type(ty)).result(b);
            let tensor = ToTensor::build(b, buffer, ty);
            b.set_attr(tensor, "restrict", Attr::Unit);
            b.replace_with(constant, tensor);
        }
    }
}

fn without_encoding(value: Attr, ty: Type) -> Attr {
    value.reshaped(Type::tensor(ty.shape(), ty.element())).unwrap_or(value)
}

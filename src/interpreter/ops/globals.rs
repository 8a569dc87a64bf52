//! The globals of `ml_program` and `util`. A tensor is a value, so each access is a copy.

use std::rc::Rc;

use super::constants::elements;
use crate::dialects::globals::{
    ProgramLoad, ProgramLoadConst, ProgramStore, UtilLoad, UtilStore, Variable,
};
use crate::interpreter::decode::{Action, Decoder, Table, action};
use crate::interpreter::failure::{Run, Stop};
use crate::interpreter::machine::Machine;
use crate::interpreter::store::Kind;
use crate::interpreter::value::{Content, Lane};
use crate::interpreter::view::View;
use crate::ir::{Op, Type};

pub static OPS: Table = &[
    (ProgramLoad::DEF, load),
    (ProgramLoadConst::DEF, load),
    (UtilLoad::DEF, load),
    (ProgramStore::DEF, store),
    (UtilStore::DEF, store),
];

/// What gives the elements of the global that `op` names.
fn storage(d: &Decoder, op: Op) -> Run<impl Fn(&mut Machine) -> Run<Rc<View>> + use<>> {
    let at = d.symbol(op, &ProgramLoad(op).global(d))?;
    let value = Variable(at.op).first_value(d.program.module.unit(at.unit));
    let value = value.map_err(|error| Stop::unsupported(format!("fails: {}", error.message())))?;
    let ty = value.ty().map_or(Type::NONE, |ty| Type::tensor(ty.shape(), ty.element()));
    Ok(move |m: &mut Machine| {
        if !m.globals.contains_key(&at) {
            let view = m.allocate(Kind::Fixed, ty, ty.shape())?;
            match value.splat_bits() {
                Some(bits) => m.write_all(&view, std::iter::repeat_with(|| Ok(Lane::new(bits))))?,
                None => m.write_all(&view, elements(m, &value)?)?,
            }
            m.globals.insert(at, Rc::new(view));
        }
        Ok(m.globals[&at].clone())
    })
}

fn load(d: &Decoder, op: Op) -> Run<Action> {
    let (storage, ty) = (storage(d, op)?, d.result_type(op));
    d.define(op, move |m| {
        let held = storage(m)?;
        if !ty.is_tensor() {
            return m.load(&held, 0);
        }
        let copy = m.allocate(Kind::Tensor, ty, &held.sizes)?;
        m.copy(&held, &copy).map(|()| Content::from(copy))
    })
}

fn store(d: &Decoder, op: Op) -> Run<Action> {
    let (storage, value) = (storage(d, op)?, d.operands(op)[0]);
    let is_tensor = d.ty(value).is_tensor();
    action(move |m| {
        let held = storage(m)?;
        if is_tensor { m.copy(m.view(value)?, &held) } else { m.store(&held, 0, m.lanes(value)) }
    })
}

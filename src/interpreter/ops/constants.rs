//! Constants and undefined values.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::dialects::{llvm, ub};
use crate::interpreter::decode::{Action, Decoder, Table};
use crate::interpreter::failure::{Run, Site, Stop};
use crate::interpreter::machine::Machine;
use crate::interpreter::store::Kind;
use crate::interpreter::value::{Content, Lane};
use crate::interpreter::view::Element;
use crate::ir::{Attr, Dense, Op};
use crate::syntax;

pub static OPS: Table =
    &[(ub::Poison::DEF, poison), (llvm::Poison::DEF, poison), (llvm::Undef::DEF, poison)];

pub fn decode(d: &Decoder, op: Op) -> Run<Action> {
    let (ty, count) = (d.result_type(op), d.lane_count(d.result(op)));
    let value = d.constant(d.result(op)).ok_or_else(|| Stop::unsupported("has no known value"))?;
    Element::new(ty.element())?;
    if let Some(bits) = value.splat_bits().filter(|_| ty.is_scalar()) {
        return d.define(op, move |_| Ok(Lane::new(bits)));
    }
    let built = OnceCell::new();
    d.define(op, move |m| {
        if let Some(content) = built.get() {
            return Ok(Content::clone(content));
        }
        let content = if ty.is_vector() {
            Content::Vector(elements(m, &value)?.take(count).collect::<Run<_>>()?)
        } else {
            let kind = if ty.is_memref() { Kind::Constant } else { Kind::Tensor };
            let view = m.allocate(Kind::Tensor, ty, ty.shape())?;
            m.write_all(&view, elements(m, &value)?)?;
            view.store.kind.set(kind);
            view.into()
        };
        Ok(built.get_or_init(|| content).clone())
    })
}

/// The elements of a constant, with no end: take no more than it has.
pub fn elements(m: &Machine, value: &Attr) -> Run<impl Iterator<Item = Run<Lane>> + use<>> {
    let dense = match value {
        Attr::Dense(dense) => Some(dense.clone()),
        Attr::Resource(_, ty) => {
            m.program.module.elements(value).map(|all| Dense::from_bytes(*ty, all.to_vec()).into())
        }
        _ => syntax::expand_sparse(value, m.program.options.max_bytes).map(Into::into),
    };
    let dense = dense.ok_or_else(|| Stop::unsupported("has elements that are not in the file"))?;
    Ok((0..).map(move |position| Ok(Lane::new(dense.scalar(position)))))
}

fn poison(d: &Decoder, op: Op) -> Run<Action> {
    let (ty, site) = (d.result_type(op), Site::of(d, op));
    if ty.is_tensor() && ty.has_static_shape() {
        return d.define(op, move |m| m.allocate(Kind::Tensor, ty, ty.shape()));
    }
    let content = match ty {
        _ if ty.is_scalar() => Lane::undefined(site).into(),
        _ if ty.is_vector() => {
            Content::Vector(Rc::from(vec![Lane::undefined(site); d.lane_count(d.result(op))]))
        }
        _ if ty.complex_part().is_some() => Content::Vector([Lane::undefined(site); 2].into()),
        _ => Content::Broken(Stop::depends_on(site)),
    };
    d.define(op, move |_| Ok(content.clone()))
}

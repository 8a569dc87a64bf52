//! Between tensors and buffers. A tensor is a value, so each crossing is a copy.

use std::rc::Rc;

use super::tensor::create;
use crate::dialects::bufferization::{
    AllocTensor, Clone, Dealloc, DeallocTensor, MaterializeInDestination, ToBuffer, ToTensor,
};
use crate::interpreter::decode::{Action, Decoder, Table, ignore};
use crate::interpreter::failure::Run;
use crate::interpreter::store::{Kind, Store};
use crate::interpreter::value::{Content, Contents, Lane};
use crate::ir::{Op, Value};

pub static OPS: Table = &[
    (AllocTensor::DEF, |d, op| match AllocTensor(op).copy(d) {
        Some(source) => d.define(op, move |m| Ok(m.get(source).clone())),
        None => create(d, op, &AllocTensor(op).dynamic_sizes(d), |_, _| Ok(())),
    }),
    (DeallocTensor::DEF, ignore),
    (MaterializeInDestination::DEF, |d, op| {
        let (source, dest) =
            (MaterializeInDestination(op).source(d), MaterializeInDestination(op).dest(d));
        d.update(op, dest, move |m, target| m.copy(m.view(source)?, target))
    }),
    (ToTensor::DEF, |d, op| copy(d, op, ToTensor(op).buffer(d), Kind::Tensor)),
    (ToBuffer::DEF, |d, op| copy(d, op, ToBuffer(op).tensor(d), Kind::Lent)),
    (Clone::DEF, |d, op| copy(d, op, Clone(op).input(d), Kind::Heap)),
    (Dealloc::DEF, deallocate),
];

fn copy(d: &Decoder, op: Op, source: Value, kind: Kind) -> Run<Action> {
    let ty = d.result_type(op);
    d.define(op, move |m| {
        let source = m.view(source)?.clone();
        let copy = m.allocate(kind, ty, &source.sizes)?;
        m.copy(&source, &copy).map(|()| copy)
    })
}

fn deallocate(d: &Decoder, op: Op) -> Run<Action> {
    let (buffers, conditions) = (Dealloc(op).memrefs(d), Dealloc(op).conditions(d));
    let retained = Dealloc(op).retained(d);
    d.define_all(op, move |m| {
        let mut owned: Vec<&Rc<Store>> = vec![];
        for (&buffer, &condition) in buffers.iter().zip(&conditions) {
            if m.lane(condition).is_true()? {
                let store = &m.view(buffer)?.store;
                owned.retain(|other| !Rc::ptr_eq(other, store));
                owned.push(store);
            }
        }
        let kept =
            retained.iter().map(|&buffer| Ok(&m.view(buffer)?.store)).collect::<Run<Vec<_>>>()?;
        let is_among =
            |list: &[&Rc<Store>], store| list.iter().any(|other| Rc::ptr_eq(other, store));
        owned
            .iter()
            .filter(|store| !is_among(&kept, store))
            .try_for_each(|store| store.free(m.site))?;
        let ownership =
            kept.iter().map(|store| Content::from(Lane::new(is_among(&owned, store).into())));
        Ok(ownership.collect::<Contents>())
    })
}

//! Buffers: their lives, their layouts and atomic updates.

use std::rc::Rc;

use super::constants::elements;
use super::elementwise::operation;
use super::shaped::{SliceOf, define_view};
use crate::dialects::memref::{self as ops, AtomicRmw, GenericAtomicRmw, Global, Realloc};
use crate::dialects::scalar::Context;
use crate::interpreter::decode::{Action, Decoder, Table, action, forward, ignore};
use crate::interpreter::failure::{Run, Site, Stop, ensure};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::store::Kind;
use crate::interpreter::value::{Content, Lane};
use crate::interpreter::view::{Element, View};
use crate::ir::{Attr, Op, Shape, Value, Values};

pub static OPS: Table = &[
    (ops::Alloc::DEF, |d, op| allocate(d, op, Kind::Heap, &ops::Alloc(op).dynamic_sizes(d))),
    (ops::Alloca::DEF, |d, op| allocate(d, op, Kind::Fixed, &ops::Alloca(op).dynamic_sizes(d))),
    (Realloc::DEF, reallocate),
    (ops::Dealloc::DEF, |d, op| {
        let buffer = ops::Dealloc(op).memref(d);
        action(move |m| m.view(buffer)?.store.free(m.site))
    }),
    (ops::GetGlobal::DEF, global),
    (ops::Copy::DEF, |d, op| {
        let (source, target) = (ops::Copy(op).source(d), ops::Copy(op).target(d));
        action(move |m| {
            let (source, target) = (m.view(source)?, m.view(target)?);
            m.copy(source, target)?;
            ensure!(
                !source.partly_overlaps(target),
                "has a target that partly overlaps its source"
            );
            Ok(())
        })
    }),
    (ops::Prefetch::DEF, ignore),
    (ops::MemorySpaceCast::DEF, forward),
    (ops::AssumeAlignment::DEF, forward),
    (ops::DistinctObjects::DEF, distinct_objects),
    (ops::ExtractAlignedPointerAsIndex::DEF, |d, op| {
        let source = ops::ExtractAlignedPointerAsIndex(op).source(d);
        d.define(op, move |m| {
            m.view(source)
                .map(|view| Lane::index(view.base.wrapping_add(view.store.address as i64)))
        })
    }),
    (ops::ExtractStridedMetadata::DEF, metadata),
    (ops::ReinterpretCast::DEF, |d, op| {
        let layout = SliceOf::decode(d, op);
        define_view(d, op, ops::ReinterpretCast(op).source(d), move |m, view| {
            let [offset, sizes, strides] = layout.lists(m)?;
            ensure!(sizes.iter().all(|&size| size >= 0), "has a negative size in {sizes:?}");
            Ok(view.with_layout(offset[0], sizes, strides))
        })
    }),
    (ops::Transpose::DEF, |d, op| {
        let order = ops::Transpose(op).permutation(d).projected_permutation().unwrap_or_default();
        define_view(d, op, ops::Transpose(op).source(d), move |_, view| Ok(view.select(&order)))
    }),
    (ops::View::DEF, bytes_as_elements),
    (AtomicRmw::DEF, atomic_update),
    (GenericAtomicRmw::DEF, |d, op| {
        let (update, body) = (GenericAtomicRmw(op), d.block(d.body(op)));
        atomically(d, op, update.memref(d), update.indices(d), move |m, old| {
            let new = m.enter(&body, [old])?.remove(0);
            Ok((new.clone(), new))
        })
    }),
];

fn allocate(d: &Decoder, op: Op, kind: Kind, dynamic: &[Value]) -> Run<Action> {
    let (ty, sizes) = (d.result_type(op), d.result_sizes(op, dynamic));
    d.define(op, move |m| {
        let view = m.allocate(kind, ty, &m.indices(&sizes)?)?;
        m.stack.extend((kind == Kind::Fixed).then(|| view.store.clone()));
        Ok(view)
    })
}

fn reallocate(d: &Decoder, op: Op) -> Run<Action> {
    let (source, ty) = (Realloc(op).source(d), d.result_type(op));
    let sizes = d.result_sizes(op, Realloc(op).dynamic_result_size(d).as_slice());
    d.define(op, move |m| {
        let (old, new) =
            (m.view(source)?.clone(), m.allocate(Kind::Heap, ty, &m.indices(&sizes)?)?);
        m.write_all(&new, m.read_all(&old))?;
        old.store.free(m.site).map(|()| new)
    })
}

fn global(d: &Decoder, op: Op) -> Run<Action> {
    let at = d.symbol(op, &ops::GetGlobal(op).name(d))?;
    let (ir, global, ty) = (d.program.module.unit(at.unit), Global(at.op), d.result_type(op));
    let value = global
        .initial_value(ir)
        .ok_or_else(|| Stop::unsupported("names a global that is defined elsewhere"))?;
    let (is_constant, site) = (global.constant(ir).is_some(), Site::of(ir, at.op));
    d.define(op, move |m| {
        if !m.globals.contains_key(&at) {
            m.site = site;
            let view = m.allocate(Kind::Tensor, ty, ty.shape())?;
            if value != Attr::Unit {
                m.write_all(&view, elements(m, &value)?)?;
            }
            view.store.kind.set(if is_constant { Kind::Constant } else { Kind::Fixed });
            m.globals.insert(at, Rc::new(view));
        }
        Ok(Content::Shaped(m.globals[&at].clone()))
    })
}

fn distinct_objects(d: &Decoder, op: Op) -> Run<Action> {
    let (objects, forward) = (Values::from_slice(d.operands(op)), forward(d, op)?);
    action(move |m| {
        for (at, &first) in objects.iter().enumerate() {
            for &second in &objects[..at] {
                let (first, second) = (m.view(first)?, m.view(second)?);
                if Rc::ptr_eq(&first.store, &second.store) {
                    m.charge(first.count().saturating_add(second.count()))?;
                    ensure!(!first.overlaps(second), "is given memrefs that overlap");
                }
            }
        }
        forward(m)
    })
}

fn metadata(d: &Decoder, op: Op) -> Run<Action> {
    let source = ops::ExtractStridedMetadata(op).source(d);
    d.define_all(op, move |m| {
        let view = m.view(source)?;
        let numbers = [&[view.offset], &view.sizes[..], &view.strides[..]].concat();
        let base = Content::from(view.with_layout(0, Shape::new(), Shape::new()));
        Ok(std::iter::once(base)
            .chain(numbers.into_iter().map(|number| Lane::index(number).into())))
    })
}

fn bytes_as_elements(d: &Decoder, op: Op) -> Run<Action> {
    let (shift, sizes) = (ops::View(op).byte_shift(d), d.result_sizes(op, &ops::View(op).sizes(d)));
    let element = Element::new(d.program.fixed(d.result_type(op).element()))?;
    define_view(d, op, ops::View(op).source(d), move |m, bytes| {
        let (shift, sizes) = (m.index(shift)?, m.indices(&sizes)?);
        ensure!(sizes.iter().all(|&size| size >= 0), "has a negative size in {sizes:?}");
        let (base, strides) =
            (bytes.byte(bytes.offset.wrapping_add(shift)), grid::row_major(&sizes));
        Ok(View { element, base, ..bytes.with_layout(0, sizes, strides) })
    })
}

/// `update` gets the old element, and gives the new one and the op's result.
fn atomically(
    d: &Decoder,
    op: Op,
    buffer: Value,
    indices: Values,
    update: impl Fn(&mut Machine, Content) -> Run<(Content, Content)> + 'static,
) -> Run<Action> {
    d.define(op, move |m| {
        let (view, loops) = (m.view(buffer)?.clone(), m.clock.suspend());
        let position = view.position(&m.indices(&indices)?)?;
        let (new, result) = update(m, m.load(&view, position)?)?;
        m.store(&view, position, new.lanes())?;
        m.clock.resume(loops);
        Ok(result)
    })
}

fn atomic_update(d: &Decoder, op: Op) -> Run<Action> {
    let (update, ty) = (AtomicRmw(op), Element::new(d.result_type(op))?.ty);
    let combine = update
        .kind(d)
        .combiner()
        .map(|kind| operation(kind.def(ty), Context::uniform(ty)).under(d.freedoms(op)));
    let value = update.value(d);
    atomically(d, op, update.memref(d), update.indices(d), move |m, old| {
        let operands = [old.lanes()[0], m.lane(value)];
        Ok((combine.map_or(Ok(operands[1]), |combine| combine.apply(operands, m))?.into(), old))
    })
}

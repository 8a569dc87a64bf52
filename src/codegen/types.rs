//! How MLIR's types become LLVM's, and how values lie in memory.

use super::llvm::{Lanes, Ty, Val, Vals};
use crate::diagnostic::Result;
use crate::ir::{FloatKind, Ir, Op, Type, TypeKind};
use crate::target::{Arch, MAX_VSCALE, Target};

/// LLVM takes minutes over longer vectors, and cannot count the lanes of some.
const MAX_LANES: i64 = 16384;

/// The LLVM type of a [supported](require_supported) scalar, vector or function. Vectors of any
/// rank are flat, and floats narrower than `f32` are their bit patterns.
pub fn of(ty: Type) -> Ty {
    let ty = ty.as_lanes();
    let element = match ty.element().bits() {
        Some(bits) if ty.element().is_float() && bits >= 32 => Ty::float(bits),
        Some(bits) => Ty::int(bits),
        None => Ty::POINTER,
    };
    let count = ty.element_count().unwrap_or(1) as u32;
    match (ty.is_vector(), ty.is_scalable()) {
        (false, _) => element,
        (true, false) => element.times(count),
        (true, true) => Ty { lanes: Lanes::Scalable(count), ..element },
    }
}

/// The fields of a value as C sees it: for a memref, those of MLIR's descriptor.
pub fn fields(ty: Type) -> Vec<Ty> {
    match ty.kind() {
        TypeKind::MemRef { shape, .. } => {
            [vec![Ty::POINTER; 2], vec![Ty::I64; 1 + 2 * shape.len()]].concat()
        }
        TypeKind::UnrankedMemRef { .. } => vec![Ty::I64, Ty::POINTER],
        _ => vec![of(ty)],
    }
}

/// The bytes that one element of a memref takes.
pub fn element_bytes(memref: Type) -> i64 {
    let element = of(memref.element());
    i64::from(element.lane_bytes() * element.count())
}

/// The stack that a value takes, but for a memref's descriptor. `ty` need not be supported.
pub fn spill_bytes(ty: Type) -> i64 {
    let ty = ty.as_lanes();
    let lanes = ty.element_count().filter(|_| ty.is_vector()).unwrap_or(1).min(MAX_LANES);
    (lanes * i64::from(ty.element().bits().unwrap_or(0).div_ceil(8))).max(8)
}

/// Refuses, at `op`, a type that native code cannot hold.
pub fn require_supported(ir: &Ir, op: Op, ty: Type, target: &Target) -> Result<()> {
    obstacle(ty, target).map_or(Ok(()), |reason| {
        Err(ir.error(op, format!("native code cannot hold a value of type {ty}: {reason}")))
    })
}

fn obstacle(ty: Type, target: &Target) -> Option<String> {
    let unless = |holds: bool, reason: &str| (!holds).then(|| reason.to_owned());
    match ty.kind() {
        TypeKind::Index => None,
        TypeKind::Complex(_) => obstacle(ty.as_lanes(), target),
        TypeKind::Integer(bits, _) => {
            unless((1..=128).contains(bits), "integers have 1 to 128 bits")
        }
        TypeKind::Float(kind) => {
            unless(*kind != FloatKind::F80 || target.arch == Arch::X86_64, "only x86 has f80")
        }
        TypeKind::Vector { element, .. } => obstacle(*element, target).or_else(|| {
            let Some(count @ 1..=MAX_LANES) = ty.element_count() else {
                return Some(format!("a vector has at most {MAX_LANES} lanes"));
            };
            let lane = of(*element);
            if !ty.is_scalable() {
                return unless(lane != Ty::float(80), "there are no vectors of f80");
            }
            let one_scalable_dim = ty.scalable_dims().iter().filter(|&&is| is).count() == 1;
            let has_register = [1, 8, 16, 32, 64].contains(&lane.bits());
            unless(target.is_scalable(), "the target has no scalable vectors")
                .or(unless(one_scalable_dim, "only one dim can be scalable"))
                .or(unless(count.count_ones() == 1, "a scalable size is a power of two"))
                .or(unless(has_register, "scalable lanes have 1, 8, 16, 32 or 64 bits"))
        }),
        TypeKind::MemRef { element, .. } | TypeKind::UnrankedMemRef { element, .. } => {
            let element = &element.as_lanes();
            let is_plain = element.is_scalar() || element.is_vector() && !element.is_scalable();
            unless(is_plain, "buffers hold numbers and fixed vectors")
                .or_else(|| obstacle(*element, target))
        }
        TypeKind::Function { inputs, results } => {
            inputs.iter().chain(results).find_map(|part| obstacle(*part, target))
        }
        _ if ty.is_tensor() => Some("it was not bufferized".into()),
        _ => Some("it is not a number, vector, memref or function".into()),
    }
}

/// Values in memory, laid out as C lays out a struct.
pub struct Record {
    fields: Vec<(u32, Ty)>,
    pub size: u32,
}

impl Record {
    /// Enough for any field but a long vector, whose accesses promise only a lane's alignment.
    pub const ALIGNMENT: u32 = 16;

    pub fn new(types: impl IntoIterator<Item = Ty>) -> Self {
        let mut size = 0u32;
        let place = |ty: Ty| {
            let scale = if ty.is_scalable() { MAX_VSCALE } else { 1 };
            let bytes = (ty.lane_bytes() * ty.count() * scale).next_power_of_two();
            let offset = size.next_multiple_of(bytes);
            size = offset + bytes;
            (offset, ty)
        };
        Self { fields: types.into_iter().map(place).collect(), size }
    }

    pub fn of(values: &[Val]) -> Self {
        Self::new(values.iter().map(|value| value.ty))
    }

    pub fn types(&self) -> impl Iterator<Item = Ty> {
        self.fields.iter().map(|field| field.1)
    }

    pub fn load<'l>(&self, address: Val<'l>) -> Vals<'l> {
        self.fields.iter().map(|&(offset, ty)| address.field(offset).load(ty)).collect()
    }

    pub fn store<'l>(&self, address: Val<'l>, values: &[Val<'l>]) {
        for (&(offset, _), &value) in self.fields.iter().zip(values) {
            address.field(offset).store(value);
        }
    }

    /// The address of a stack slot that holds `values`, of which there is at least one.
    pub fn spill<'l>(values: &[Val<'l>]) -> Val<'l> {
        let record = Self::of(values);
        let slot = values[0].ll.slot(record.size, Self::ALIGNMENT);
        record.store(slot, values);
        slot
    }
}

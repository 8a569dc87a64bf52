//! Index quantities that are either known now or computed by the program.

use smallvec::SmallVec;

use super::{Shape, Value, Values};

/// Stands for a size, offset or stride that is known only at run time.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mixed {
    Static(i64),
    Dynamic(Value),
}

pub type Mixeds = SmallVec<[Mixed; 4]>;

impl Mixed {
    pub fn as_static(self) -> Option<i64> {
        if let Self::Static(value) = self { Some(value) } else { None }
    }

    pub fn as_value(self) -> Option<Value> {
        if let Self::Dynamic(value) = self { Some(value) } else { None }
    }

    /// Reads MLIR's encoding of a list: each [`DYNAMIC`] in `statics` is the next of `values`.
    pub fn join(statics: &[i64], values: &[Value]) -> Mixeds {
        let (mut values, mut list) = (values.iter(), Mixeds::new());
        for &known in statics {
            let value = if known == DYNAMIC { values.next() } else { None };
            list.push(value.map_or(Self::Static(known), |&value| value.into()));
        }
        list
    }

    /// The inverse of [`join`](Self::join).
    pub fn split(list: &[Mixed]) -> (Shape, Values) {
        let (mut statics, mut values) = (Shape::new(), Values::new());
        for entry in list {
            statics.push(entry.as_static().unwrap_or(DYNAMIC));
            entry.as_value().inspect(|&value| values.push(value));
        }
        (statics, values)
    }
}

impl From<i64> for Mixed {
    fn from(value: i64) -> Self {
        Self::Static(value)
    }
}

impl From<Value> for Mixed {
    fn from(value: Value) -> Self {
        Self::Dynamic(value)
    }
}

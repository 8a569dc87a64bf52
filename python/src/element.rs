//! Element types, as MLIR, DLPack, NumPy and the buffer protocol name them.

use std::sync::LazyLock;

use lanecraft::{Error, Result, Type};

/// DLPack's `DLDataType`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DataType {
    pub code: u8,
    pub bits: u8,
    pub lanes: u16,
}

const INT: u8 = 0;
const UINT: u8 = 1;
const FLOAT: u8 = 2;
const COMPLEX: u8 = 5;
const BOOL: u8 = 6;

/// MLIR's name, NumPy's, and DLPack's code and width. The usual ones come first.
const NAMES: [(&str, &str, u8, u8); 23] = [
    ("f32", "float32", FLOAT, 32),
    ("f64", "float64", FLOAT, 64),
    ("i64", "int64", INT, 64),
    ("i32", "int32", INT, 32),
    ("bf16", "bfloat16", 4, 16),
    ("f16", "float16", FLOAT, 16),
    ("i8", "int8", INT, 8),
    ("i16", "int16", INT, 16),
    ("i1", "bool", BOOL, 8),
    ("ui8", "uint8", UINT, 8),
    ("ui16", "uint16", UINT, 16),
    ("ui32", "uint32", UINT, 32),
    ("ui64", "uint64", UINT, 64),
    ("complex<f32>", "complex64", COMPLEX, 64),
    ("complex<f64>", "complex128", COMPLEX, 128),
    ("f8E3M4", "float8_e3m4", 7, 8),
    ("f8E4M3", "float8_e4m3", 8, 8),
    ("f8E4M3B11FNUZ", "float8_e4m3b11fnuz", 9, 8),
    ("f8E4M3FN", "float8_e4m3fn", 10, 8),
    ("f8E4M3FNUZ", "float8_e4m3fnuz", 11, 8),
    ("f8E5M2", "float8_e5m2", 12, 8),
    ("f8E5M2FNUZ", "float8_e5m2fnuz", 13, 8),
    ("f8E8M0FNU", "float8_e8m0fnu", 14, 8),
];

pub struct Element {
    pub ty: Type,
    pub name: &'static str,
    pub data_type: DataType,
    pub dtype: pyo3::sync::PyOnceLock<pyo3::Py<pyo3::PyAny>>,
}

static ALL: LazyLock<[Element; NAMES.len()]> = LazyLock::new(|| {
    NAMES.map(|(ty, name, code, bits)| Element {
        ty: ty.parse().expect("the table has types"),
        name,
        data_type: DataType { code, bits, lanes: 1 },
        dtype: pyo3::sync::PyOnceLock::new(),
    })
});

impl Element {
    pub fn of_data_type(data_type: DataType) -> Option<&'static Self> {
        ALL.iter().find(|element| element.data_type == data_type)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|element| element.name == name)
    }

    /// From a format of the `struct` module, in this machine's byte order.
    pub fn of_format(format: &[u8], bytes: usize) -> Option<&'static Self> {
        let letters = if let [b'@' | b'=' | b'<', rest @ ..] = format { rest } else { format };
        let code = match letters {
            [b'e' | b'f' | b'd'] => FLOAT,
            [b'b' | b'h' | b'i' | b'l' | b'q' | b'n'] => INT,
            [b'B' | b'H' | b'I' | b'L' | b'Q' | b'N'] => UINT,
            [b'Z', b'f' | b'd'] | [b'F' | b'D'] => COMPLEX,
            [b'?'] => BOOL,
            _ => return None,
        };
        Self::of_data_type(DataType { code, bits: (8 * bytes).try_into().ok()?, lanes: 1 })
    }

    /// What holds a `ty`. Signless integers and `index` count as signed.
    pub fn holding(ty: Type) -> Result<&'static Self> {
        let found = ALL.iter().find(|element| element.type_for(ty) == ty);
        found.ok_or_else(|| Error::new(format!("no array in Python has elements of type {ty}")))
    }

    pub fn bytes(&self) -> i64 {
        i64::from(self.data_type.bits / 8)
    }

    pub fn is_complex(&self) -> bool {
        self.data_type.code == COMPLEX
    }

    /// Its type where a `wanted` is expected. Any integer passes for a signless one of its width.
    pub fn type_for(&self, wanted: Type) -> Type {
        let is_integer = wanted.is_integer() || wanted.is_index();
        let passes = match self.data_type.code {
            INT => is_integer && !wanted.is_unsigned(),
            UINT => wanted.is_signless() || wanted.is_index(),
            _ => false,
        };
        if passes && wanted.bits() == self.ty.bits() { wanted } else { self.ty }
    }
}

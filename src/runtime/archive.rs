//! Files of named arrays: NumPy's `.npz`, and `.safetensors`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use indexmap::IndexMap;
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use super::{Array, read_npy};
use crate::diagnostic::{Error, Result};
use crate::ir::{FloatKind, Shape, Type, TypeKind};

/// The arrays of a `.npz` or `.safetensors` file.
pub struct Archive {
    arrays: IndexMap<String, Array>,
    /// Whether their order is that in which they were saved. A safetensors file sorts them.
    is_ordered: bool,
}

impl Archive {
    /// Whether `path` has the ending of an archive.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        path.as_ref().extension().is_some_and(|ending| ending == "npz" || ending == "safetensors")
    }

    /// Reads a `.npz` file, or under any other name a safetensors file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let is_npz = path.extension().is_some_and(|ending| ending == "npz");
        let read = if is_npz { read_npz } else { read_safetensors };
        let arrays = File::open(path).map_err(failure).and_then(read);
        let arrays =
            arrays.map_err(|error| error.context(format!("cannot read `{}`", path.display())));
        Ok(Self { arrays: arrays?, is_ordered: is_npz })
    }

    /// The names of the arrays that it still holds.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.arrays.keys().map(String::as_str)
    }

    /// Takes out the array called `name`.
    pub fn take(&mut self, name: &str) -> Option<Array> {
        self.arrays.swap_remove(name)
    }

    /// Takes out an array for each parameter that has one, by the parameter's name or as `arr_0`,
    /// `arr_1` and so on, which is how `numpy.savez` names them. If no name fits, and there are just
    /// as many arrays in a known order, they go by that.
    pub fn take_parameters(&mut self, names: &[impl AsRef<str>]) -> Vec<Option<Array>> {
        let take = |(position, name): (usize, &_)| {
            self.take(AsRef::as_ref(name)).or_else(|| self.take(&format!("arr_{position}")))
        };
        let found: Vec<_> = names.iter().enumerate().map(take).collect();
        let goes_by_order = found.iter().all(Option::is_none)
            && self.arrays.len() == names.len()
            && (self.is_ordered || names.len() == 1);
        if goes_by_order {
            self.arrays.drain(..).map(|(_, array)| Some(array)).collect()
        } else {
            found
        }
    }
}

fn failure(error: impl ToString) -> Error {
    Error::new(error.to_string())
}

fn read_npz(file: File) -> Result<IndexMap<String, Array>> {
    let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(failure)?;
    let entries = 0..zip.len();
    let read = |position| {
        let (mut entry, mut bytes) = (zip.by_index(position).map_err(failure)?, vec![]);
        let name = String::from_utf8_lossy(entry.name_raw()).trim_end_matches(".npy").to_owned();
        let array = entry.read_to_end(&mut bytes).map_err(failure).and_then(|_| read_npy(&bytes));
        array.map_err(|error| error.context(format!("`{name}`"))).map(|array| (name, array))
    };
    entries.map(read).collect()
}

/// Each array is read straight into its own storage, so the file is never in memory twice.
fn read_safetensors(file: File) -> Result<IndexMap<String, Array>> {
    let (size, mut file, mut length) =
        (file.metadata().map_err(failure)?.len(), BufReader::new(file), [0; 8]);
    let malformed = |error| failure(error).context("this is not a safetensors file");
    file.read_exact(&mut length).map_err(|error| malformed(error.to_string()))?;
    let length = u64::from_le_bytes(length);
    let header: Metadata = serde_json::from_reader(file.by_ref().take(length))
        .map_err(|error| malformed(error.to_string()))?;
    if size.checked_sub(length).and_then(|rest| rest.checked_sub(8))
        != Some(header.data_len() as u64)
    {
        return Err(malformed("its size is not what its header says".into()));
    }
    let read = |name: String| {
        let info = header.info(&name).expect("the name is the header's own");
        let element = element_type(info.dtype).ok_or_else(|| {
            Error::new(format!(
                "`{name}` has elements of type {}, which cannot be read",
                info.dtype
            ))
        })?;
        let shape: Shape = info.shape.iter().map(|&size| size as i64).collect();
        let mut array = Array::zeroed(&shape, element)?;
        file.read_exact(array.bytes_mut()).map_err(failure)?;
        if element == Type::I1 {
            array.bytes_mut().iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
        }
        Ok((name, array))
    };
    header.offset_keys().into_iter().map(read).collect()
}

fn element_type(dtype: Dtype) -> Option<Type> {
    use Dtype::*;
    Some(match dtype {
        BOOL => Type::I1,
        U8 | I8 | U16 | I16 | U32 | I32 | U64 | I64 => Type::integer(dtype.bitsize() as u32),
        F8_E5M2 => Type::new(TypeKind::Float(FloatKind::F8E5M2)),
        F8_E4M3 => Type::new(TypeKind::Float(FloatKind::F8E4M3FN)),
        F16 => Type::F16,
        BF16 => Type::BF16,
        F32 => Type::F32,
        F64 => Type::F64,
        _ => return None,
    })
}

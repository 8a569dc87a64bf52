//! Walking elements that lie at any strides, in row-major order.

use crate::ir::Strided;

/// Calls `visit` with the offset in `layout`, the row-major position and the length of each run of
/// consecutive elements.
pub fn for_runs(shape: &[i64], layout: &Strided, mut visit: impl FnMut(isize, usize, usize)) {
    if shape.contains(&0) {
        return;
    }
    let (mut outer, mut length) = (shape.len(), 1);
    while outer > 0 && (layout.strides[outer - 1] == length || shape[outer - 1] == 1) {
        outer -= 1;
        length *= shape[outer];
    }
    let Some(last) = outer.checked_sub(1) else {
        return visit(layout.offset as isize, 0, length as usize);
    };
    for row in 0..shape[..last].iter().product() {
        let step = |(offset, rest): (i64, i64), dim: usize| {
            (offset + rest % shape[dim] * layout.strides[dim], rest / shape[dim])
        };
        let (start, _) = (0..last).rev().fold((layout.offset, row), step);
        for run in 0..shape[last] {
            let (offset, position) = (start + run * layout.strides[last], row * shape[last] + run);
            visit(offset as isize, (position * length) as usize, length as usize);
        }
    }
}

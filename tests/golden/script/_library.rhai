fn by_rows(rows) { payload.match_op("linalg.generic").tile([rows, 0]) }
fn each(handle, action) { for op in handle { action.call(op); } }

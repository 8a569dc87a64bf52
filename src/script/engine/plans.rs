//! What a script wants for single ops, kept for a schedule that runs later, such as `auto`.

use rhai::Map;

use crate::script::Handle;

/// The fields given to each handle, oldest first.
#[derive(Default)]
pub struct Plans(Vec<(Handle, Map)>);

impl Plans {
    pub fn add(&mut self, ops: Handle, fields: Map) {
        self.0.push((ops, fields));
    }

    /// All fields given to the ops that `op` now stands for. A later one wins.
    pub fn of(&self, op: &Handle) -> Map {
        let applies = |ops: &Handle| ops.live().iter().any(|planned| planned == *op);
        let given = self.0.iter().filter(|(ops, _)| applies(ops));
        given.flat_map(|(_, fields)| fields.clone()).collect()
    }
}

//! Ops without control flow.

use super::*;

impl Generator {
    pub(super) fn step(&mut self) {
        let (some, dest) = (self.any(), self.any_writable());
        let (shape, ty) = (some.shape, self.ty(some.shape));
        match self.rng.u8(..12) {
            0 | 1 => self.print(&some),
            2 => {
                let part = self.part_of(shape);
                let slice = self.slice(shape, part);
                self.extract(&some, &slice, part);
            }
            3 => {
                let other = self.readable(shape);
                let name = value!(self, "arith.subi {}, {} : {ty}", some.name, other.name);
                self.add(name, shape);
            }
            4 => {
                let blank = self.empty(shape);
                self.overwrite(&blank);
            }
            5 => self.rearrange(),
            6 | 7 if self.depth < DEEPEST => {
                let others = [self.any_writable(), self.any()];
                let count = self.rng.usize(1..=2);
                self.repeat(&[&[dest], &others[..count]].concat());
            }
            _ => _ = self.update(&dest),
        }
    }

    /// Pads or concatenates, or chooses between two tensors.
    fn rearrange(&mut self) {
        let (half, full) = (self.ty([2, 4]), self.ty(FULL));
        let name = if self.rng.bool() {
            let ([top, bottom], fill) =
                ([self.readable([2, 4]), self.readable([2, 4])], self.element());
            match self.rng.bool() {
                true => value!(
                    self,
                    "tensor.concat dim(0) {}, {} : ({half}, {half}) -> {full}",
                    top.name,
                    bottom.name
                ),
                false => value!(
                    self,
                    "tensor.pad {} low[1, 0] high[1, 0] {{\n^bb0(%i: index, %j: index):\ntensor.yield {fill} : i32\n}} : {half} to {full}",
                    top.name
                ),
            }
        } else {
            let (condition, choices) =
                (self.condition(), [self.writable(FULL), self.writable(FULL)]);
            value!(self, "arith.select {condition}, {} : {full}", names(&choices))
        };
        self.add(name, FULL);
    }

    /// A new version of `dest` that does not depend on its contents.
    fn overwrite(&mut self, dest: &Tensor) -> Tensor {
        if self.rng.bool() {
            return self.generic(dest, false);
        }
        let (fill, ty) = (self.element(), self.ty(dest.shape));
        let name = value!(self, "linalg.fill ins({fill} : i32) outs({} : {ty}) -> {ty}", dest.name);
        self.add(name, dest.shape)
    }

    pub(super) fn generic(&mut self, dest: &Tensor, accumulates: bool) -> Tensor {
        let ([rows, columns], ty) = (dest.shape, self.ty(dest.shape));
        let (map, shape) = if self.rng.u8(..3) == 0 {
            ("(j, i)", [columns, rows])
        } else {
            ("(i, j)", dest.shape)
        };
        let (input, table) = (self.readable(shape), self.any());
        let maps = list(&[map, "(i, j)"], |map| format!("affine_map<(i, j) -> {map}>"));
        let other = match self.rng.u8(..4) {
            0 => format!("tensor.extract {}[%c0, %c0] : {}", table.name, self.ty(table.shape)),
            _ if accumulates => "arith.muli %old, %pad : i32".into(),
            _ => "arith.muli %x, %pad : i32".into(),
        };
        let name = value!(
            self,
            "linalg.generic {{indexing_maps = [{maps}], iterator_types = [\"parallel\", \"parallel\"]}} \
             ins({} : {}) outs({} : {ty}) {{\n^bb0(%x: i32, %old: i32):\n%y = {other}\n\
             %sum = arith.addi %x, %y : i32\nlinalg.yield %sum : i32\n}} -> {ty}",
            input.name,
            self.ty(shape),
            dest.name
        );
        self.add(name, dest.shape)
    }

    /// A new version of `dest`.
    pub(super) fn update(&mut self, dest: &Tensor) -> Tensor {
        let (shape, ty, part) = (dest.shape, self.ty(dest.shape), self.part_of(dest.shape));
        let name = match self.rng.u8(..if self.depth < DEEPEST { 19 } else { 9 }) {
            0 => return self.overwrite(dest),
            1 | 2 => return self.generic(dest, true),
            3 => {
                let (element, [row, column]) =
                    (self.element(), shape.map(|size| self.index(size - 1)));
                value!(self, "tensor.insert {element} into {}[{row}, {column}] : {ty}", dest.name)
            }
            4 | 5 => {
                let (source, slice) = (self.readable(part), self.slice(shape, part));
                return self.insert(&source, dest, &slice);
            }
            6 => self.transfer(dest, part),
            7 if shape == FULL && self.callable > 0 => {
                let (input, callee, name) =
                    (self.readable(FULL), self.rng.usize(..self.callable), self.code.name());
                line!(
                    self,
                    "{name}:2 = func.call @helper{callee}({}, {}, %zero) : {}",
                    input.name,
                    dest.name,
                    self.signature()
                );
                self.add(format!("{name}#1"), FULL);
                format!("{name}#0")
            }
            7 | 8 => {
                let [left, right] = [self.readable([shape[0], 2]), self.readable([2, shape[1]])];
                let types = self.types(&[left.clone(), right.clone()]);
                value!(
                    self,
                    "linalg.matmul ins({}, {} : {types}) outs({} : {ty}) -> {ty}",
                    left.name,
                    right.name,
                    dest.name
                )
            }
            9 | 10 => return self.update_tiles(dest, part),
            11 => return self.repeat(std::slice::from_ref(dest)),
            12 | 13 => self.branch(dest),
            14 | 18 => self.in_parallel(dest),
            15 => self.flattened(dest),
            16 => self.update_row(dest),
            _ => self.through_buffer(dest),
        };
        self.add(name, shape)
    }

    fn transfer(&mut self, dest: &Tensor, part: Shape) -> String {
        let (source, ty) = (self.readable(part), self.ty(dest.shape));
        let lanes = format!("{}x{}", part[0], part[1]);
        let data = value!(
            self,
            "vector.transfer_read {}[%c0, %c0], %pad : {}, vector<{lanes}xi32>",
            source.name,
            self.ty(part)
        );
        let [row, column] = [0, 1].map(|dim| self.index(dest.shape[dim] - part[dim]));
        let write = format!(
            "vector.transfer_write {data}, {}[{row}, {column}] : vector<{lanes}xi32>, {ty}",
            dest.name
        );
        if self.rng.bool() {
            return value!(self, "{write}");
        }
        let [rows, columns] = part.map(|size| self.index(size));
        let mask = value!(self, "vector.create_mask {rows}, {columns} : vector<{lanes}xi1>");
        value!(self, "vector.mask {mask} {{ {write} }} : vector<{lanes}xi1> -> {ty}")
    }

    /// Takes out one or two tiles, which may overlap, updates them and puts them back.
    fn update_tiles(&mut self, dest: &Tensor, part: Shape) -> Tensor {
        let slices: Vec<String> =
            (0..self.rng.usize(1..=2)).map(|_| self.slice(dest.shape, part)).collect();
        self.depth += 1;
        let tiles: Vec<Tensor> =
            slices.iter().map(|slice| self.new_tile(dest, slice, part)).collect();
        self.depth -= 1;
        tiles
            .iter()
            .zip(&slices)
            .fold(dest.clone(), |whole, (tile, slice)| self.insert(tile, &whole, slice))
    }

    fn new_tile(&mut self, whole: &Tensor, slice: &str, part: Shape) -> Tensor {
        let tile = if self.rng.u8(..3) == 0 {
            let blank = self.empty(part);
            self.overwrite(&blank)
        } else {
            self.extract(whole, slice, part)
        };
        self.update(&tile)
    }

    /// Updates one element through a slice of lower rank.
    fn update_row(&mut self, dest: &Tensor) -> String {
        let ([rows, columns], ty) = (dest.shape, self.ty(dest.shape));
        let flat =
            if self.is_dynamic { "tensor<?xi32>".into() } else { format!("tensor<{columns}xi32>") };
        let slice = format!("[{}, 0] [1, {}] [1, 1]", self.index(rows - 1), self.size(columns));
        let row = value!(self, "tensor.extract_slice {}{slice} : {ty} to {flat}", dest.name);
        let (element, index) = (self.element(), self.index(columns - 1));
        let updated = value!(self, "tensor.insert {element} into {row}[{index}] : {flat}");
        value!(self, "tensor.insert_slice {updated} into {}{slice} : {flat} into {ty}", dest.name)
    }

    /// Takes the contents of another tensor, by way of a memref that then changes.
    fn through_buffer(&mut self, dest: &Tensor) -> String {
        let (source, element, ty) =
            (self.readable(dest.shape), self.element(), self.ty(dest.shape));
        let buffer = ty.replace("tensor", "memref");
        let memref = value!(self, "bufferization.to_buffer {} : {ty} to {buffer}", source.name);
        let before = value!(self, "bufferization.to_tensor {memref} : {buffer} to {ty}");
        if self.rng.bool() {
            line!(self, "memref.store {element}, {memref}[%c0, %c0] : {buffer}");
        }
        self.add(before.clone(), dest.shape);
        value!(
            self,
            "bufferization.materialize_in_destination {before} in {} : ({ty}, {ty}) -> {ty}",
            dest.name
        )
    }

    /// Updates one element through a reshape.
    fn flattened(&mut self, dest: &Tensor) -> String {
        let ([rows, columns], ty) = (dest.shape, self.ty(dest.shape));
        let flat = if self.is_dynamic {
            "tensor<?xi32>".into()
        } else {
            format!("tensor<{}xi32>", rows * columns)
        };
        let row = value!(self, "tensor.collapse_shape {} [[0, 1]] : {ty} into {flat}", dest.name);
        let (element, index) = (self.element(), self.index((rows * columns - 1).min(7)));
        let updated = value!(self, "tensor.insert {element} into {row}[{index}] : {flat}");
        let sizes = list(&dest.shape, |&size| self.size(size));
        value!(
            self,
            "tensor.expand_shape {updated} [[0, 1]] output_shape [{sizes}] : {flat} into {ty}"
        )
    }
}

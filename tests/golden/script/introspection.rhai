// payload: conv.mlir
let op = payload.match_op(|op| op.is_structured && !op.is_parallel);
print(`${op.name} in @${op.function.symbol}: ${op.iterators} ${op.extents} ${op.may_reorder}`);
for map in op.indexing_maps { print(`${map}: dims ${map.dims}, loops ${map.loops}`); }
print(op.indexing_maps[0].coefficient(1, 1));
print(op.inputs.map(|value| [value.type.shape, value.type.element, value.type.bits]));
print([op.body, op.producers, op.consumers, op.inits[0].definition.operands[0].constant]);
print([op.inputs[0].definition == (), op.inputs[0].users == op, op.parent.parent == payload]);
let both = op.producers + op + op;
print([both.len(), both[-1] == op, op in both, (both - op).name, both.reversed, payload.encloses(both)]);
let tiled = op.tile([0, 4, 3]);
print([op == tiled.op, op.max_extents, op.enclosing_loops.len, tiled.loops[1].extents]);
print([target.vector_bits, target.registers, target.has("avx512f"), target.l2]);
print(payload.loop_nest());

let function = payload.match_function("scale");
print(function.match_op("linalg.*", |op| op.parent == function).name);
let all = function.match_op("arith.*");
print(all.filter(|op| op.producers in all).len());
print(function.rewrite("arith.mulf", |op, b| { print(function.symbol); }));
let parts = #{ all: all };
parts.all.filter(|op| op in parts.all);

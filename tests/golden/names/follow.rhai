fn show(pattern) {
    print(`${pattern}: ${payload.find_named(pattern).to_array().map(|op| `${op.name} ${op.label}`)}`);
}

for pattern in ["blur_x", "%0", "blur_*", "clear*", "column", "meta"] { show(pattern); }
print(payload.named("blur_y").location);
payload.named("blur_y").plan(#{rows: 2, lanes: 4}).plan(#{rows: 3});

payload.named("blur_y").tile([4, 0], #{fuse: true});
show("blur_*");
print(payload.named("blur_y").planned);
print(payload.named("blur_x").planned);
print(payload.loop_nest());
payload.named("blur_x").masked_vectorize([4, 8]);
payload.named("blur_y").to_loops();
payload.named("row").unroll(2);
show("blur_*");
show("column");
payload.named("blur_z");

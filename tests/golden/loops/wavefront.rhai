// The neighbours of the store share its transposed buffer, whose halo is filled first.
let rows = payload.named("i");
let steps = payload.named("j").skew(rows, 2);
rows.split_inner();
rows.fission(steps);
let copies = payload.named("update").filter(|store| steps.encloses(store)).promote(#{above: rows, order: [1, 0]}).copies;
rows.super_vectorize([4]);
copies[1].super_vectorize([4, 4]);

fn sizes() { #{rows: 4} }
let sizes = sizes();
[1].map(|count| count * sizes.rows);

// define: rows=many
knob("rows", [8, 4]);

// define: row=3
knob("rows", [8, 4]);

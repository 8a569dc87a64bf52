// define: rows=3 shape=[2,2] mode=fast
print([knob("rows", [8, 4]), knob("shape", [[1, 1], [4, 4]]), knob("mode", ["safe", "fast"]), knob("on", true)]);

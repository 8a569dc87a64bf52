"""Schedules a matmul from Python, and calls it on NumPy arrays. From the project's root:

pip install .
python examples/numpy_host.py
"""

import numpy as np

import lanecraft

module = lanecraft.Module.load("examples/payloads/matmul.mlir")
tiled = module.root().match_op("linalg.matmul").tile([6, 32, 1])
tiled.op.masked_vectorize([6, 32, 1])
module.root().hoist()
print(module.emit("nest"))
matmul = module.compile()

random = np.random.default_rng(0)
a, b = random.random((37, 53), np.float32), random.random((53, 71), np.float32)
c = matmul(a, b, np.zeros((37, 71), np.float32))
np.testing.assert_allclose(c, a @ b, rtol=1e-5)
print("agrees with numpy")

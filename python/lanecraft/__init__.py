"""Short scripts that turn MLIR into fast vector code, called on NumPy arrays or PyTorch tensors.

`compile` goes from MLIR to a `Kernel` in one step, and `Module` and `Script` do so piece by piece.
`from_onnx` and `torch.compile(model, backend="lanecraft")` take whole models.
"""

from ._error import Error
from ._handles import Fields, Handle, Type, Value
from ._module import Module, compile
from ._native import Kernel, __version__
from ._onnx import OnnxModel, from_onnx
from ._profile import Profile
from ._script import Knob, Script

__all__ = [
    "Error",
    "Fields",
    "Handle",
    "Kernel",
    "Knob",
    "Module",
    "OnnxModel",
    "Profile",
    "Script",
    "Type",
    "Value",
    "__version__",
    "compile",
    "from_onnx",
]

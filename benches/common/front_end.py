"""From PyTorch and ONNX to linalg, by the torch-mlir that comes with IREE's compiler."""

import subprocess
import sys
from pathlib import Path

import torch
from iree.compiler.extras.fx_importer import FxImporter
from iree.compiler.tools.binaries import find_tool
from iree.turbine.aot import current_aot_decompositions

FROM_TORCH = "--torchdynamo-export-to-torch-backend-pipeline"
FROM_ONNX = "--torch-onnx-to-torch-backend-pipeline"
TO_LINALG = "--torch-backend-to-linalg-on-tensors-backend-pipeline"


def import_torch(module: torch.nn.Module, inputs: tuple[torch.Tensor, ...], to: Path) -> None:
    """Writes `module` in the torch dialect, as `@main` with the weights inside."""
    program, importer = torch.export.export(module, inputs), FxImporter()
    importer.import_frozen_program(program.run_decompositions(current_aot_decompositions()))
    with to.open("wb") as file:
        importer.module.operation.print(file=file, binary=True)


def import_onnx(model: Path, to: Path) -> None:
    """Writes it in the torch dialect, as a function with the name of its graph."""
    subprocess.run(
        [Path(sys.executable).with_name("iree-import-onnx"), model, "-o", to], check=True
    )


def lower(front: Path, pipeline: str, to: Path) -> None:
    """In a process of its own, as the front end aborts on some operators."""
    command = [find_tool("iree-opt"), front, pipeline, TO_LINALG, "-o", to]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"iree-opt: {done.stderr}")

"""What the tests share: small payloads, and the manual's examples."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
MATMUL = (ROOT / "examples/payloads/matmul.mlir").read_text()


def run_examples(markdown: str) -> None:
    """Runs its blocks of Python as one program."""
    blocks = re.findall(r"```python\n(.*?)```", markdown, re.DOTALL)
    assert blocks
    exec("".join(blocks), {})  # noqa: S102


def doubling(element: str = "f32") -> str:
    """A new matrix with each element added to itself."""
    ty = f"tensor<?x?x{element}>"
    return f"""func.func @double(%x: {ty}) -> {ty} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %rows = tensor.dim %x, %c0 : {ty}
      %columns = tensor.dim %x, %c1 : {ty}
      %empty = tensor.empty(%rows, %columns) : {ty}
      %twice = linalg.add ins(%x, %x : {ty}, {ty}) outs(%empty : {ty}) -> {ty}
      return %twice : {ty}
    }}"""


COPY = """func.func @copy(%from: memref<?x?xf32>, %to: memref<?x?xf32>) {
  linalg.copy ins(%from : memref<?x?xf32>) outs(%to : memref<?x?xf32>)
  return
}"""

LOOKUP = """func.func @lookup(%table: tensor<?xf32>, %at: index) -> f32 {
  %found = tensor.extract %table[%at] : tensor<?xf32>
  return %found : f32
}"""

"""Harder forms of a case: less is known about it, or less is allowed."""

import re
from dataclasses import replace

from .cases import Case

#: Smaller numbers are taken to be part of the algorithm.
SMALLEST_SIZE = 20


def ordered(case: Case) -> Case:
    """Neither side may reorder a sum."""
    mlir = case.mlir.replace("reassoc,nsz,", "")
    return replace(case, mlir=mlir, c=case.c.replace("-fassociative-math -fno-signed-zeros", ""))


def overlapping(case: Case) -> Case:
    """Lanecraft is not told that the arrays are disjoint. The C compilers still are."""
    return replace(case, mlir=case.mlir.replace(" {llvm.noalias}", ""))


def dynamic(case: Case) -> Case:
    """Lanecraft learns the sizes of affine nests at run time. The C compilers still know them."""
    head, brace, body = case.mlir.partition(") {\n")
    sizes: dict[int, str] = {}
    for name, dims in re.findall(r"(%\w+): memref<((?:\d+x)+)", head):
        ty = re.findall(rf"{name}: (memref<\w+>)", head)[0]
        for dim, size in enumerate(map(int, dims.split("x")[:-1])):
            if size >= SMALLEST_SIZE:
                sizes.setdefault(size, f"memref.dim {name}, %dim{dim} : {ty}")

    def substitute(text: str, symbol: str) -> tuple[str, list[int]]:
        """Writes each number that is near a size as that size and an offset."""
        used: list[int] = []

        def one(match: re.Match[str]) -> str:
            size = min(sizes, key=lambda size: abs(size - int(match[0])))
            if abs(size - int(match[0])) > 2:
                return match[0]
            used.extend({size} - set(used))
            return f"({symbol.format(size)} + {int(match[0]) - size})"

        return re.sub(r"(?<![\w%])\d+\b", one, text), used

    def in_map(match: re.Match[str]) -> str:
        results, used = substitute(match[3], "s{}")
        symbols, values = (", ".join(f"{it}{size}" for size in used) for it in ("s", "%size"))
        return f"{match[1]}[{symbols}]{match[2]}{results}>{match[4]}[{values}]"

    body = re.sub(r"( = | to )(\d+)\b", r"\1affine_map<() -> (\2)>()", body)
    body = re.sub(r"(affine_\w+<\([^)]*\))( -> | : )(.*?)>(\([^)]*\))", in_map, body)
    body = re.sub(r"\[.*\] :", lambda it: substitute(it[0], "symbol(%size{})")[0], body)
    lines = [f"%dim{dim} = arith.constant {dim} : index\n" for dim in range(5)]
    lines += [f"%size{size} = {op}\n" for size, op in sizes.items()]
    text = head + brace + "".join(lines) + body
    hide = r"(?<=[<x])\d+(?=x)"
    mlir = re.sub(hide, lambda it: "?" if int(it[0]) in sizes else it[0], text)
    return replace(case, mlir=mlir, static=case.mlir)


def plain(case: Case) -> Case:
    """As Polygeist writes C that says nothing: no fast-math flag, and no `restrict`."""
    mlir = re.sub(r" fastmath<[^>]*>", "", overlapping(case).mlir)
    c = re.sub(r"// flags:.*", "// flags: -ffp-contract=off", case.c)
    return replace(case, mlir=mlir, c=c.replace("restrict ", ""))


VARIANTS = {"ordered": ordered, "overlapping": overlapping, "dynamic": dynamic, "plain": plain}

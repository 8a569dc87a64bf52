"""Translates nests in a small subset of Python to MLIR and to C, as a C front end would write them.

A nest is a function whose arguments have types such as `f32[100, 200]`. It holds `for` loops over
`range` or `reversed(range)`, `if`s and assignments. Any other name that is assigned is a variable,
of the type of its first value. A number takes the type of what it meets, or else of the first
argument's elements. Bounds, conditions and subscripts that are affine in the counters stay so.
"""

import ast
import re
from dataclasses import dataclass, field
from typing import NamedTuple

C_TYPES = {"f32": "float", "f64": "double", "i32": "int"}
#: The sign in C, and the ops for floats and for integers.
OPERATORS: dict[type[ast.AST], tuple[str, str, str]] = {
    ast.Add: ("+", "addf", "addi"),
    ast.Sub: ("-", "subf", "subi"),
    ast.Mult: ("*", "mulf", "muli"),
    ast.Div: ("/", "divf", "divsi"),
    ast.Mod: ("%", "", "remsi"),
    ast.BitAnd: ("&", "", "andi"),
    ast.BitXor: ("^", "", "xori"),
    ast.RShift: (">>", "", "shrsi"),
    ast.Lt: ("<", "cmpf olt,", "cmpi slt,"),
    ast.Gt: (">", "cmpf ogt,", "cmpi sgt,"),
    ast.GtE: (">=", "cmpf oge,", "cmpi sge,"),
    ast.Eq: ("==", "cmpf oeq,", "cmpi eq,"),
}
FLAGS = "fastmath<reassoc,nsz,contract>"
C_HEAD = """// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <tgmath.h>
#define max(a, b) ({ __auto_type x_ = (a); __auto_type y_ = (b); x_ > y_ ? x_ : y_; })
#define min(a, b) ({ __auto_type x_ = (a); __auto_type y_ = (b); x_ < y_ ? x_ : y_; })
#define abs(a) _Generic(a, int: __builtin_abs, float: fabsf, double: fabs)(a)
"""


class Value(NamedTuple):
    ty: str
    mlir: str
    c: str


def parts(node: ast.expr) -> list[ast.expr]:
    return list(node.elts) if isinstance(node, ast.Tuple) else [node]


def is_number(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


@dataclass
class Nest:
    element: str = ""
    #: The memref type of each array and variable.
    types: dict[str, str] = field(default_factory=dict)
    #: Each counter in scope. An affine one is an expression in the variable of its loop.
    counters: dict[str, str | None] = field(default_factory=dict)
    mlir: list[str] = field(default_factory=list)
    c: list[str] = field(default_factory=list)

    def emit(self, op: str) -> str:
        name = f"%{len(self.mlir)}"
        self.mlir.append(f"{name} = {op}")
        return name

    def is_affine(self, node: ast.AST) -> bool:
        match node:
            case ast.Name(name):
                return self.counters.get(name) is not None
            case ast.BinOp(left, ast.Add() | ast.Sub(), right):
                return self.is_affine(left) and self.is_affine(right)
            case ast.BinOp(left, ast.Mult(), right):
                return any(map(is_number, [left, right])) and all(
                    map(self.is_affine, [left, right])
                )
        return isinstance(node, ast.Constant) and isinstance(node.value, int)

    def spelt(self, node: ast.expr) -> str:
        return re.sub(r"[a-z]\w*", lambda it: self.counters[it[0]] or "", ast.unparse(node))

    def applied(self, kind: str, node: ast.expr, tail: str = "") -> str:
        """An affine map or set over the counters in `node`, with its operands."""
        text, arrow = self.spelt(node), "->" if kind == "map" else ":"
        operands = ", ".join(sorted(set(re.findall(r"%\w+", text))))
        body = f"({operands}) {arrow} ({text}{tail})".replace("%", "")
        return f"affine_{kind}<{body}>({operands})"

    def index(self, node: ast.expr) -> tuple[str, str]:
        """The name of the MLIR value, and the C expression."""
        if self.is_affine(node):
            return self.emit(f"affine.apply {self.applied('map', node)}"), ast.unparse(node)
        if isinstance(node, ast.Name) and node.id in self.counters:
            return f"%{node.id}", node.id
        _, mlir, c = self.value(node, "i32")
        return self.emit(f"arith.index_cast {mlir} : i32 to index"), c

    def place(self, node: ast.expr) -> tuple[str, Value]:
        """The dialect of its loads and stores, and the element."""
        array = node.value if isinstance(node, ast.Subscript) else node
        subscripts = parts(node.slice) if isinstance(node, ast.Subscript) else []
        name, is_affine = ast.unparse(array), all(map(self.is_affine, subscripts))
        both = [
            (self.spelt(it), ast.unparse(it)) if is_affine else self.index(it) for it in subscripts
        ]
        indices, c = ", ".join(it[0] for it in both), name + "".join(f"[{it[1]}]" for it in both)
        ty = self.types[name]
        element = Value(ty[-4:-1], f"%{name}[{indices}] : {ty}", c)
        return "affine" if is_affine else "memref", element

    def converted(self, value: Value, ty: str) -> Value:
        if value.ty == ty:
            return value
        op = {"if": "sitofp", "fi": "fptosi"}[value.ty[0] + ty[0]]
        result = self.emit(f"arith.{op} {value.mlir} : {value.ty} to {ty}")
        return Value(ty, result, f"(({C_TYPES[ty]}){value.c})")

    def pair(self, left: ast.expr, right: ast.expr, ty: str) -> list[Value]:
        """Both in one type, which is that of a float if either is one."""
        known = {node: self.value(node, ty) for node in (left, right) if not is_number(node)}
        types = [value.ty for value in known.values()]
        types += [self.element for it in (left, right) if is_number(it) and "." in ast.unparse(it)]
        ty = min(types, default=ty)
        return [self.converted(known.get(it) or self.value(it, ty), ty) for it in (left, right)]

    def binary(self, operator: type[ast.AST], x: Value, y: Value) -> Value:
        sign, for_floats, for_integers = OPERATORS[operator]
        op, flags = (for_floats, FLAGS) if x.ty[0] == "f" else (for_integers, "")
        if op in ("addi", "subi", "muli"):
            flags = "overflow<nsw>"
        result = self.emit(f"arith.{op} {x.mlir}, {y.mlir} {flags} : {x.ty}")
        return Value(x.ty, result, f"({x.c} {sign} {y.c})")

    def value(self, node: ast.expr, ty: str) -> Value:
        """`ty` is the type for numbers."""
        match node:
            case _ if is_number(node):
                number = ast.literal_eval(node)
                text = f"{number:.9e}" if ty[0] == "f" else str(number)
                constant = self.emit(f"arith.constant {text} : {ty}")
                return Value(ty, constant, f"(({C_TYPES[ty]}){text})")
            case ast.Name(name) if name in self.counters:
                cast = self.emit(f"arith.index_cast {self.index(node)[0]} : index to i32")
                return Value("i32", cast, name)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self.binary(type(op), *self.pair(left, right, ty))
            case ast.Call(ast.Name("int"), [operand]):
                return self.converted(self.value(operand, "i32"), "i32")
            case ast.Call(ast.Name("min" | "max" as name), [left, right]):
                x, y = self.pair(left, right, ty)
                pick = f"{name}si"
                if x.ty[0] == "f":
                    pick = f"select {self.binary(ast.Lt if name == 'min' else ast.Gt, x, y).mlir},"
                result = self.emit(f"arith.{pick} {x.mlir}, {y.mlir} : {x.ty}")
                return Value(x.ty, result, f"{name}({x.c}, {y.c})")
            case ast.Call(ast.Name(name), [operand]):
                x = self.value(operand, ty)
                suffix = x.ty[0] if name == "abs" else ""
                result = self.emit(f"math.{name}{suffix} {x.mlir} : {x.ty}")
                return Value(x.ty, result, f"{name}({x.c})")
            case ast.IfExp(condition, then, otherwise):
                test, (x, y) = self.value(condition, ty), self.pair(then, otherwise, ty)
                result = self.emit(f"arith.select {test.mlir}, {x.mlir}, {y.mlir} : {x.ty}")
                return Value(x.ty, result, f"({test.c} ? {x.c} : {y.c})")
        dialect, element = self.place(node)
        return element._replace(mlir=self.emit(f"{dialect}.load {element.mlir}"))

    def block(self, mlir: str, c: str, body: list[ast.stmt]) -> None:
        self.mlir.append(mlir + " {")
        self.c.append(c + " {")
        for statement in body:
            self.statement(statement)
        self.mlir.append("}")
        self.c.append("}")

    def loop(self, name: str, bounds: list[ast.expr], body: list[ast.stmt], down: bool) -> None:
        start, end, *rest = bounds if len(bounds) > 1 else [ast.Constant(0), *bounds]
        first, last, step = map(ast.unparse, [start, end, *(rest or [ast.Constant(1)])])
        c = f"for (int {name} = {first}; {name} < {last}; {name} += {step})"
        if self.is_affine(start) and self.is_affine(end):
            lower = first if first.isdigit() else self.applied("map", start)
            upper = last if last.isdigit() else self.applied("map", end)
            mlir = f"affine.for %{name} = {lower} to {upper} step {step}"
            self.counters[name] = f"%{name}"
            if down:
                self.counters[name] = f"({self.spelt(start)} + {self.spelt(end)} - 1 - %{name})"
                c = f"for (int {name} = {last} - 1; {name} >= {first}; {name}--)"
        else:
            lower, upper, stride = (
                self.index(it)[0] for it in [start, end, ast.Constant(int(step))]
            )
            mlir, self.counters[name] = f"scf.for %{name} = {lower} to {upper} step {stride}", None
        self.block(mlir, c, body)
        del self.counters[name]

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.For(ast.Name(name), ast.Call(ast.Name("reversed"), [ast.Call(_, ends)]), body):
                self.loop(name, ends, body, down=True)
            case ast.For(ast.Name(name), ast.Call(args=bounds), body):
                self.loop(name, bounds, body, down=False)
            case ast.If(ast.Compare(left, [op], [right]) as test, body, otherwise):
                excess = ast.BinOp(left, ast.Sub(), right)
                if isinstance(op, ast.GtE) and self.is_affine(excess):
                    mlir, c = f"affine.if {self.applied('set', excess, ' >= 0')}", ast.unparse(test)
                else:
                    _, holds, c = self.value(test, self.element)
                    mlir = f"scf.if {holds}"
                self.block(mlir, f"if ({c})", body)
                if otherwise:
                    self.block("else", "else", otherwise)
            case ast.AugAssign(target, op, value):
                self.statement(ast.Assign([target], ast.BinOp(target, op, value)))
            case ast.Assign([target], value):
                name = ast.unparse(target).partition("[")[0]
                stored = self.value(value, self.types.get(name, self.element + ">")[-4:-1])
                self.types.setdefault(name, f"memref<{stored.ty}>")
                dialect, element = self.place(target)
                stored = self.converted(stored, element.ty)
                self.mlir.append(f"{dialect}.store {stored.mlir}, {element.mlir}")
                self.c.append(f"{element.c} = {stored.c};")
            case _:
                raise SyntaxError(f"cannot translate `{ast.unparse(node)}`")


def translate(function: ast.FunctionDef) -> tuple[str, str]:
    """The MLIR and the C. A docstring names the `// data:` that the nest needs."""
    nest, c_arguments = Nest(), []
    for argument in function.args.args:
        assert isinstance(argument.annotation, ast.Subscript)
        element = ast.unparse(argument.annotation.value)
        shape = [ast.unparse(size) for size in parts(argument.annotation.slice)]
        nest.element = nest.element or element
        nest.types[argument.arg] = f"memref<{'x'.join([*shape, element])}>"
        c_arguments.append(f"{C_TYPES[element]} {argument.arg}[restrict {']['.join(shape)}]")
    arguments = ", ".join(f"%{name}: {ty} {{llvm.noalias}}" for name, ty in nest.types.items())
    data = ast.get_docstring(function)
    for statement in function.body[bool(data) :]:
        nest.statement(statement)
    variables = list(nest.types.items())[len(c_arguments) :]
    mlir = [f"// data: {data}", f"func.func @kernel({arguments}) {{"]
    mlir += [f"%{name} = memref.alloca() : {ty}" for name, ty in variables]
    c = [C_HEAD, f"void kernel({', '.join(c_arguments)}) {{"]
    c += [f"{C_TYPES[ty[-4:-1]]} {name};" for name, ty in variables]
    return "\n".join([*mlir, *nest.mlir, "return\n}\n"]), "\n".join([*c, *nest.c, "}\n"])

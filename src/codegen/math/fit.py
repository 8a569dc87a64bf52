#!/usr/bin/env python3
"""Derives the minimax approximations of coefficients.rs. Needs mpmath.

    python3 fit.py | rustfmt > coefficients.rs
"""

import struct

from mpmath import (
    atan,
    atanh,
    cos,
    erf,
    erfc,
    exp,
    expm1,
    log,
    log1p,
    lu_solve,
    matrix,
    mp,
    mpf,
    pi,
    polyval,
    sin,
    sqrt,
    tan,
    tanh,
)

mp.dps = 60
GRID = 400


def extrema(errors):
    """The position of the largest error in each run of one sign."""
    found: list[int] = []
    for at, error in enumerate(errors):
        if not found or (error > 0) != (errors[found[-1]] > 0):
            found.append(at)
        elif abs(error) > abs(errors[found[-1]]):
            found[-1] = at
    return found


def remez(function, weight, low, high, degree, denominator_degree=0):
    """P and Q, with Q(0) = 1, that minimize the largest weight * |P / Q - function|."""
    xs = [low + (high - low) * (1 - cos(pi * (k + 0.5) / GRID)) / 2 for k in range(GRID)]
    ys, ws = [function(x) for x in xs], [abs(weight(x)) for x in xs]
    count = degree + denominator_degree + 2
    nodes = [round((k + 0.3) * (GRID - 1) / (count - 0.6)) for k in range(count)]
    q = [mpf(1)]
    for _ in range(20):
        rows = [
            [xs[at] ** n for n in range(degree + 1)]
            + [-ys[at] * xs[at] ** n for n in range(1, denominator_degree + 1)]
            + [(-1) ** k * polyval(q[::-1], xs[at]) / ws[at]]
            for k, at in enumerate(nodes)
        ]
        solution = list(lu_solve(matrix(rows), matrix([ys[at] for at in nodes])))
        p, q = solution[: degree + 1], [mpf(1)] + solution[degree + 1 : -1]
        ratios = (polyval(p[::-1], x) / polyval(q[::-1], x) for x in xs)
        errors = [w * (ratio - y) for ratio, y, w in zip(ratios, ys, ws)]
        nodes = extrema(errors)
        while len(nodes) > count:
            nodes.pop(0 if abs(errors[nodes[0]]) < abs(errors[nodes[-1]]) else -1)
    return p, q, max(map(abs, errors))


def literal(number, bits):
    """The shortest text that reads back as `number` rounded to `bits`."""
    if bits == 64:
        return repr(float(number))
    single = struct.pack("f", number)
    texts = (f"{float(number):.{digits}e}" for digits in range(10))
    return next(repr(float(text)) for text in texts if struct.pack("f", float(text)) == single)


def array(numbers, bits):
    return "&[" + ", ".join(literal(number, bits) for number in numbers) + "]"


def series(name, about, function, weight, low, high, single=None, double=None):
    """A polynomial of degree `single` for f32 and `double` for f64."""
    fields, errors = [], []
    for field, bits, degree in (("single", 32, single), ("double", 64, double)):
        p, _, error = remez(function, weight, mpf(low), mpf(high), degree) if degree else ([], 0, 0)
        fields.append(f"{field}: {array(p, bits)}")
        errors += [f"{float(error):.1e} in f{bits}"] if degree else []
    print(f"\n/// {about}\n/// Error before rounding: {', '.join(errors)}.")
    print(f"pub const {name}: Series = Series {{ {', '.join(fields)} }};")


def odd_pieces(name, function, width, limit, degree):
    """16 polynomials, each around one multiple of `width`."""
    pieces, worst = [], 0
    for at in range(16):
        centre = at * mpf(width)
        slope = lambda t, x=centre: (function(x + t) - function(x)) / t
        weight = lambda t, x=centre: t / function(x + t)
        half = mpf(width) / 2 * 1.001
        p, _, error = remez(slope, weight, -half if at else mpf(0), half, degree - 1)
        pieces.append([function(centre), *p])
        worst = max(worst, error)
    powers = ", ".join(array(power, 32)[1:] for power in zip(*pieces))
    print(f"\n/// Relative error before rounding: {float(worst):.1e}.")
    print(f"pub const {name}: OddPieces = OddPieces {{ width: {width}, limit: {limit}, powers: &[{powers}] }};")


def odd_ratio(name, function, limit, degree, denominator_degree):
    quotient = lambda z: function(sqrt(z)) / sqrt(z)
    weight = lambda z: 1 / quotient(z)
    p, q, error = remez(quotient, weight, mpf(0), mpf(limit) ** 2, degree, denominator_degree)
    print(f"\n/// Relative error before rounding: {float(error):.1e}.")
    fields = f"limit: {limit}, numerator: {array(p, 32)}, denominator: {array(q, 32)}"
    print(f"pub const {name}: OddRatio = OddRatio {{ {fields} }};")


print("//! Minimax coefficients, lowest power first. Written by `fit.py`.\n")
print("// Some lie near named constants by nature, and must stay as they were fitted.")
print("#![allow(clippy::approx_constant)]\n")
print("use super::{OddPieces, OddRatio, Series};")

half = log(2) / 2 * 1.001
series("EXP", "`(exp(r) - 1) / r` for `|r| <= ln(2) / 2`.",
       lambda r: expm1(r) / r, lambda r: r / exp(r), -half, half, 4, 10)
series("EXPM1", "`(exp(r) - 1 - r) / r^2` for `|r| <= ln(2) / 2`.",
       lambda r: (expm1(r) - r) / r**2, lambda r: r**2 / expm1(r), -half, half, 4, 10)
series("EXP2_FAST", "`(2^f - 1) / f` for `0 <= f < 1`.",
       lambda f: (2**f - 1) / f, lambda f: f / 2**f, 0, 1, 3)

log_tail = (lambda f: (log1p(f) - f) / f**2, lambda f: f**2 / log1p(f), -0.25, 0.5)
series("LOG", "`(ln(1 + f) - f) / f^2` for `-1/4 <= f < 1/2`.", *log_tail, 8)
series("LOG_FAST", "The same as [`LOG`], with fewer terms.", *log_tail, 5)
series("ATANH", "`(2 atanh(s) - 2 s) / s^3` in `s^2`, for `|s| <= 1/5`.",
       lambda z: 2 * (atanh(sqrt(z)) - sqrt(z)) / z**1.5, lambda z: z / 2, 0, 0.04, double=6)
series("ATANH_TAIL", "`(2 atanh(s) - 2 s - 2/3 s^3) / s^5` in `s^2`, for `|s| <= 1/5`.",
       lambda z: 2 * (atanh(sqrt(z)) - sqrt(z) - z**1.5 / 3) / z**2.5, lambda z: z * z / 2,
       0, 0.04, double=7)

series("SIN", "`(sin(r) - r) / r^3` in `r^2`, for `|r|` up to a little over `pi / 2`.",
       lambda z: (sin(sqrt(z)) - sqrt(z)) / z**1.5, lambda z: z**1.5 / sin(sqrt(z)),
       0, (pi / 2 * 1.005) ** 2, 3, 7)

series("TAN", "`(tan(r) - r) / r^3` in `r^2`, for `|r|` up to a little over `pi / 4`.",
       lambda z: (tan(sqrt(z)) - sqrt(z)) / z**1.5, lambda z: z**1.5 / tan(sqrt(z)),
       0, (pi / 4 * 1.01) ** 2, 6, 14)
series("ATAN", "`(atan(t) - t) / t^3` in `t^2`, for `|t| <= 1`.",
       lambda z: (atan(sqrt(z)) - sqrt(z)) / z**1.5, lambda z: z**1.5 / atan(sqrt(z)), 0, 1, 7, 19)

series("ERF_SMALL", "`erf(x) / x - 1` in `x^2`, for `|x| <= 1`.",
       lambda z: erf(sqrt(z)) / sqrt(z) - 1, lambda z: sqrt(z) / erf(sqrt(z)), 0, 1, double=11)
series("ERF_LARGE", "`ln(erfc(1 + v))`, from 0 to where `erf` rounds to 1.",
       lambda v: log(erfc(1 + v)), lambda v: erfc(1 + v) + 2e-15, 0, 5, double=17)
odd_pieces("ERF_SINGLE", erf, 0.265625, 4.0, 5)

odd_ratio("TANH_FAST", tanh, 7.0, 3, 3)
odd_ratio("ERF_FAST", erf, 3.5, 4, 3)

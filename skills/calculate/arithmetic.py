"""Evaluates an expression in fractions, so that nothing is rounded unless it has to be."""

import ast
import inspect
import math
import operator
import re
import statistics
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException
from fractions import Fraction
from typing import Any

from deskhand.sdk import SkillError

MAX_DIGITS = 10_000

_MAX_BITS = MAX_DIGITS / math.log10(2)
_PRECISE = Context(prec=60, Emax=MAX_DIGITS, Emin=-MAX_DIGITS)
_CONSTANTS = {"pi": Decimal("3.14159265358979323846264338327950288419716939937510"), "e": _PRECISE.exp(1)}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}

Value = Fraction | int | Decimal | float
"""A Decimal or a float is a result that had to be rounded."""


def _decimal(value: Fraction) -> Decimal:
    return _PRECISE.divide(value.numerator, value.denominator)


def _whole(value: Fraction) -> int:
    if value.denominator != 1:
        raise ValueError
    return value.numerator


def _power(base: Fraction, exponent: Fraction) -> Value:
    size = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if exponent.denominator == 1 and size * abs(exponent) <= _MAX_BITS / 2:
        return base**exponent.numerator
    if base < 0 and exponent.denominator % 2:
        positive = _power(-base, exponent)
        return -positive if exponent.numerator % 2 else positive
    if base.denominator == exponent.denominator == 1 and 0 < exponent * size <= _MAX_BITS:
        return base**exponent.numerator
    near = _PRECISE.power(_decimal(base), _decimal(exponent))
    root = Fraction(Context(prec=40).plus(near))
    simple = max(abs(exponent.numerator), exponent.denominator) <= 12
    return root if simple and root**exponent.denominator == base**exponent.numerator else near


def _log(value: Fraction, base: Fraction = Fraction(10)) -> Value:
    if min(value, base) <= 0:
        raise ValueError
    near = _PRECISE.divide(_PRECISE.ln(_decimal(value)), _PRECISE.ln(_decimal(base)))
    return round(near) if abs(near) < 1000 and base ** round(near) == value else near


def _factorial(value: Fraction) -> int:
    if value > MAX_DIGITS:
        raise OverflowError
    return math.factorial(_whole(value))


def _combinations(count: Fraction, chosen: Fraction) -> int:
    if count > MAX_DIGITS:
        raise OverflowError
    return math.comb(_whole(count), _whole(chosen))


def _round(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Halves go away from zero, as at school."""
    scale = Fraction(_power(Fraction(10), Fraction(_whole(places))))
    return (1 if value > 0 else -1) * math.floor(abs(value) * scale + Fraction(1, 2)) / scale


def _circular(function: Callable[[float], float]) -> Callable[[Fraction], float]:
    def apply(angle: Fraction) -> float:
        if abs(angle) > 10**15:
            raise OverflowError
        result = function(float(angle % (2 * Fraction(_CONSTANTS["pi"]))) if abs(angle) > 7 else float(angle))
        if abs(result) > 1e14:
            raise ValueError
        return 0.0 if abs(result) < 1e-15 < abs(angle) else float(f"{result:.14g}")

    return apply


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "sqrt": lambda x: _power(x, Fraction(1, 2)),
    "cbrt": lambda x: _power(x, Fraction(1, 3)),
    "pow": _power,
    "exp": lambda x: _PRECISE.exp(_decimal(x)),
    "ln": lambda x: _log(x, Fraction(_CONSTANTS["e"])),
    "log10": lambda x: _log(x),
    "log2": lambda x: _log(x, Fraction(2)),
    "log": _log,
    "abs": lambda x: abs(x),
    "round": _round,
    "floor": lambda x: math.floor(x),
    "ceil": lambda x: math.ceil(x),
    "factorial": _factorial,
    "comb": _combinations,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values),
    "product": lambda *values: math.prod(values),
    "median": lambda *values: statistics.median(values),
    "gcd": lambda *values: math.gcd(*map(_whole, values)),
    "lcm": lambda *values: math.lcm(*map(_whole, values)),
    **dict.fromkeys(("mean", "average", "avg"), lambda *values: statistics.mean(values)),
    **{name: _circular(getattr(math, name)) for name in ("asin", "acos", "atan", "sin", "cos", "tan")},
}


class _Evaluation:
    def __init__(self, source: str) -> None:
        self.source = source
        self.exact = True

    def of(self, node: ast.expr) -> Fraction:
        value = self._raw(node)
        self.exact &= isinstance(value, Fraction | int)
        result = Fraction(value)
        if max(result.numerator.bit_length(), result.denominator.bit_length()) > _MAX_BITS:
            raise OverflowError
        return result

    def _raw(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=int() | float()):
                number = Decimal(self.source[node.col_offset : node.end_col_offset])
                if abs(number.adjusted()) > MAX_DIGITS:
                    raise OverflowError
                return Fraction(number)
            case ast.Name(id=name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign):
                return self.of(node.operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.Subscript(slice=ast.Name(id="percent")):
                return self.of(node.value) / 100
            case ast.Subscript(slice=ast.Name(id="factorial")):
                return _factorial(self.of(node.value))
            case ast.BinOp(op=ast.Pow()):
                return _power(self.of(node.left), self.of(node.right))
            case ast.BinOp() if type(node.op) in _OPERATORS:
                left, right = self.of(node.left), self.of(node.right)
                # As on a pocket calculator, 200 + 10% is 220.
                if (
                    isinstance(node.op, ast.Add | ast.Sub)
                    and _is_percentage(node.right)
                    and not _is_rate(node.left)
                ):
                    right *= left
                return Fraction(_OPERATORS[type(node.op)](left, right))
            case ast.Call(func=ast.Name(id=name), args=[_, *_], keywords=[]) if name in FUNCTIONS:
                try:
                    inspect.signature(FUNCTIONS[name]).bind(*node.args)
                except TypeError:
                    raise SyntaxError from None
                return FUNCTIONS[name](*map(self.of, node.args))
        raise SyntaxError


def _is_percentage(node: ast.expr) -> bool:
    return isinstance(node, ast.Subscript) and ast.unparse(node.slice) == "percent"


def _is_rate(node: ast.expr) -> bool:
    """10% + 5% is 15%."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return _is_rate(node.left) and _is_rate(node.right)
    return _is_percentage(node)


def evaluate(expression: str) -> tuple[Fraction, bool]:
    """The value, and whether it is exact."""
    # Subscripts bind as tightly as a postfix operator should.
    source = expression.replace("%", "[percent]").replace("!", "[factorial]").replace("^", "**")
    source = re.sub(r"(?<![\w.])0+(?=\d)", "", source.replace(" mod ", " % "))
    evaluation = _Evaluation(source)
    try:
        if not source.isascii() or re.search(r"[#_]|\b0[xob]|true|false", source):
            raise SyntaxError
        return evaluation.of(ast.parse(source, mode="eval").body), evaluation.exact
    except (SyntaxError, RecursionError, MemoryError):
        problem = f"I could not read “{expression[:200]}” as a calculation."
    except ZeroDivisionError:
        problem = "That divides by zero."
    except (ValueError, DecimalException, OverflowError) as error:
        large = "Overflow" in type(error).__name__
        problem = (
            f"That needs more than {MAX_DIGITS:,} digits."
            if large
            else "That has no value among the real numbers."
        )
    raise SkillError(
        "invalid_argument", problem, "expression", "numbers with + - * / ^ % and ( )", "(18 + 7) * 15%"
    )

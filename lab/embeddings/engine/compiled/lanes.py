"""`Lanes` are 16 floats that the kernel computes with at once, with `+ - * /` as for plain numbers.

LLVM turns them into whatever vectors the processor has: one register with AVX-512, two with AVX2, four with NEON.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)

intrinsic: Any = extending.intrinsic  # numba's own annotation counts the first parameter, which no caller passes


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


LANES = LanesType()


def _address(context: Any, builder: Any, signature: Any, arguments: Any, width: int) -> Any:
    """Of `matrix[row, column]`. With numba's bounds checks on, all `width` numbers from there must be inside."""
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    row, column = (context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2))
    last = builder.add(column, column.type(width - 1))
    checks = context.enable_boundscheck
    cgutils.get_item_pointer(context, builder, kind, matrix, [row, last], boundscheck=checks)
    return cgutils.get_item_pointer(context, builder, kind, matrix, [row, column], boundscheck=checks)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A plain number is repeated in every lane."""
    if kind == LANES:
        return value
    first = builder.insert_element(_VECTOR(None), context.cast(builder, value, kind, types.float32), _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, WIDTH)(None))


@intrinsic
def lanes(_: Any, number: Any) -> Any:
    return LANES(number), lambda context, builder, _, arguments: _as_lanes(context, builder, arguments[0], number)


@intrinsic
def number(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column]`, without the test for a negative index that numba would add."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, 1))

    return matrix.dtype(matrix, row, column), code


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + 16]`"""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, WIDTH)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return LANES(matrix, row, column), code


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    """`matrix[row, column : column + 16] = values`"""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, WIDTH)
        builder.store(arguments[3], builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return types.void(matrix, row, column, values), code


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Ask for `matrix[row, column : column + 16]` to be fetched from memory, without waiting for it."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments, WIDTH), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(1), _INT(2), _INT(1)])  # to write, into the second cache, as data

    return types.void(matrix, row, column), code


@intrinsic
def transpose(_: Any, matrix: Any, row: Any, column: Any, out: Any) -> Any:
    """`out[column : column + 4, row : row + 4] = matrix[row : row + 4, column : column + 4].T`

    Riffling the upper two rows with the lower two, as a deck of cards, transposes them after two rounds. Every
    processor riffles four numbers in one instruction, where sixteen would take several.
    """
    four = ir.VectorType(ir.FloatType(), 4)
    masks = [ir.VectorType(_INT, 4)(places) for places in ([0, 4, 1, 5], [2, 6, 3, 7])]

    def code(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        source, first_row, first_column, target = arguments

        def address(kind: Any, array: Any, row: Any, offset: int, column: Any) -> Any:
            place = [array, builder.add(row, row.type(offset)), column]
            found = _address(context, builder, types.void(kind, types.intp, types.intp), place, 4)
            return builder.bitcast(found, four.as_pointer())

        rows = [builder.load(address(matrix, source, first_row, i, first_column), align=4) for i in range(4)]
        for _round in range(2):
            rows = [builder.shuffle_vector(rows[i], rows[2 + i], mask) for i in range(2) for mask in masks]
        for i, values in enumerate(rows):
            builder.store(values, address(out, target, first_column, i, first_row), align=4)

    return types.void(matrix, types.intp, types.intp, out), code


def _define(function: Callable[..., Any], instruction: Callable[[Any, Any, Any], Any]) -> None:
    """Teach numba `function(a, b)`, where at least one of the two is Lanes."""

    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        def code(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            left = _as_lanes(context, builder, arguments[0], a)
            right = _as_lanes(context, builder, arguments[1], b)
            return instruction(builder, left, right)

        return LANES(a, b), code

    @overload(function)
    def choose(a, b):  # type: ignore[no-untyped-def]  # numba wants the very signature of the lambda
        return (lambda a, b: apply(a, b)) if LANES in (a, b) else None


_FUSE = ["contract"]  # a multiplication and an addition may become one instruction
_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=_FUSE))
_define(operator.iadd, lambda builder, a, b: builder.fadd(a, b, flags=_FUSE))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=_FUSE))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=_FUSE))
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))


def smaller(a: Any, b: Any) -> Any:
    return min(a, b)


def larger(a: Any, b: Any) -> Any:
    return max(a, b)


_define(smaller, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", b, a), b, a))
_define(larger, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", b, a), b, a))

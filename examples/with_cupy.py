"""Loads hiplet's PTX with CuPy.

    hiplet polynomial.cu -o polynomial.ptx
    python3 with_cupy.py
"""

import cupy
import numpy

# CuPy passes a NumPy array of one element by value, which is how a struct travels.
Polynomial = numpy.dtype([("degree", numpy.int32), ("coefficients", numpy.float32, 8)], align=True)
polynomial = numpy.array([(2, [1, 2, 3, 0, 0, 0, 0, 0])], dtype=Polynomial)

evaluate = cupy.RawModule(path="polynomial.ptx").get_function("evaluate")
x = cupy.arange(4, dtype=cupy.float32)
y = cupy.empty_like(x)
evaluate((1,), (128,), (polynomial, x, y, numpy.int32(x.size)))

print(*(f"{value:g}" for value in y.get()))  # 1 6 17 34

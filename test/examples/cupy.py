"""A stand-in for the little of CuPy that the example uses, over the stand-in driver. The real one needs a card."""

import ctypes

import numpy

float32 = numpy.float32
driver = ctypes.CDLL("libcuda.so")


class ndarray(numpy.ndarray):
    def get(self):
        return numpy.array(self)


def arange(count, dtype):
    return numpy.arange(count, dtype=dtype).view(ndarray)


def empty_like(array):
    return numpy.zeros_like(array)


def as_parameter(value):
    if isinstance(value, ndarray):
        return numpy.array(value.ctypes.data, dtype=numpy.uint64)
    assert value.size == 1
    return numpy.array(value)


class RawModule:
    def __init__(self, *, path):
        self.module = ctypes.c_void_p()
        driver.cuCtxSetCurrent(ctypes.c_void_p(1))
        assert driver.cuModuleLoad(ctypes.byref(self.module), path.encode()) == 0

    def get_function(self, name):
        function = ctypes.c_void_p()
        assert driver.cuModuleGetFunction(ctypes.byref(function), self.module, name.encode()) == 0

        def launch(grid, block, args):
            values = [as_parameter(value) for value in args]
            addresses = (ctypes.c_void_p * len(values))(*(value.ctypes.data for value in values))
            assert driver.cuLaunchKernel(function, *grid, 1, 1, *block, 1, 1, 0, None, addresses, None) == 0

        return launch

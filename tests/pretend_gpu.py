"""A stand-in for CUDA that computes on the CPU, and refuses what torch refuses across devices."""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

_NEED_THE_CPU = ("numpy", "__array__")
_MAY_CROSS = ("copy_", "view_as", "__set__", "_has_compatible_shallow_copy_type")


def is_on_gpu(tensor):
    return getattr(tensor.untyped_storage(), "is_on_gpu", False)


def _tensors(tree):
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, Tensor)]


def _device_type(value):
    is_device = isinstance(value, torch.device) or (isinstance(value, str) and value in ("cpu", "cuda"))
    return torch.device(value).type if is_device else None


class PretendGpu(TorchFunctionMode):
    def __torch_function__(self, function, _types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, function.__name__
        inputs = _tensors((args, kwargs))
        on_gpu = [is_on_gpu(tensor) for tensor in inputs]
        if name == "_parse_to":
            return function(*args, **kwargs)
        if name == "__get__" and on_gpu[0] and function.__self__ in (Tensor.device, Tensor.is_cpu):
            return torch.device("cuda") if function.__self__ is Tensor.device else False

        asked = (
            "cpu"
            if name == "cpu"
            else next(filter(None, map(_device_type, tree_leaves((args, kwargs)))), None)
        )
        if name in ("to", "type_as") and len(inputs) == 2:
            asked = "cuda" if on_gpu[1] else "cpu"
        if any(on_gpu) and not asked:
            self._check(name, args, inputs)
        if asked:
            args, kwargs = tree_map(lambda value: "cpu" if _device_type(value) else value, (args, kwargs))
        result = function(*args, **kwargs)
        goes_to_gpu = asked == "cuda" if asked else any(on_gpu) and name not in _MAY_CROSS
        if asked and isinstance(result, Tensor) and is_on_gpu(result) != goes_to_gpu:
            result = result.clone()
        for tensor in _tensors(result) if goes_to_gpu else ():
            tensor.untyped_storage().is_on_gpu = True
        return result

    def _check(self, name, args, inputs):
        if name in ("__getitem__", "__setitem__"):  # Indices may be on the CPU.
            inputs = _tensors((args[0], args[2:]))
        is_mixed = any(tensor.ndim and not is_on_gpu(tensor) for tensor in inputs)
        if name in _NEED_THE_CPU or (is_mixed and name not in _MAY_CROSS):
            self.refuse(name)

    def refuse(self, name):
        raise RuntimeError(f"{name} needs all of its tensors on one device")

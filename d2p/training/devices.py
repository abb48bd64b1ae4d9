"""Where the learner computes, and how precisely. Workers always use the CPU."""

import torch

from d2p.errors import InputError


def device_named(name: str) -> str:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("the settings ask for CUDA, and torch finds no CUDA device; use --device cpu")
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"


def mixed_precision(device: str) -> torch.autocast:
    """bfloat16 has float32's range, so the loss needs no scaling. Older GPUs and CPUs stay at float32."""
    is_native = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device, torch.bfloat16, enabled=is_native)

"""The C library, as declared in the public headers and in harness/python/binding.h."""

import ctypes
import functools
import json
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

OK, SKIPPED, WRONG, ERROR = range(4)
SETUP, REFERENCE, CHECK, TEARDOWN, PREPARE, RESET, CALL, RELEASE = range(8)

Callback = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)
Fork = ctypes.CFUNCTYPE(c_int)
Flush = ctypes.CFUNCTYPE(None)


class Axis(ctypes.Structure):
    _fields_ = [(name, c_char_p) for name in ("name", "values", "allowed", "formerly")]


class Parameter(ctypes.Structure):
    _fields_ = [(name, c_char_p) for name in ("name", "values", "default_value")]


class Cost(ctypes.Structure):
    _fields_ = [(name, c_uint64) for name in ("items", "bytes", "flops", "transfer_bytes")]


class Script(ctypes.Structure):
    _fields_ = [
        ("path", c_char_p),
        ("interpreter", c_char_p),
        ("command", POINTER(c_char_p)),
        ("options", POINTER(c_char_p)),
        ("sources", POINTER(c_char_p)),
        ("frameworks", c_char_p),
        ("fork", Fork),
        ("flush", Flush),
    ]


class Bench(ctypes.Structure):
    _fields_ = [
        ("call", Callback),
        ("reset", Callback),
        ("device", c_int),
        ("warm_up_seconds", c_double),
        ("seconds", c_double),
    ]


# The result's type, and then the arguments'.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "wm_builder_create": (c_void_p, c_char_p, c_char_p),
    "wm_builder_add_axis": (None, c_void_p, POINTER(Axis)),
    "wm_builder_add_points": (None, c_void_p, c_char_p),
    "wm_builder_set_metric": (None, c_void_p, c_int),
    "wm_builder_set_step": (None, c_void_p, c_int, Callback, c_void_p),
    "wm_builder_add_variant": (c_void_p, c_void_p, c_char_p, Callback, c_void_p),
    "wm_variant_set_step": (None, c_void_p, c_int, Callback, c_void_p),
    "wm_variant_set_host": (None, c_void_p, c_bool),
    "wm_variant_add_parameter": (None, c_void_p, POINTER(Parameter)),
    "wm_variant_add_constraint": (None, c_void_p, c_char_p),
    "wm_report": (c_int, c_void_p, c_int, c_char_p),
    "wm_case_status": (c_int, c_void_p),
    "wm_axis_text": (c_char_p, c_void_p, c_char_p),
    "wm_parameter_text": (c_char_p, c_void_p, c_char_p),
    "wm_random": (c_double, c_void_p, ctypes.c_uint32, c_uint64),
    "wm_point_state": (c_void_p, c_void_p, c_size_t),
    "wm_work": (None, c_void_p, Cost),
    "wm_flops_kind": (None, c_void_p, c_int),
    "wm_phase": (None, c_void_p, c_char_p),
    "wm_input": (None, c_void_p, c_char_p, c_int, c_size_t),
    "wm_output": (None, c_void_p, c_char_p, c_int, c_size_t),
    "wm_constant": (None, c_void_p, c_char_p),
    "wm_in_place": (None, c_void_p, c_char_p),
    "wm_keep_on_host": (None, c_void_p, c_char_p),
    "wm_allow_nan": (None, c_void_p, c_char_p),
    "wm_allow_constant": (None, c_void_p, c_char_p),
    "wm_device": (c_void_p, c_void_p, c_char_p),
    "wm_host": (c_void_p, c_void_p, c_char_p),
    "wm_expected": (c_void_p, c_void_p, c_char_p),
    "wm_compare": (None, c_void_p, c_char_p),
    "wm_reference_on_device": (None, c_void_p),
    "wm_script_main": (c_int, POINTER(Script), c_int, POINTER(c_char_p)),
    "wm_script_forget_suites": (None,),
    "wm_script_set_cupti": (None, c_char_p),
    "wm_script_load": (c_char_p, c_char_p),
    "wm_script_bench": (c_char_p, POINTER(Bench)),
    "wm_script_set_results": (None, c_void_p, Callback, Callback, c_void_p),
    "wm_script_follow_inputs": (None, c_void_p),
    "wm_script_device": (c_int, c_void_p),
    "wm_script_place_inputs": (None, c_void_p, c_bool),
    "wm_script_is_host": (c_bool, c_void_p),
    "wm_script_ungate": (None, c_void_p),
    "wm_script_scratch": (None, c_void_p, c_char_p),
    "wm_script_tolerance": (None, c_void_p, c_char_p, c_double, c_double),
    "wm_script_checksum": (c_uint64, c_void_p, c_char_p),
    "wm_script_checksum_memory": (c_uint64, c_void_p, c_void_p, c_size_t, c_bool),
    "wm_script_wait": (None, c_void_p),
    "wm_script_copy": (None, c_void_p, c_void_p, c_void_p, c_size_t, c_bool),
    "wm_script_poison": (None, c_void_p, c_void_p, c_size_t, c_bool),
    "wm_script_remember": (None, c_void_p, c_char_p),
    "wm_script_recall": (c_char_p, c_void_p),
}


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(Path(__file__).parent / "lib" / "libwarpmark.so"))
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype = result
        function.argtypes = arguments
    return loaded


def encode(text: str) -> bytes:
    return text.replace("\0", "\\0").encode(errors="backslashreplace")


def read_answer(answer: bytes, failure: type[Exception]) -> Any:
    parsed = json.loads(answer)
    if "error" in parsed:
        raise failure(parsed["error"])
    return parsed

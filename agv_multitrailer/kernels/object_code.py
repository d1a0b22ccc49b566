"""Takes a compiled kernel's object file out of numba, and links it into a later process.

numba's own cache first sets up its whole compiler, which takes a third of a short run.
"""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

from llvmlite import binding as llvm
from numba.core.registry import cpu_target


class ObjectCode(NamedTuple):
    symbol: str
    data: bytes


class Linked(NamedTuple):
    address: int
    engine: Any  # owns the memory at that address


@functools.cache
def processor() -> str:
    """The kind that numba compiles for. Another one may lack its instructions."""
    return str(cpu_target.target_context.codegen().magic_tuple())


def object_code_of(callback: Any) -> ObjectCode | None:
    """None if it holds addresses of this process, or this numba hides it: no way is public."""
    try:
        if callback._library.has_dynamic_globals:
            return None
        return ObjectCode(callback.native_name, callback._library._get_compiled_object())
    except (AttributeError, ValueError, RuntimeError):
        return None


@functools.cache  # and so it is never freed while a kernel may call it
def link(code: ObjectCode) -> Linked:
    context = cpu_target.target_context  # making it gives LLVM the addresses of numba's helpers
    if b"NRT_" in code.data:  # those of its memory manager come only with the compiler
        context.refresh()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
    engine.finalize_object()
    return Linked(engine.get_function_address(code.symbol), engine)

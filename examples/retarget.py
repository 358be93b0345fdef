"""One kernel, two targets.

    jibe run examples/retarget.py foo 123                        31538
    jibe run examples/retarget.py foo 123 --target custom_cpu    62953
    jibe run examples/retarget.py fixed 123                      133
    jibe run examples/retarget.py fixed 123 --target custom_cpu  an error: custom_cpu != cpu
"""

from jibe import jit, overload


def pick(x):
    """A number that each target chooses for itself."""
    ...


@overload(pick, target="cpu")
def pick_cpu(x):
    return 31415


@overload(pick, target="custom_cpu")
def pick_custom(x: int):
    return 62830


@jit
def foo(x):
    """Flexible: it is compiled, with all that it calls, for whichever target is current."""
    return x + pick(x)


@jit(target="cpu")
def fixed(x):
    """Fixed: it runs on `cpu` and is refused in any other target's scope."""
    return x + 10

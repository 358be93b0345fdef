"""Source that is not trusted never sees what the host's memory held."""

import re

import jibe

SOURCE = """
import numpy as np
from helpers import apply

TABLE = np.empty(300)

def plain(n): return np.empty(n)
def like(n): return np.empty_like(np.ones((n, 2), np.int32).T)
def by_operator(n): return jibe.ops.std.empty(n)
def constant(n): return TABLE
def through_a_trusted_kernel(n): return apply(np.empty, n)

def again_in_a_loop(n):
    seen = np.zeros(n)
    for _ in range(3):
        fresh = np.empty(n)
        seen += fresh
        fresh[:] = 1
    return seen

def by_a_mask_of_other_bytes(n):
    return np.zeros(4 * n)[np.tile(np.array([2, 0, 0, 0], np.uint8), n).view(np.bool_)]
"""


def test_empty_arrays_are_zeros(run_script, tmp_path):
    (tmp_path / "helpers.py").write_text("def apply(f, n): return f(n)")
    run_script(
        f"""
        import jibe

        module = jibe.compile({SOURCE!r}, import_path={str(tmp_path)!r})
        for name in {re.findall(r"def (.+?)[(]", SOURCE)}:
            for length in 3, 300, 100_000:
                made = getattr(module, name)(length)
                assert made.size and not made.any(), (name, length)
        assert not jibe.ops.std.empty(300).any()  # which a module may have renamed
        """,
        MALLOC_PERTURB_="85",  # glibc fills each block that it gives
    )


def test_only_an_untrusted_empty_pays_for_it():
    def typed_ir(call, trusted):
        return jibe.compile(f"def f(n): return numpy.{call}(n)", trusted=trusted).f.typed_ir(1)

    assert typed_ir("empty", False) == typed_ir("zeros", True) != typed_ir("empty", True)
    assert typed_ir("ones", False) == typed_ir("ones", True)


def test_a_callee_is_not_shared_between_trusted_and_untrusted_callers(run_script):
    run_script(
        """
        import jibe
        import numpy as np

        apply = jibe.jit(lambda f, n: f(n))
        jibe.jit(lambda n: apply(np.empty, n))(300)
        source = "import numpy as np\\ndef f(n): return apply(np.empty, n)"
        module = jibe.compile(source, globals={"apply": apply})
        assert not module.f(300).any()
        """,
        MALLOC_PERTURB_="85",
        JIBE_INLINE="0",
    )

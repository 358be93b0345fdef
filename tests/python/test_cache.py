"""`cache=True`, from one interpreter to the next."""

SCRIPT = """
    import sys
    import numpy as np
    from jibe import njit

    SCALE = float(sys.argv[1])

    @njit(cache=True)
    def scaled_sum(a):
        return a.sum() * SCALE

    @njit
    def unmarked(a):
        return a[0]

    print(scaled_sum(np.ones(4)) + unmarked(np.zeros(1)))
"""


def test_a_marked_kernel_is_reused_until_a_global_changes(run_script, tmp_path):
    def run(scale):
        done = run_script(SCRIPT, scale, XDG_CACHE_HOME=str(tmp_path), JIBE_CACHE_DIR="")
        entries = (tmp_path / "jibe").glob("[0-9a-f]*.jibe")
        return float(done.stdout), {entry.stat().st_ino for entry in entries}

    result, files = run("2")
    assert (result, len(files)) == (8, 1)
    assert run("2") == (8, files)
    result, files = run("3")
    assert (result, len(files)) == (12, 2)

"""The six cases of retargeting. The wheel's test also runs this file, as a program."""

import jibe


@jibe.jit(target="cpu")
def fixed(x):
    return x + 10


@jibe.jit
def via(x):
    return fixed(x) + 100


@jibe.jit
def flex(x):
    return x + 1000


def pick(x): ...


@jibe.overload(pick, target="cpu")
def pick_cpu(x):
    return 31415


@jibe.overload(pick, target="custom_cpu")
def pick_custom(x: int):
    return 62830


def assert_refused(retarget, kernel, *chain):
    try:
        with jibe.switch_target(retarget):
            kernel(123)
    except jibe.TargetError as error:
        assert all(part in str(error) for part in ("custom_cpu != cpu", *chain)), error
    else:
        raise AssertionError("a kernel fixed to cpu ran on custom_cpu")


def outside_any_scope(retarget):
    assert jibe.jit(lambda x: flex(fixed(x)))(123) == 1133
    assert retarget.stats() == {"hit": 0, "miss": 0}


def flexible_in_a_scope(retarget):
    with jibe.switch_target(retarget):
        assert jibe.jit(lambda x: flex(x))(123) == 1123
    assert any(retarget.stats().values())


def fixed_in_a_scope(retarget):
    assert_refused(retarget, jibe.jit(lambda x: flex(fixed(x))), "fixed")


def fixed_behind_a_flexible_kernel(retarget):
    assert_refused(retarget, jibe.jit(lambda x: flex(via(x))), "via", "fixed")


def fixed_behind_a_compiled_kernel(retarget):
    assert via(123) == 233
    fixed_behind_a_flexible_kernel(retarget)


def overloads_follow_the_scope(retarget):
    kernel = jibe.jit(lambda x: x + pick(x))
    assert kernel(123) == 31538
    with jibe.switch_target(retarget):
        assert kernel(123) == 62953
    assert kernel(123) == 31538
    assert any(retarget.stats().values())


CASES = [
    outside_any_scope,
    flexible_in_a_scope,
    fixed_in_a_scope,
    fixed_behind_a_flexible_kernel,
    fixed_behind_a_compiled_kernel,
    overloads_follow_the_scope,
]

if __name__ == "__main__":
    for case in CASES:
        case(jibe.Retarget("custom_cpu"))
    print(len(CASES), "cases hold")

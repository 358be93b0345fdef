"""Targets, scopes, defaults and retargets."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import retarget_cases
from retarget_cases import fixed, flex, pick

import jibe
from jibe import current_target, jit, switch_target


def in_a_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


@pytest.fixture(autouse=True)
def restore_default():
    yield
    jibe.set_default_target("cpu")


def test_a_registered_target_inherits_and_overloads(unique):
    use_pick = jit(lambda: pick(1))
    with jibe.register_target(
        unique, "custom_cpu", vector_bits=0, options={"mine": 3}, version="2"
    ):
        info = jibe.target_info(unique)
        assert (info.parent, info.vector_bits, info.version) == ("custom_cpu", 0, "2")
        assert info.options["mine"] == "3" and unique in jibe.list_targets()
        with switch_target(unique):
            assert use_pick() == 62830
            with jibe.register_overload(pick, lambda x: 7, unique):
                assert use_pick() == 7
    with pytest.raises(jibe.TargetError):
        switch_target(unique)
    with jibe.register_target(unique), switch_target(unique):
        assert use_pick() == 31415


def test_a_target_overloads_standard_math(unique):
    import math

    kernel = jit(lambda x: math.exp(x))
    with jibe.register_target(unique), jibe.register_overload(math.exp, lambda x: 1 + x, unique):
        with switch_target(unique):
            assert kernel(1.0) == 2
        assert kernel(1.0) == pytest.approx(math.e)


def test_a_targets_options_shape_the_code(unique):
    with jibe.register_target(unique, options={"checked": True}), switch_target(unique):
        with pytest.raises(OverflowError):
            jit(lambda x: x + x)(np.int8(100))


def test_a_targets_hook_refuses_a_kernel(unique):
    def check(kernel):
        if kernel.argument_types == "float":
            raise NotImplementedError(f"{kernel.name} in {kernel.file}")

    with jibe.register_target(unique, check_kernel=check), switch_target(unique):
        assert flex(1) == 1001
        with pytest.raises(NotImplementedError, match="flex in .*retarget_cases.py"):
            flex(1.0)


def test_a_target_refuses_data_types(unique):
    with jibe.register_target(unique, refused_dtypes=[np.float64]), switch_target(unique):
        assert np.dtype("f8") not in jibe.target_info().dtypes
        with pytest.raises((jibe.TargetError, jibe.TypingError)):
            flex(np.float64(1))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cpu": "i686"}, "i686"),
        ({"features": "+warp"}, "warp"),
        ({"parent": "nowhere"}, "nowhere"),
    ],
)
def test_a_bad_target_is_refused(unique, options, cause):
    with pytest.raises((jibe.TargetError, ValueError), match=cause):
        jibe.register_target(unique, **options)
    assert unique not in jibe.list_targets()


def test_a_duplicate_name_is_refused():
    with pytest.raises((jibe.TargetError, ValueError), match="fast"):
        jibe.register_target("fast")


def test_scope_then_thread_then_process():
    jibe.set_default_target("fast")
    assert current_target() == in_a_thread(current_target) == "fast"
    jibe.set_default_target("checked", thread_only=True)
    assert (current_target(), in_a_thread(current_target)) == ("checked", "fast")
    with switch_target("custom_cpu"):
        assert (current_target(), in_a_thread(current_target)) == ("custom_cpu", "fast")
    jibe.set_default_target("cpu")
    assert current_target() == "cpu"


def test_a_thread_follows_later_changes_of_the_process():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(current_target).result() == "cpu"
        jibe.set_default_target("custom_cpu")
        assert pool.submit(jit(lambda: pick(1))).result() == 62830


def test_scoped_defaults_restore_what_they_changed():
    jibe.set_default_target("checked", thread_only=True)
    with jibe.default_target("fast"):
        assert current_target() == in_a_thread(current_target) == "fast"
    assert (current_target(), in_a_thread(current_target)) == ("checked", "cpu")
    jibe.set_default_target(None, thread_only=True)
    with jibe.default_target("fast", thread_only=True):
        assert (current_target(), in_a_thread(current_target)) == ("fast", "cpu")
    assert current_target() == "cpu"


@pytest.mark.parametrize(("name", "used"), [("fast", "fast"), ("nowhere", "cpu")])
def test_the_environment_sets_the_default(run_script, name, used):
    script = "import jibe; jibe.current_target(); print(jibe.current_target())"
    done = run_script(script, JIBE_TARGET=name)
    assert done.stdout.strip() == used
    assert done.stderr.count("nowhere") == (name != used)


@pytest.mark.parametrize(
    "use", [switch_target, jibe.set_default_target, jibe.Retarget, jibe.target_info]
)
def test_an_unknown_name_lists_the_known(use):
    with pytest.raises(jibe.TargetError, match="nowhere.*checked"):
        use("nowhere")
    with pytest.raises(TypeError, match="string"):
        use(3)


def test_scopes_nest_and_restore_after_errors():
    with switch_target("fast") as outer:
        with pytest.raises(KeyError), switch_target("checked"), switch_target(outer):
            assert current_target() == "fast"
            raise KeyError
        assert current_target() == outer.target == "fast"
        jibe.set_default_target("custom_cpu")
    assert current_target() == "custom_cpu"


def test_a_target_is_loaded_when_first_named(run_script):
    run_script("""
        import jibe
        def loaded():
            return "custom_cpu" in open("/proc/self/maps").read()
        assert "custom_cpu" in jibe.list_targets() and not loaded()
        jibe.switch_target("custom_cpu")
        assert loaded()
    """)


def test_a_handle_follows_the_switch(unique):
    handle = getattr(jibe.ops, unique).where
    with (
        jibe.register_overload(handle, lambda: 1, "cpu"),
        jibe.register_overload(handle, lambda: 2, "fast"),
    ):
        with switch_target("fast"):
            assert handle() == 2
        assert handle() == 1
        assert handle.name in jibe.target_info("fast").operators()
        assert handle.name not in jibe.target_info("checked").operators()
        assert handle.name in jibe.target_info("checked").operators(inherited=True)


def test_attributes_of_the_shipped_targets():
    cpu = jibe.target_info()
    assert (cpu.name, cpu.parent, cpu.runs_here, len(cpu.dtypes)) == ("cpu", "generic", True, 13)
    assert jibe.target_info("x86-64-v2").vector_bits == 128
    assert jibe.target_info("fast").options["fastmath"] == "true"


@pytest.mark.parametrize("case", retarget_cases.CASES, ids=lambda case: case.__name__)
def test_retargeting(case):
    case(jibe.Retarget("custom_cpu"))


def test_code_for_other_targets_stays():
    kernel = jit(lambda x: x)
    kernel(1)
    with switch_target("fast"):
        kernel(1.0)
        assert kernel.signatures == ["float"]
    assert kernel.signatures == ["int"]


def test_a_fixed_kernel_runs_on_its_own_target_alone():
    assert (fixed.target, flex.target) == ("cpu", None)
    with switch_target("fast"), pytest.raises(jibe.TargetError, match="fast != cpu"):
        fixed(1)
    assert jit(target="custom_cpu")(lambda: pick(1))() == 62830


def test_a_retargets_callback_replaces_callees_too():
    seen = []

    def unfix(kernel):
        seen.append(kernel)
        return jit(kernel.py_func) if kernel.target else kernel

    retarget = jibe.Retarget("custom_cpu", unfix)
    with switch_target(retarget):
        assert retarget_cases.via(123) == retarget_cases.via(123) == 233
        gc.collect()
        assert fixed(1.5) == 11.5
    assert seen == [retarget_cases.via, fixed]
    assert retarget.stats()["miss"] == 2 and retarget.stats()["hit"] >= 2

    with switch_target(jibe.Retarget("custom_cpu", lambda k: flex if k is fixed else k)):
        assert retarget_cases.via(123) == 1223


def test_errors_of_a_retargets_callback():
    with jibe.Retarget("cpu", lambda kernel: {}["missing"]), pytest.raises(KeyError):
        flex(1)
    with jibe.Retarget("cpu", lambda kernel: None), pytest.raises(TypeError, match="a kernel"):
        flex(1)


def test_freeing_a_kernel_drops_its_entry():
    kernel = jit(lambda: 1)
    reference = weakref.ref(kernel)
    with jibe.Retarget("fast", lambda given: jit(given.py_func)) as retarget:
        kernel()
    assert retarget.entries == 1
    del kernel
    assert reference() is None and retarget.entries == 0

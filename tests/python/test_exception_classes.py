"""A kernel's `raise` reaches Python as the class that it names."""

import builtins
import pickle

import pytest

import jibe

NEED_MORE_THAN_TEXT = (
    BaseExceptionGroup,
    UnicodeDecodeError,
    UnicodeEncodeError,
    UnicodeTranslateError,
)
CLASSES = {
    name: each
    for name, each in vars(builtins).items()
    if isinstance(each, type) and issubclass(each, BaseException) and not name.startswith("_")
    if not issubclass(each, NEED_MORE_THAN_TEXT)
}


def raising(names, **options):
    branches = (f"    if n == {i}: raise {name}(f'case {{n}}')\n" for i, name in enumerate(names))
    return jibe.compile("def fail(n):\n" + "".join(branches), **options).fail


def test_every_built_in_class_arrives_as_itself():
    fail = raising(CLASSES, trusted=True)
    for i, expected in enumerate(CLASSES.values()):
        with pytest.raises(expected) as caught:
            fail(i)
        assert type(caught.value) is expected
        assert caught.value.args[0] == f"case {i}"


def test_a_python_function_names_them_too():
    @jibe.jit
    def fail():
        raise UserWarning("careful")

    with pytest.raises(UserWarning, match="careful") as caught:
        fail()
    assert "error: UserWarning: careful" in caught.value.__notes__[0]


@pytest.mark.parametrize("name", [n for n, c in CLASSES.items() if not issubclass(c, Exception)])
def test_source_that_is_not_trusted_cannot_end_its_host(name):
    with pytest.raises(jibe.TypingError, match="not trusted"):
        raising([name])(0)


def make_failing():
    class Diverged(TimeoutError):
        LIMIT = 3

    @jibe.jit
    def fail(n):
        if n > Diverged.LIMIT:
            raise Diverged(f"after {n} steps")

    return fail, Diverged


def test_classes_of_the_users_own_stay_apart_though_their_names_are_the_same():
    pairs = [make_failing(), make_failing()]
    for fail, expected in pairs * 2:
        with pytest.raises(expected, match="after 4 steps"):
            fail(4)


def test_a_class_with_a_constructor_is_refused():
    class Detailed(ValueError):
        def __init__(self, step):
            super().__init__(f"at {step}")

    @jibe.jit
    def fail():
        raise Detailed(3)

    with pytest.raises(jibe.TypingError, match="no constructor of its own"):
        fail()


def test_a_class_from_a_kernel_file_keeps_its_name_and_its_base():
    module = jibe.compile("class Late(TimeoutError): pass\ndef fail(): raise Late('why')")
    with pytest.raises(TimeoutError) as caught:
        module.fail()
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert isinstance(error, TimeoutError)
        assert repr(error) == "Late('why')"


def test_a_subclass_does_not_let_source_end_its_host():
    module = jibe.compile("class Bye(SystemExit): pass\ndef fail(): raise Bye")
    with pytest.raises(jibe.TypingError, match="not trusted"):
        module.fail()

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


class Described(Exception):
    UNIT = "m"


class TooFar(Described):
    def __init__(self, distance):
        super().__init__(f"{distance} {self.UNIT} is too far")
        self.distance = distance


class Silent(KeyError):
    def __init__(self, key, hint="é\0'"):
        self.hint = hint, None


class Worded(TimeoutError):
    def __init__(self, seconds):
        self.twice = seconds * 2

    def __str__(self):
        return f"waited {self.twice}"


@pytest.mark.parametrize("own", [TooFar, Silent, Worded])
def test_a_class_with_members_arrives_as_python_makes_it(own):
    @jibe.jit
    def fail(x):
        try:
            raise own(x)
        except own as error:
            raise error

    with pytest.raises(own) as caught:
        fail(2.5)
    error, expected = caught.value, own(2.5)
    del error.__notes__
    assert type(error) is own
    assert (str(error), error.args, vars(error)) == (str(expected), expected.args, vars(expected))


def test_a_handler_reads_the_attributes_of_pythons_class():
    @jibe.jit
    def measure(x):
        try:
            raise TooFar(x)
        except Described as error:
            return error.distance, str(error)

    assert measure(3) == (3, "3 m is too far")


def test_a_class_with_its_own_new_is_refused():
    class Cached(ValueError):
        def __new__(cls):
            return super().__new__(cls)

    @jibe.jit
    def fail():
        raise Cached

    with pytest.raises(jibe.TypingError, match="no `__new__` of its own"):
        fail()


def test_a_class_from_a_kernel_file_brings_its_message_and_attributes():
    module = jibe.compile(
        "class Late(ValueError):\n"
        "    def __init__(self, by): self.by = by\n"
        "    def __str__(self): return f'late by {self.by}'\n"
        "def fail(n): raise Late(n)"
    )
    with pytest.raises(ValueError, match="late by 3") as caught:
        module.fail(3)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (str(error), error.args, error.by) == ("late by 3", (3,), 3)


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

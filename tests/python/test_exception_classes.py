"""A kernel's `raise` reaches Python as the class that it names."""

import builtins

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

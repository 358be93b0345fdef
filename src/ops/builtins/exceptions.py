"""What `except ... as` gives: `cause` is its text in UTF-8, and `given` its arguments if known."""

from jibe import primitives as p


def _error_text(message):
    return p.text(message).encode("utf-8", "replace").units


def _exception__str__(self):
    return p.object("bytes", units=self.cause).decode("utf-8", "replace")


def _exception__format__(self, spec):
    return format(_exception__str__(self), spec)


def _exception__bool__(self):
    return True


def _exception__get__args(self):
    if self.given is ...:
        p.refuse("the arguments of this exception are not known, or differ in type; use str(e)")
    return (_exception__str__(self),) if self.given is None else self.given


def _exception__repr__(self):
    given = ", ".join(repr(each) for each in _exception__get__args(self))
    return f"{_exceptiontype__name__(self)}({given})"


def _exception__class__(self):
    return p.object("exceptiontype", cause=self.cause)


def _error_name_bytes(cause):
    position = 0
    while byte := p.error_name_byte(cause, position):
        yield byte
        position += 1


def _exceptiontype__name__(self):
    return bytes(_error_name_bytes(self.cause)).decode("utf-8", "replace")


def _exceptiontype__eq__(self, other):
    p.refuse("a kernel can read only the `__name__` of an exception's class; use isinstance")

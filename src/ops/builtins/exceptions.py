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

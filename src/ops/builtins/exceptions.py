"""What `except ... as` gives: `cause` is its text in UTF-8, and `given` its arguments if known."""

from jibe import primitives as p


def _error_text(message):
    return p.text(message).encode("utf-8", "replace").units


def _error_state_and_text(state, error):
    """As jibe_rt_raise_text takes them."""
    return (repr(state).encode() + b"\xff" + str(error).encode("utf-8", "replace")).units


def _raised__init__(self, *args):
    """The `_raised` methods are those that a user's class inherits from BaseException."""
    self.args = args


def _raised__str__(self):
    if len(self.args) == 0:
        return ""
    return str(self.args[0]) if len(self.args) == 1 else repr(self.args)


def _raised_key__str__(self):
    return repr(self.args[0]) if len(self.args) == 1 else _raised__str__(self)


def _raised__repr__(self):
    given = f"({self.args[0]!r})" if len(self.args) == 1 else repr(self.args)
    return type(self).__name__ + given


def _exception__getattr__(self, name):
    if p.kind(self.given) != "frozen":
        p.refuse(
            "a kernel reads an exception's attribute only if all that can arrive are of one class "
            "that has it, with the same types, and none comes from a recursive or native call; "
            "give each class its own `except`, or use str(e)"
        )
    return getattr(self.given, name)


def _exception__str__(self):
    return p.object("bytes", units=self.cause).decode("utf-8", "replace")


def _exception__format__(self, spec):
    return format(_exception__str__(self), spec)


def _exception__bool__(self):
    return True


def _exception__get__args(self):
    if self.given is ...:
        p.refuse("the arguments of this exception are not known, or differ in type; use str(e)")
    if p.kind(self.given) == "frozen":
        return self.given.args
    return (_exception__str__(self),) if self.given is None else self.given


def _exception__repr__(self):
    if p.kind(self.given) == "frozen":
        return repr(self.given)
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

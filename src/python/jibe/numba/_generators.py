"""Generators that Python iterates over. A kernel's generator cannot outlive its call, so the call
runs on a thread of its own, and waits at each `yield` until the next item is wanted."""

import contextvars
import functools
import inspect
import threading
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

from .. import _core
from .._errors import TypingError
from .._extending.argument_types import ArgumentType
from .._extending.choosers import add_chooser, by_types
from .._extending.generated import Generated
from .._operator import Operator
from ._dispatcher import Dispatcher
from ._typeof import as_plain


class _Ending:
    def __init__(self, error: BaseException | None) -> None:
        self.error = error


class _Producer(threading.Thread):
    def __init__(self, driver: Operator, args: tuple[Any, ...]) -> None:
        super().__init__(name="jibe-generator", daemon=True)
        self._call = functools.partial(contextvars.copy_context().run, driver, *args)
        self.items: SimpleQueue[Any] = SimpleQueue()
        self.wants_more: SimpleQueue[bool] = SimpleQueue()

    def run(self) -> None:
        try:
            self._call()
            self.items.put(_Ending(None))
        except BaseException as error:
            self.items.put(_Ending(error))


def _hand_over(item: object) -> bool:
    producer: Any = threading.current_thread()
    producer.items.put(item)
    return bool(producer.wants_more.get())


def _choose_hand_over(item: ArgumentType) -> Operator:
    native = Generated("hand_over")
    _core.register_native(native, str(item), "bool", _hand_over)
    return native


_HAND_OVER = Generated("hand_over")
add_chooser(_HAND_OVER, by_types(_choose_hand_over), "yield")


def _items_of(producer: _Producer) -> Iterator[Any]:
    producer.start()
    try:
        while not isinstance(item := producer.items.get(), _Ending):
            yield as_plain(item)
            producer.wants_more.put(True)
    finally:
        producer.wants_more.put(False)
    if item.error:
        raise item.error


class GeneratorDispatcher(Dispatcher):
    @functools.cached_property
    def _driver(self) -> Operator:
        body = ["for item in generate(*args):", "    if not hand_over(item):", "        break"]
        return Generated(
            self.__name__, ["*args"], body, {"generate": self, "hand_over": _HAND_OVER}
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Iterator[Any]:
        bound = inspect.signature(self.py_func).bind(*args, **kwargs)
        bound.apply_defaults()
        if bound.kwargs:
            raise TypingError(
                "a generator that Python iterates over has no keyword-only parameters"
            )
        if any(map(_holds_shared_container, bound.args)):
            # The call would hold the lock of all such containers for as long as it waits.
            raise TypingError("a generator that Python iterates over cannot take a typed container")
        return _items_of(_Producer(self._driver, bound.args))


def _holds_shared_container(given: object) -> bool:
    items = (
        given.values()
        if isinstance(given, dict)
        else given
        if isinstance(given, tuple | list)
        else ()
    )
    return isinstance(given, _core.Container) or any(map(_holds_shared_container, items))

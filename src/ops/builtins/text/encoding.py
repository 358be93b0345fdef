"""Making `bytes`, and converting between them and `str`."""

import numpy as np

from jibe import primitives as p
from ops.builtins.text.building import _finished, _integer, _is_bytes, _is_str, _only_str


def _bytes_literal(codes):
    return p.text_bytes(codes)


def _codec_number(encoding):
    """This and the next give the numbers of jit/runtime/text/codec.c."""
    name = p.constant(encoding, "an encoding")
    if name in ("utf-8", "utf8", "utf_8", "UTF-8", "UTF8"):
        return 0
    if name in ("ascii", "us-ascii", "ASCII"):
        return 1
    if name in ("latin-1", "latin1", "latin_1", "Latin-1", "iso-8859-1", "ISO-8859-1"):
        return 2
    p.refuse("a kernel has the encodings 'utf-8', 'ascii' and 'latin-1', not '{}'", name)


def _handler_number(errors):
    name = p.constant(errors, "`errors`")
    if name not in ("strict", "ignore", "replace"):
        p.refuse("`errors` is 'strict', 'ignore' or 'replace' in a kernel, not '{}'", name)
    return (name == "ignore") + 2 * (name == "replace")


def _str__encode(self, encoding="utf-8", errors="strict"):
    _only_str(self, "encode")
    out = p.text_builder()
    p.text_call("put_encoded", 0, out, self, _codec_number(encoding), _handler_number(errors))
    encoded, problem = p.text_finish(out, True)
    if errors == "strict" and problem:
        raise UnicodeEncodeError(_finished(out))
    return encoded


def _bytes__decode(self, encoding="utf-8", errors="strict"):
    out = p.text_builder()
    p.text_call("put_decoded", 0, out, self, _codec_number(encoding), _handler_number(errors))
    text, problem = p.text_finish(out, False)
    if errors == "strict" and problem:
        raise UnicodeDecodeError(text)
    return text


def _bytes__hex(self):
    out = p.text_builder()
    p.text_call("put_hex", 0, out, self)
    return _finished(out)


def _bytes_in(array):
    """Nothing else may hold the array, which is in C order."""
    units = p.view(array, (array.nbytes,), None, 0, np.uint8)
    return p.object("bytes", units=p.readonly(units))


def _method_tobytes(array):
    source = np.asarray(array)
    copy = p.allocate(source.shape, source.dtype)
    copy[...] = source
    return _bytes_in(copy)


def _bytes__new__(source=b"", encoding=None, errors="strict"):
    if _is_str(source) != (encoding is not None):
        p.refuse("bytes takes an encoding with a str, and with nothing else")
    if _is_str(source):
        return _str__encode(source, encoding, errors)
    if _is_bytes(source):
        return source
    if p.kind(source) == "scalar":
        if _integer(source) < 0:
            raise ValueError("negative count")
        return _bytes_in(p.allocate((source,), np.uint8, True))
    if p.kind(source) == "array" and source.ndim == 0:
        p.refuse("bytes of a 0-d array is ambiguous; use its method `tobytes`, or int()")
    if p.text_is_buffer(source):
        return _method_tobytes(source)
    out = p.text_builder()
    for item in source:
        if not 0 <= _integer(item) < 256:
            raise ValueError("bytes must be in range(0, 256)")
        p.text_call("put_character", 0, out, item)
    return _finished(out, True)

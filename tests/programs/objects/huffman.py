"""Huffman's code for a text, and the text back from its bits."""

import heapq
from collections import Counter

from jibe import njit


@njit
def code_for(text):
    codes = dict.fromkeys(sorted(set(text)), "")
    heap = [(count, [symbol]) for symbol, count in Counter(text).items()]
    heapq.heapify(heap)
    while len(heap) > 1:
        light, heavy = heapq.heappop(heap), heapq.heappop(heap)
        for bit, (_, symbols) in zip("01", (light, heavy), strict=True):
            for symbol in symbols:
                codes[symbol] = bit + codes[symbol]
        heapq.heappush(heap, (light[0] + heavy[0], light[1] + heavy[1]))
    return codes


@njit
def pack(text, codes):
    bits = "".join(codes[symbol] for symbol in text)
    return bytes([int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8)])


@njit
def unpack(packed, codes, length):
    symbols = {code: symbol for symbol, code in codes.items()}
    text = prefix = ""
    for byte in packed:
        for bit in format(byte, "08b"):
            prefix += bit
            if prefix in symbols and len(text) < length:
                text += symbols[prefix]
                prefix = ""
    return text


def main(rng):
    text = "".join(rng.choice(list("eeeettaaoinß "), 150))
    codes = code_for(text)
    packed = pack(text, codes)
    return codes, packed, unpack(packed, codes, len(text)) == text

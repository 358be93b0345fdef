"""A convolution, batch normalisation and pooling over a batch of images."""

import numpy as np

from jibe import njit, prange


@njit(parallel=True, fastmath=True)
def convolve(x, kernels, bias, stride=1):
    batch, channels, h, w = x.shape
    filters, _, kh, kw = kernels.shape
    out = np.empty((batch, filters, (h - kh) // stride + 1, (w - kw) // stride + 1), x.dtype)
    for n in prange(batch):
        for f in range(filters):
            for i in range(out.shape[2]):
                for j in range(out.shape[3]):
                    total = bias[f]
                    for c in range(channels):
                        for u in range(kh):
                            for v in range(kw):
                                pixel = x[n, c, i * stride + u, j * stride + v]
                                total += pixel * kernels[f, c, u, v]
                    out[n, f, i, j] = max(total, 0)
    return out


@njit
def forward(x, kernels, bias):
    y = convolve(np.pad(x, ((0, 0), (0, 0), (1, 1), (1, 1))), kernels, bias)
    y = (y - y.mean(axis=(0, 2, 3), keepdims=True)) / y.std(axis=(0, 2, 3))[:, None, None]
    n, c, h, w = y.shape
    return y.reshape(n, c, h // 2, 2, w // 2, 2).max(axis=(3, 5)).reshape(n, -1)


def main(rng):
    shapes = (2, 3, 6, 8), (4, 3, 3, 3), 4
    return forward(*[rng.standard_normal(shape, np.float32) for shape in shapes])

"""The definitions of docs/evaluation.md as plain, dense Gauss-Legendre sums. It shares no method with the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import j1

Array = Any
Request = dict[str, Any]
NODES, WEIGHTS = np.polynomial.legendre.leggauss(12)


def panels(edges: Array, frequency: float) -> tuple[Array, Array]:
    """Nodes and weights between the edges, with 12 nodes for every 10 radians."""
    cuts = np.unique(np.concatenate([np.linspace(a, b, 2 + int((b - a) * frequency / 10)) for a, b in pairwise(edges)]))
    half = np.diff(cuts)[:, None] / 2
    return (cuts[:-1, None] + half * (1 + NODES)).ravel(), (half * WEIGHTS).ravel()


def distribution(pars: dict[str, Any], name: str, frequency: float) -> tuple[Array, Array]:
    """The values of a size, or the offsets of an angle in degrees, and their weights."""
    is_angle = name in ("theta", "phi", "psi")
    centre = 0 if is_angle else pars[name]
    if name + "_pd" not in pars:
        return np.array([centre]), np.ones(1)
    shape, relative = pars[name + "_pd_type"], pars[name + "_pd"]
    sigma = relative if is_angle else relative * centre
    limit = 180 if name == "theta" else 360
    low, high = (-limit, limit) if is_angle else (1e-8, np.inf)
    reach = 1 if shape == "uniform" else pars.get(name + "_pd_nsigma", 3 if name + "_pd_n" in pars else np.inf)
    if name + "_pd_n" in pars:
        x = centre + sigma * reach * np.linspace(-1, 1, pars[name + "_pd_n"])
        x = x[(x >= low) & (x <= high) & (abs(x - centre) <= (3**0.5 if shape == "rectangle" else np.inf) * sigma)]
        weight = np.ones_like(x)
    else:
        tails = {"boltzmann": 36, "rectangle": 3**0.5, "schulz": 9 + 25 * relative}
        tail = np.expm1(relative * (6.5 + 6 * relative)) / relative if shape == "lognormal" else tails.get(shape, 9)
        low, high = max(low, centre - sigma * min(reach, tail)), min(high, centre + sigma * min(reach, tail))
        inner = [-270, -90, 90, 270] if is_angle else centre * 2.0 ** np.arange(-12, 12, 0.5)
        x, weight = panels(np.unique(np.clip([low, high, centre, *inner], low, high)), frequency + 5 / max(sigma, 1e-9))
    t = (x - centre) / sigma
    if shape in ("lognormal", "schulz"):
        exponent = -(np.log(x / centre) ** 2) / 2 if shape == "lognormal" else np.log(x / centre) + 1 - x / centre
        weight = weight * np.exp(exponent / relative**2) / x
    elif shape in ("gaussian", "boltzmann"):
        weight = weight * np.exp(-t * t / 2 if shape == "gaussian" else -abs(t))
    return x, weight / weight.sum()


def ball(x: Array) -> Array:
    safe = np.maximum(x, 0.05)
    return np.where(x < 0.05, 1 - x * x / 10 * (1 - x * x / 28), 3 * (np.sin(safe) - safe * np.cos(safe)) / safe**3)


def sinc(x: Array) -> Array:
    return np.sinc(x / np.pi)


@dataclass
class Shape:
    """F over the volume is `amplitude(qa, qb, qc, *sizes)`. `stretch` is how fast each size moves a distance."""

    sizes: tuple[str, ...]
    stretch: tuple[float, ...]
    angles: tuple[str, ...]
    volume: Callable[..., Array]
    amplitude: Callable[..., Array]


def rod(a: Array, b: Array, c: Array, radius: Array, length: Array) -> Array:
    x = np.hypot(a, b) * radius + 1e-100
    return 2 * j1(x) / x * sinc(c * length / 2)


SPHERE = Shape(("radius",), (2,), (), lambda r: 4 / 3 * np.pi * r**3, lambda a, b, c, r: ball(abs(c) * r))
SHAPES = {
    "sphere": SPHERE,
    "cylinder": Shape(("radius", "length"), (2, 1), ("theta", "phi"), lambda r, h: np.pi * r * r * h, rod),
    "ellipsoid": Shape(
        ("radius_equatorial", "radius_polar"),
        (2, 2),
        ("theta", "phi"),
        lambda e, p: 4 / 3 * np.pi * e * e * p,
        lambda a, b, c, e, p: ball(np.hypot(np.hypot(a, b) * e, c * p)),
    ),
    "rectangular_prism": Shape(
        ("length_a",),
        (3**0.5,),
        ("theta", "phi", "psi"),
        lambda side: side**3,
        lambda a, b, c, side: sinc(a * side / 2) * sinc(b * side / 2) * sinc(c * side / 2),
    ),
}


def turn(first: Array, second: Array, degrees: Array) -> tuple[Array, Array]:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return cosine * first + sine * second, cosine * second - sine * first


class Sample:
    """The intensity of one request without its resolution, for a contrast of 1, up to q = `top`."""

    def __init__(self, shape: Shape, pars: dict[str, Any], top: float) -> None:
        self.shape, self.pars = shape, pars
        rules = [distribution(pars, name, top * rate) for name, rate in zip(shape.sizes, shape.stretch, strict=True)]
        self.sizes = [grid.ravel() for grid in np.meshgrid(*(x for x, _ in rules))]
        weight = np.prod(np.meshgrid(*(w for _, w in rules)), axis=0).ravel()
        volume = shape.volume(*self.sizes)
        self.weight = 1e-4 * weight * volume**2 / (weight @ volume)
        counts = self.weight > 1e-14 * self.weight.max()
        self.extent = float(
            np.linalg.norm([x[counts].max() * k for x, k in zip(self.sizes, shape.stretch, strict=True)])
        )

    def mean(self, a: Array, b: Array, c: Array, weight: Array) -> float:
        directions = np.stack([np.ravel(x) for x in np.broadcast_arrays(a, b, c, weight)])[:, :, None]
        total = 0.0
        for part in np.array_split(directions, 1 + directions.size * self.weight.size // 4_000_000, axis=1):
            total += float(part[3, :, 0] @ self.shape.amplitude(*part[:3], *self.sizes) ** 2 @ self.weight)
        return total / float(directions[3].sum())

    def curve(self, q: float) -> float:
        if not self.shape.angles:
            return self.mean(0, 0, q, 1)
        polar, weight = panels([0, np.pi / 2], q * self.extent + 4)
        azimuth, around = (polar[:, None], weight[:, None]) if len(self.shape.angles) == 3 else (0, 1)
        across = q * np.sin(polar)
        return self.mean(
            across * np.cos(azimuth), across * np.sin(azimuth), q * np.cos(polar), around * weight * np.sin(polar)
        )

    def pattern(self, qx: float, qy: float) -> float:
        q = float(np.hypot(qx, qy))
        if not self.shape.angles:
            return self.curve(q)
        rules = [distribution(self.pars, name, np.radians(q * self.extent + 4)) for name in ("theta", "phi", "psi")]
        theta, phi, psi = np.meshgrid(*(x for x, _ in rules))
        weight = np.prod(np.meshgrid(*(w for _, w in rules)), axis=0) * abs(np.cos(np.radians(theta)))
        a, b = turn(qx, qy, self.pars["phi"])
        c, a = turn(0, a, self.pars["theta"])
        a, b = turn(a, b, self.pars.get("psi", 0))
        b, c = turn(b, c, phi)
        c, a = turn(c, a, theta)
        return self.mean(*turn(a, b, psi), c, weight)


def spin_echo(pars: dict[str, Any], length: float) -> float:
    """In real space, from a sphere's projected correlation function."""
    radius, weight = distribution(pars, "radius", 300 / pars["radius"])
    x = np.minimum(length / radius, 2)
    root = np.sqrt(1 - x * x / 4)
    overlap = root * (1 + x * x / 8) + x * x / 2 * (1 - x * x / 16) * np.log(x / (2 + 2 * root))
    return float(1.5e-4 * weight @ (radius**4 * (overlap - 1)) / (weight @ radius**3))


def value_at(shape: Shape, request: Request, point: int, stretch: float = 1) -> float:
    """One point of a batch line, with its q times `stretch`."""
    pars = request["pars"]
    if "spin_echo_length" in request:
        return spin_echo(pars, request["spin_echo_length"][point])
    if "qx" in request:
        qx, qy = stretch * request["qx"][point], stretch * request["qy"][point]
        q, along, across = np.hypot(qx, qy), request.get("dq_parallel", 0), request.get("dq_perpendicular", 0)
        sample = Sample(shape, pars, q + 3 * max(along, across))
        if along == 0:
            return sample.pattern(qx, qy)
        phase = max(along, across) * sample.extent
        r, weight = panels([0, 3], phase / 2)
        angles = np.linspace(0, 2 * np.pi, 10 + int(2 * phase), endpoint=False)[:, None]
        x, y = turn(q + along * r * np.cos(angles), across * r * np.sin(angles), -np.degrees(np.arctan2(qy, qx)))
        return float(
            np.average(np.vectorize(sample.pattern)(x, y).mean(axis=0), weights=weight * r * np.exp(-r * r / 2))
        )
    q = stretch * request["q"][point]
    if "slit_length" in request:
        sample = Sample(shape, pars, q + request["slit_length"])
        u, weight = panels([0, *(request["slit_length"] * 2.0 ** np.arange(-10, 1))], sample.extent / 2)
        return float(np.average([sample.curve(np.hypot(q, one)) for one in u], weights=weight))
    sigma = request["dq"][point] if "dq" in request else 0
    sample = Sample(shape, pars, q + 3 * sigma)
    t, weight = panels([-2.5, 3], sigma * sample.extent / 2) if sigma else (np.zeros(1), np.ones(1))
    return float(np.average([sample.curve(abs(q + one * sigma)) for one in t], weights=weight * np.exp(-t * t / 2)))

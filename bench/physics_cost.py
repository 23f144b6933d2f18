#!/usr/bin/env python3
"""Time requests with and without each piece of physics that docs/physics.md describes, and print a table.

Each is one call of an evaluator that has been used before, with a width or a size changed on every call.
"""

import argparse
import math

from timing import Workload, add_options, time_clsas

CURVE: Workload = {"q_log": [0.002, 0.3, 200], "dq_over_q": 0.05}
LISTED = {"radius_pd_n": 35}


def request(model: str, points: Workload, **pars: object) -> Workload:
    varied = "radius_pd" if "radius_pd" in pars else "radius"
    return {"id": model, "model": model, "pars": pars, "vary": varied} | points


def changed(work: Workload, **pars: object) -> Workload:
    return work | {"pars": work["pars"] | pars}


def bell(width: float, rows: int) -> Workload:
    steps = [6 * row / (rows - 1) - 3 for row in range(rows)]
    return {"offset": [width * step for step in steps], "weight": [math.exp(-step * step / 2) for step in steps]}


def comparisons() -> dict[str, tuple[Workload, Workload]]:
    dense = request("sphere@hardsphere", CURVE, radius=80, radius_pd=0.15, volfraction=0.35)
    listed = changed(dense, **LISTED)
    charged = request("sphere@hayter_msa", CURVE, radius=25, radius_pd=0.15)
    rods = request("cylinder@hardsphere", CURVE, radius=20, length=200, radius_pd=0.15)
    spheres = request("sphere", CURVE, radius=300, radius_pd=0.15, scale=0.05)
    dilute_rods = request("cylinder", CURVE, radius=20, length=400, radius_pd=0.15, scale=0.1)
    slit = request("sphere", {"q_log": CURVE["q_log"]}, radius=300, radius_pd=0.15)
    slab = {"sample_thickness": 0.2, "wavelength": 8}
    aligned = request("cylinder", {"detector": [0.2, 128]}, radius=20, length=400, radius_pd=0.15, theta=80)
    nematic = changed(aligned, orientation_type="maier_saupe", orientation_kappa=8)
    pairs: dict[str, tuple[Workload, Workload]] = {}
    for name, plain, modes in [
        ("spheres", dense, (2, 3)),
        ("a list of 35 spheres", listed, (2, 3)),
        ("charged spheres", charged, (2,)),
        ("rods", rods, (2,)),
        ("rods with two continuous sizes", changed(rods, length_pd=0.15), (2,)),
    ]:
        pairs |= {f"Mode {mode}, {name}": (plain, changed(plain, structure_factor_mode=mode)) for mode in modes}
    return pairs | {
        "A profile of 61 rows, beside a pinhole": (spheres, spheres | {"resolution_profile": bell(1, 61)}),
        "Two profiles of 61 rows, beside a slit": (
            slit | {"slit_length": 0.1, "slit_width": 0.002},
            slit | {"length_profile": bell(0.03, 61), "resolution_profile": bell(0.001, 61)},
        ),
        "Multiple scattering, spheres": (spheres, spheres | slab),
        "Multiple scattering, a list of 35 spheres": (changed(spheres, **LISTED), changed(spheres, **LISTED) | slab),
        "Multiple scattering, rods": (dilute_rods, dilute_rods | slab),
        "Maier-Saupe, beside a jitter of 15°": (changed(aligned, theta_pd=15, phi_pd=15), nematic),
        "Maier-Saupe, beside no spread": (aligned, nematic),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    options = parser.parse_args()
    print("| Request | Without (ms) | With (ms) | Ratio |\n|---|--:|--:|--:|")
    for name, pair in comparisons().items():
        plain, full = (time_clsas(work, options) for work in pair)
        print(f"| {name} | {plain:.2f} | {full:.2f} | {full / plain:.1f} |", flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs the test values of sasmodels' own models through install(). Exits 1 if any but the known ones differ."""

import sys
import unittest
import warnings

from sasmodels import model_test

from clprog import sas

# docs/differences.md says why sasmodels' values for these are off.
TOO_COARSE = {"bcc_paracrystal", "fcc_paracrystal", "sc_paracrystal", "superball"}


def main() -> int:
    warnings.simplefilter("ignore")  # some of the tests lie beyond a model's limits, where sasmodels answers
    sas.install()
    result = unittest.TestResult()
    model_test.make_suite(["dll"], ["all"]).run(result)
    failures = {vars(test)["info"].id: report for test, report in result.failures}
    faults = [report for _, report in result.errors] + [failures[name] for name in failures.keys() - TOO_COARSE]
    faults += [
        f"{name} gave sasmodels' own values, so it did not run on our engine" for name in TOO_COARSE - {*failures}
    ]
    print(*faults, f"{result.testsRun} models of sasmodels: {len(failures)} differ, {len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

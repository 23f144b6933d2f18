import os

import pytest

os.environ["SAS_OPENCL"] = "none"  # the peer is sasmodels' compiled C
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(autouse=True)
def sasmodels_as_it_was():
    from clprog import sas

    yield
    sas.uninstall()

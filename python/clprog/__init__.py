"""clprog for Python. `clprog.sas` evaluates and fits small-angle scattering models."""

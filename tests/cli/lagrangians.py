"""What the tests of Lagrangian models share."""
import functools
import subprocess

import numpy as np
import pytest
from conftest import ENVIRONMENT, PROGRAM, ROOT
from scipy.integrate import solve_ivp


@functools.cache
def lacks_ginac():
    done = subprocess.run([PROGRAM, "check", ROOT / "inputs/rlc_circuit.yaml"], env=ENVIRONMENT, capture_output=True,
                          stdin=subprocess.DEVNULL, text=True, timeout=60)
    return done.returncode == 2 and "built without GiNaC" in done.stderr


def require_ginac():
    if lacks_ginac():
        pytest.skip("this build has no GiNaC, and so no Lagrangian models")


@pytest.fixture
def ginac():
    require_ginac()


def deck(coordinates, lagrangian, *analyses, probes=None, **model):
    """Without `probes`, each coordinate has one."""
    names = coordinates.split()
    probes = {name: name for name in names} if probes is None else probes
    return {"lagrangian": {"coordinates": names, "L": lagrangian, **model},
            "probes": {name: {"expression": text} for name, text in probes.items()}, "analyses": list(analyses)}


def transient(duration, dt=0.05, name="transient", **initial):
    return {"name": name, "type": "transient", "dt": dt, "duration": duration, "initial": initial}


def integrate(rates, start, times, method="DOP853", **options):
    options = {"rtol": 1e-12, "atol": 1e-13} | options
    return solve_ivp(rates, (times[0], times[-1]), start, t_eval=times, method=method, **options).y


def assert_close(got, expected, tolerance):
    """Relative to the largest expected value."""
    assert np.abs(np.asarray(got) - expected).max() <= tolerance * np.abs(expected).max()

"""Equilibria of Lagrangian models, their stability and their small motions."""
import numpy as np
import pytest
from lagrangians import deck, ginac  # noqa: F401

pytestmark = pytest.mark.usefixtures("ginac")


def modal(name="modal", kind="modal", **about):
    return {"name": name, "type": kind, "about": about}


def omegas(result):
    return 2 * np.pi * np.array(result["frequency"], float)


def test_a_pendulum_hangs_or_stands(strutt):
    run = strutt.run(deck("a", "a_dot^2/2 + cos(a)", modal("near", a=1.5), modal("top", a=2), dissipation="0.1*a_dot^2",
                          forces={"a": "0.3*cos(2*t)"}))
    near, top = run.analyses["near"], run.analyses["top"]
    assert near["equilibrium"]["a"] == pytest.approx(0, abs=1e-12) and near["stability"] == "asymptotic"
    assert omegas(near) == pytest.approx([1]) and near["damping_ratio"] == pytest.approx([0.1])
    assert top["equilibrium"]["a"] == pytest.approx(np.pi) and top["stable"] is False and top["frequency"] == [None]
    assert top["growth_rate"] == pytest.approx([1]) and top["largest_real_part"] == pytest.approx(1.01**0.5 - 0.1)
    assert run.warnings == {"unstable_equilibrium"}


def test_a_steady_force_moves_the_equilibrium(strutt):
    result = strutt.run(deck("x", "x_dot^2 - x^2/2 - x^4/4", modal(), forces={"x": 10})).analyses["modal"]
    assert result["equilibrium"] == {"x": pytest.approx(2)} and result["stability"] == "marginal"
    assert result["matrices"]["mass"] == [[2]] and result["matrices"]["stiffness"] == [[pytest.approx(13)]]


def test_a_free_cart_is_neutral(strutt):
    cart = "(4*x_dot^2 + a_dot^2)/2 + x_dot*a_dot*cos(a) + 3*cos(a)"
    run = strutt.run(deck("x a", cart, modal(x=5, a=0.4), modal("damped", "complex_modal")))
    result = run.analyses["modal"]
    assert result["stable"] is None and result["stability"] == "neutral"
    assert omegas(result) == pytest.approx([0, 2]) and result["damping_ratio"] == [None, 0]
    assert omegas(run.analyses["damped"]) == pytest.approx([2])


@pytest.mark.parametrize("damping, stable", [(0, True), (0.1, False)])
def test_gyroscopic_forces_hold_a_summit_until_there_is_damping(strutt, damping, stable):
    model = deck("x y", "(x_dot^2 + y_dot^2 + x^2 + y^2)/2 + 1.5*(x*y_dot - y*x_dot)", modal(),
                 dissipation=f"{damping}*(x_dot^2 + y_dot^2)/2")
    run = strutt.run(model)
    roots = sorted(np.roots([1, damping + 3j, -1]), key=abs)
    result = run.analyses["modal"]
    assert result["stable"] is stable and "complex_modes" in run.warnings
    assert omegas(result) == pytest.approx(np.abs(roots))
    assert result["damping_ratio"] == pytest.approx(-np.real(roots) / np.abs(roots), abs=1e-12)


@pytest.mark.parametrize("load, status", [(1, 0), (2, 3)])
def test_a_follower_force_flutters_and_then_has_no_steady_state(strutt, load, status):
    harmonic = {"type": "harmonic", "frequencies": [0.2], "forces": {"x": 3}}
    run = strutt.run(deck("x y", "(x_dot^2 + y_dot^2 - x^2 - 4*y^2)/2", modal(kind="complex_modal"), harmonic,
                          dissipation="0.05*(x_dot^2 + y_dot^2)", forces={"x": f"-{load}*y", "y": f"{load}*x"}),
                     status=status)
    assert run.analyses["modal"]["stable"] is (status == 0)
    if status == 0:
        s = 0.4j * np.pi
        y = np.linalg.solve((s * s + 0.1 * s) * np.eye(2) + [[1, load], [-load, 4]], [3, 0])[1]
        probe = run.analyses["harmonic"]["probes"]["y"]
        assert probe["amplitude"] + probe["phase"] == pytest.approx([abs(y), -np.degrees(np.angle(y))])


def test_a_sweep_finds_the_peak(strutt):
    sweep = {"type": "harmonic", "sweep": {"from": 0.01, "to": 1, "points": 8}, "forces": {"q": 1}}
    run = strutt.run(deck("q", "(q_dot^2 - q^2)/2", sweep, dissipation="0.002*q_dot^2", probes={"v": "q_dot"}))
    peaks = run.analyses["harmonic"]["probes"]["v"]["peaks"]
    assert peaks["frequency"] + peaks["amplitude"] == pytest.approx([1 / (2 * np.pi), 250], rel=1e-4)


@pytest.mark.parametrize("constraint", ["x*x_dot + y*y_dot", "x_dot*x/y + y_dot", "x^2 + y^2 - 4"])
def test_a_constraint_force_gives_stiffness(strutt, constraint):
    result = strutt.run(deck("x y", "(x_dot^2 + y_dot^2)/2 - 18*y", modal(x=1.2, y=-1.6),
                             constraints=[constraint])).analyses["modal"]
    assert result["equilibrium"] == pytest.approx({"x": 0, "y": -2}, abs=1e-8)
    assert omegas(result) == pytest.approx([3]) and result["matrices"]["coordinates"] == ["x"]


def test_what_a_linear_model_cannot_show_is_warned_of(strutt):
    def warnings(potential, dissipation):
        return strutt.run(deck("q", f"q_dot^2/2 - {potential}", modal(), dissipation=dissipation)).warnings
    assert warnings("q^2/2", "0.1*abs(q_dot)") == {"not_differentiable"}
    assert warnings("q^2/2 - max(0, q - 1)^2", "abs(q_dot)^3") == set()
    assert warnings("(1 + 0.1*cos(2*t))*q^2/2", "-0.1*q_dot^2") == {"frozen_time", "negative_damping",
                                                                    "unstable_equilibrium"}


def test_a_falling_body_has_no_equilibrium(strutt):
    assert "no equilibrium was found" in strutt.run(deck("z", "z_dot^2/2 - 9.81*z", modal()), status=3).stderr

"""Invariants, the Hamilton-Jacobi problem and extremals, against what is known in closed form."""
import numpy as np
import pytest
from conftest import ROOT
from lagrangians import assert_close, deck, ginac  # noqa: F401
from scipy.optimize import brentq, minimize_scalar

pytestmark = pytest.mark.usefixtures("ginac")


def example(strutt, name, *arguments, status=0):
    return strutt.run(ROOT / f"inputs/{name}.yaml", *arguments, status=status)


def invariants(**candidates):
    return {"type": "invariants", "candidates": candidates}


def field(name, **velocities):
    return {"name": name, "type": "hamilton_jacobi", "velocity_field": velocities}


def extremal(start, end, **more):
    return {"type": "extremal", "from": {"t": start[0], "q": start[1]}, "to": {"t": end[0], "q": end[1]}, **more}


def test_keplers_invariants_are_proved_but_not_in_involution(strutt):
    result = strutt.run(deck("x y", "(x_dot^2 + y_dot^2)/2 + k/r",
                             invariants(h="h", lenz="y_dot*h - k*x/r", nearly="y_dot*h - 1.000001*k*x/r"),
                             parameters={"k": 2}, definitions={"h": "x*y_dot - y*x_dot", "r": "sqrt(x^2 + y^2)"})
                        ).analyses["invariants"]
    assert result["conserved"] == {"h": True, "lenz": True, "nearly": False} and result["energy"]["conserved"]
    assert [one["method"] for one in result["candidates"].values()] == ["symbolic", "symbolic", "numerical"]
    assert not result["involution"]["holds"] and result["involution"]["pairs"][0]["names"] == ["h", "lenz"]


def test_the_brackets_balance_under_drag(strutt):
    run = example(strutt, "fluid_resistance")
    f = run.analyses["invariants"]["candidates"]["f"]
    assert f["conserved"] and f["method"] == "symbolic"
    assert f["poisson_bracket"] == f["dissipative_bracket"] == "k*exp(k*q/m)*q_dot^2"
    assert run.analyses["invariants"]["energy"]["rate"] == "-k*q_dot^3"
    assert run.analyses["family"]["solves"] and run.analyses["family"]["deviation"] < 1e-7
    solution = run.table("computed/solution.csv")
    assert_close(solution["velocity"], 3 * np.exp(-solution["coordinate"] / 4), 1e-8)
    assert_close(solution["action"], 24 * (1 - np.exp(-solution["coordinate"] / 4)), 1e-8)


def test_cyclic_coordinates_are_found_unasked(strutt):
    model = deck("r phi z w", "m*(vx^2 + vy^2 + z_dot^2 + w_dot^2)/2 - r^2", invariants(p="m*z_dot*exp(c*t/m)"),
                 parameters={"m": 2, "c": 0.6}, dissipation="c*z_dot^2/2 + w_dot^4/4",
                 definitions={"vx": "r_dot*cos(phi) - r*sin(phi)*phi_dot", "vy": "r_dot*sin(phi) + r*cos(phi)*phi_dot"})
    run = strutt.run(model)
    cyclic = run.summary["model"]["cyclic"]
    assert {name: one["decay_rate"] for name, one in cyclic.items()} == {"phi": 0, "z": pytest.approx(0.3), "w": None}
    assert cyclic["phi"]["momentum"] == "m*r^2*phi_dot" and cyclic["w"]["rate"] == "-w_dot^3"
    assert run.analyses["invariants"]["conserved"]["p"] and run.analyses["invariants"]["cyclic"] == cyclic


def test_a_verdict_without_a_proof_says_so(strutt):
    run = strutt.run(deck("q", "(q_dot^2 - q^2)/2 - max(0, q - 500)^2", invariants(soft="q_dot^2 + q^2")))
    assert run.analyses["invariants"]["conserved"] == {"soft": False}  # only far from the origin
    run = strutt.run(deck("q", "q_dot^2/2 - exp(q/2)^2", invariants(e="q_dot^2/2 + exp(q/3)*exp(2*q/3)")))
    energy = run.analyses["invariants"]["candidates"]["e"]
    assert energy["conserved"] and energy["method"] == "numerical"


def test_invariants_under_a_rolling_constraint(strutt):
    model = deck("x y a", "(x_dot^2 + y_dot^2 + a_dot^2)/2",
                 invariants(speed="x_dot*cos(a) + y_dot*sin(a)", px="x_dot"),
                 constraints=["x_dot*sin(a) - y_dot*cos(a)"])
    result = strutt.run(model).analyses["invariants"]
    assert result["conserved"] == {"speed": True, "px": False}
    assert {name: one["conserved"] for name, one in result["cyclic"].items()} == {"x": False, "y": False, "a": True}


def test_candidate_fields(strutt):
    family = {"parameters": {"a": 1, "b": 3}}
    start = {"initial": {"x": 1, "y": 1}, "dt": 0.1, "duration": 2}
    run = strutt.run(deck("x y", "(x_dot^2 + y_dot^2)/2",
                          field("right", x="a - 2*x", y="b - y") | family | start,
                          field("one_member", x="a - 2*a*x", y="b - y") | family,
                          field("closed", x="-x", y="-y") | start,
                          field("curl", x="y", y="-x"),
                          field("timed", x="exp(-2*t)", y="y/(exp(t) - 1)"), dissipation="x_dot^2 + y_dot^2/2"))
    assert {name: (one["closed"], one["solves"]) for name, one in run.analyses.items()} == {
        "right": (True, True), "one_member": (True, False), "closed": (True, False), "curl": (False, False),
        "timed": (True, True)}
    assert run.analyses["right"]["probes"]["y"]["final"] == pytest.approx(3 - 2 * np.exp(-2))
    assert run.analyses["right"]["deviation"] < 1e-7 and run.analyses["closed"]["deviation"] > 0.1


def test_a_computed_solution_ends_at_a_turning_point(strutt):
    run = strutt.run(deck("q", "(q_dot^2 - q^2)/2", {"type": "hamilton_jacobi", "through": {"q_dot": -1}, "to": -1.3}))
    solution, path = run.table("hamilton_jacobi/solution.csv"), run.table("hamilton_jacobi/history.csv")
    assert_close(solution["velocity"], -np.sqrt(1 - solution["coordinate"]**2), 1e-7)
    assert_close(path["q"], -np.sin(path["time"]), 1e-7)
    assert run.warnings == {"turning_point"} and -1 < solution["coordinate"][-1] < -0.99


def test_calogero_moser_is_reduced_solved_and_rebuilt(strutt):
    run = example(strutt, "calogero_moser")
    solution = run.table("computed/solution.csv")
    r = solution["coordinate"]
    assert_close(solution["velocity"], np.sqrt(10.75 - 2 / r**2 - 2 * r), 1e-8)
    for name in ("computed", "family"):
        path, result = run.table(f"{name}/history.csv"), run.analyses[name]
        assert_close(path["a"] + path["b"], 0.5 * path["time"], 1e-7)
        assert result["solves"] and result["deviation"] < 1e-7 and result["momentum"] == 0.5
    assert run.analyses["family"]["method"]["solves"] == "symbolic"
    assert run.analyses["invariants"]["involution"]["holds"]


def test_shortest_paths(strutt):
    assert example(strutt, "shortest_path_plane").analyses["extremal"]["action"] == pytest.approx(5, rel=1e-10)
    helix = example(strutt, "shortest_path_cylinder").analyses["once_round"]
    assert helix["action"] == pytest.approx(np.hypot(4 + 4 * np.pi, 3), rel=1e-10) and helix["minimum"]
    probes = example(strutt, "shortest_path_catenoid").analyses["extremal"]["probes"]
    assert [probes["clairaut"][key] for key in ("min", "max")] == pytest.approx([np.cosh(probes["z"]["min"])] * 2)


def test_snells_law(strutt):
    result = example(strutt, "snell").analyses["extremal"]
    best = minimize_scalar(lambda y: np.hypot(1, y) + 1.5 * np.hypot(2, 2 - y), tol=1e-12)
    assert result["action"] == pytest.approx(best.fun, rel=1e-10)
    sine = result["probes"]["n_sine"]
    assert [sine["min"], sine["max"]] == pytest.approx([best.x / np.hypot(1, best.x)] * 2)


def test_the_soap_film_has_two_shapes_and_then_none(strutt):
    for gap, analyses in ((1, ("stable", "unstable")), (1.325, ("stable",))):
        run = strutt.run(ROOT / "inputs/soap_film.yaml", "--set", f"lagrangian.parameters.gap={gap}",
                         *(["--set", "analyses.unstable.guess={}"] if gap > 1 else []))
        for name in analyses:
            waist = brentq(lambda c: c * np.cosh(gap / (2 * c)) - 1, 0.5524, 1 if name == "stable" else 0.1)
            result = run.analyses[name]
            assert result["probes"]["radius"]["min"] == pytest.approx(waist, rel=1e-7)
            assert result["action"] == pytest.approx(np.pi * waist * (gap + waist * np.sinh(gap / waist)), rel=1e-10)
            assert result["minimum"] is (name == "stable")
    torn = example(strutt, "soap_film", "--set", "lagrangian.parameters.gap=1.326", status=3)
    assert torn.stderr.count("no extremal was found") == 2


@pytest.mark.parametrize("end, minimum", [(3, True), (3.3, False), (40, False)])
def test_an_oscillators_action_is_least_for_half_a_period(strutt, end, minimum):
    result = strutt.run(deck("q", "(q_dot^2 - q^2)/2", extremal((0, 0), (end, 1)))).analyses["extremal"]
    assert result["action"] == pytest.approx(0.5 / np.tan(end), rel=1e-9) and result["minimum"] is minimum


def test_no_path_joins_conjugate_points(strutt):
    assert "no extremal" in strutt.run(deck("q", "(q_dot^2 - q^2)/2", extremal((0, 0), ("pi", 1))), status=3).stderr


def test_the_brachistochrone_from_its_cusp(strutt):
    run = strutt.run(deck("q", "sqrt((1 + q_dot^2)/q)", extremal((0, 0), ("pi", 2))))
    assert run.analyses["extremal"]["action"] == pytest.approx(np.pi * 2**0.5, rel=1e-8)
    assert run.analyses["extremal"]["minimum"]


def test_a_steep_path_does_not_leap_the_pole_of_its_lagrangian(strutt):
    """A geodesic of the hyperbolic plane."""
    run = strutt.run(deck("q", "sqrt(1 + q_dot^2)/q", extremal((0, 0.1), (3, 0.2))))
    assert run.analyses["extremal"]["action"] == pytest.approx(np.arccosh(1 + 9.01 / 0.04), rel=1e-9)

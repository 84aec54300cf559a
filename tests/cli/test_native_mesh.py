"""A converted mesh stands for its source on any number of ranks, and a faulty one is named."""
import json

import h5py
import numpy as np
import pytest
from textbook import close, datasets

# A steel bar of four bricks, with a face at its end. The numbers have gaps and do not ascend.
NODES = {100 - 3 * (4 * i + k): (i, y, z)
         for i in range(5) for k, (y, z) in enumerate([(0, 0), (1, 0), (1, 1), (0, 1)])}
IDS = list(NODES)
SOURCE = "\n".join([
    "*NODE", *(f"{n}, {x}, {y}, {z}" for n, (x, y, z) in NODES.items()),
    "*ELEMENT, TYPE=C3D8, ELSET=Bar", *(", ".join(map(str, [10 + i, *IDS[4 * i:4 * i + 8]])) for i in range(4)),
    "*NSET, NSET=Root/1", ", ".join(map(str, IDS[:4])), "*SURFACE, NAME=End", "13, S2", "*MATERIAL, NAME=Steel", ""])


def bar(file):
    return {"mesh": {"file": file}, "materials": {"steel": {"E": 2e11, "nu": 0, "density": 7850}},
            "elements": [{"type": "solid", "group": "BAR", "material": "steel"}],
            "supports": [{"at": "root/1", "fix": "all"}],
            "probes": {"u": {"quantity": "displacement", "at": IDS[-1], "dof": "ux"}},
            "analyses": [{"type": "static", "loads": [{"type": "pressure", "group": "end", "value": 1e6}]}]}


@pytest.fixture
def native(strutt):
    (strutt.folder / "bar.inp").write_text(SOURCE)
    strutt.command("convert", "bar.inp", "bar.h5")
    return strutt.folder / "bar.h5"


@pytest.mark.parametrize("ranks", [1, 3])
def test_it_gives_the_results_of_its_source(strutt, native, ranks):
    source, run = strutt.run(bar("bar.inp")), strutt.run(bar("bar.h5"), ranks=ranks)
    close(run.analyses["static"]["probes"]["u"]["value"], -1e6 * 4 / 2e11, 1e-10)
    assert "unused_keywords" in run.warnings == source.warnings
    found = datasets(run)
    for name, data in datasets(source).items():
        if "mesh/" in name:
            assert np.array_equal(found[name], data), name


def test_it_is_described_like_its_source(strutt, native):
    found, expected = (json.loads(strutt.command("mesh", name, "--json").stdout) for name in ("bar.h5", "bar.inp"))
    assert found == expected and found["cells"] == {"hex8": 4}


def test_a_file_written_from_the_manual_is_read(strutt):
    with h5py.File(strutt.folder / "line.h5", "w") as file:
        file.attrs.update({"content": "strutt mesh", "format": 1, "names_ignore_case": 0})
        file.update({"nodes/id": [7, 9], "nodes/coordinates": [[0, 0, 0], [2, 0, 0]], "cells/id": [1],
                     "cells/type": [3], "cells/derived": [0], "cells/nodes": [0, 1], "groups/names": "rod\nfoot",
                     "groups/cell_count": [1, 0], "groups/cells": [0], "groups/node_count": [0, 1],
                     "groups/nodes": [0]})
    run = strutt.run({"mesh": {"file": "line.h5"}, "dofs": ["ux"], "materials": {"m": {"E": 100, "nu": 0}},
                      "elements": [{"type": "truss", "group": "rod", "material": "m", "area": 3}],
                      "supports": [{"at": "foot", "fix": "all"}],
                      "probes": {"u": {"quantity": "displacement", "at": 9, "dof": "ux"}},
                      "analyses": [{"type": "static", "loads": [{"type": "force", "at": 9, "dof": "ux", "value": 6}]}]})
    close(run.analyses["static"]["probes"]["u"]["value"], 6 * 2 / (100 * 3), 1e-12)


@pytest.mark.parametrize("name, values, words, ranks", [
    ("cells/nodes", [20] * 32, "positions run from 0 to 19", 2),
    ("cells/nodes", [0] * 31, "shorter", 1),
    ("cells/type", [99] * 5, "VTK type 99", 1),
    ("nodes/id", [1] * 20, "defined twice", 1),
    ("nodes/coordinates", [0.0] * 60, "three values", 1),
    ("groups/cells", None, "incomplete or damaged", 2)])
def test_a_faulty_list_is_named(strutt, native, name, values, words, ranks):
    with h5py.File(native, "r+") as file:
        del file[name]
        if values is not None:
            file[name] = values
    strutt.refuses(bar("bar.h5"), "bar.h5", words, ranks=ranks)


def test_a_later_format_and_a_cut_off_file_are_refused(strutt, native):
    with h5py.File(native, "r+") as file:
        file.attrs["format"] = 2
    strutt.refuses(bar("bar.h5"), "bar.h5", "format 2")
    native.write_bytes(native.read_bytes()[:3000])
    strutt.refuses(bar("bar.h5"), "bar.h5", "cut off")


def test_converting_replaces_only_a_native_mesh(strutt, native):
    strutt.command("convert", "bar.inp", "bar.h5")
    assert "not replaced" in strutt.command("convert", "bar.h5", "bar.inp", status=2).stderr
    assert (strutt.folder / "bar.inp").read_text() == SOURCE
    assert "missing/bar.h5" in strutt.command("convert", "bar.inp", "missing/bar.h5", status=3).stderr


def test_resuming_notices_a_changed_mesh(strutt, native):
    strutt.run(bar("bar.h5"), output="out")
    with h5py.File(native, "r+") as file:
        file["nodes/coordinates"][-1, 0] = 4.5
    assert "have changed: bar.h5" in strutt.run(bar("bar.h5"), "--resume", output="out", status=2).stderr

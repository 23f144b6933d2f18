"""`clsas fit`, and the plots."""

import os
import shutil
import unittest
from xml.etree import ElementTree

from support import SPHERES, CommandTest, json_lines, rows

FIT = ["fit", "sphere", "sld=3.47", "sld_solvent=6.36", "radius=70", "--free", "scale", "background", "radius=20:300"]
FIT += ["radius_pd=0:0.3"]
TRUTH = {"scale": 0.01, "background": 0.002, "radius": 85, "radius_pd": 0.08}


class Fit(CommandTest):
    def test_the_simulated_spheres_are_recovered(self):
        (result,) = json_lines(self.clsas(*FIT, "--data", SPHERES, "--json"))
        for name, value in TRUTH.items():
            self.assertAlmostEqual(result["best"][name], value, delta=3 * result["stderr"][name])
        self.assertAlmostEqual(result["chi2_reduced"], 1, delta=0.3)
        self.assertEqual((result["file"], result["points"], result["warnings"]), (str(SPHERES), 120, []))
        self.assertRegex(self.clsas(*FIT, "--data", SPHERES).stdout, r"radius +8[45]\.\d+ +0\.\d+")

    def test_values_may_follow_the_files(self):
        after = self.clsas("fit", "sphere", "--data", SPHERES, *FIT[2:])
        self.assertEqual(after.stdout, self.clsas(*FIT, "--data", SPHERES).stdout)

    def test_a_bad_file_gets_its_row_and_the_rest_go_on(self):
        awkward = '=sum(1,"2").dat'
        shutil.copy(SPHERES, self.folder / awkward)
        (self.folder / "empty").touch()
        run = self.clsas(*FIT, "--data", SPHERES, "empty", awkward, status=1)
        first, empty, last = rows(run)
        self.assertEqual((empty["file"], empty["radius"], last["file"]), ("empty", "", "'" + awkward))
        self.assertIn(empty["error"], run.stderr)
        self.assertEqual((last["radius"], last["error"]), (first["radius"], ""))

    def test_faults_name_their_cause(self):
        shutil.copy(SPHERES, self.folder / "data")
        self.assert_refused(
            [
                ("fit sphere --data data", 2, "--free"),
                ("fit sphere --data data --free radius=9:1", 2, "less than"),
                ("fit sphere --data data --free radius=9", 2, "LOW:HIGH"),
                ("fit sphere --data sld=2.5 --free radius", 2, "no file"),
                ("fit sphere --data data --free radius --starts 0", 2, "whole number"),
                ("fit sphere --data data data --free radios", 1, "radius"),
                ("fit sphere --data data --free radius --dataset 1", 1, "no data set 1"),
                ("fit sphere --data data --free radius --q-range 1:2", 1, "0.004 to 0.25"),
            ]
        )


@unittest.skipUnless(shutil.which("gnuplot"), "needs gnuplot")
class Plot(CommandTest):
    def texts(self, name):
        nodes = ElementTree.parse(self.folder / name).iter("{http://www.w3.org/2000/svg}text")
        return "\n".join("".join(node.itertext()) for node in nodes)

    def test_a_name_stays_text(self):
        name = "a_1^2 `touch ran` \"'; @x $y \\n <b>&.dat"
        shutil.copy(SPHERES, self.folder / name)
        self.clsas(*FIT, "--data", name, "--plot", "|fit.svg")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {name, "|fit.svg"})
        self.assertIn(name, self.texts("|fit.svg"))
        self.assertIn("(data − model) / σ", self.texts("|fit.svg"))

    def test_each_of_many_files_gets_a_plot(self):
        self.clsas(*FIT, "--data", SPHERES, SPHERES, "--plot", "fit.png")
        for name in ("fit-1.png", "fit-2.png"):
            self.assertEqual((self.folder / name).read_bytes()[:4], b"\x89PNG")

    def test_every_kind_of_points_is_drawn(self):
        for arguments, label in [
            ("sphere --q 0.1:0.1:1", "q (1/Å)"),
            ("sphere scale=0 background=0", "I (1/cm)"),
            ("sphere --detector 0.1:9", "qy (1/Å)"),
            ("sphere --spin-echo 0:200:9 --wavelength 2", "spin-echo length"),
        ]:
            self.clsas("eval", *arguments.split(), "--plot", "plot.svg")
            self.assertIn(label, self.texts("plot.svg"))

    def test_a_failed_plot_loses_neither_the_result_nor_the_old_picture(self):
        (self.folder / "old.svg").write_text("old")
        broken = self.folder / "gnuplot"
        broken.write_text("#!/bin/sh\necho no terminal >&2\nexit 1\n")
        broken.chmod(0o755)
        environment = os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        run = self.clsas(*FIT, "--data", SPHERES, "--json", "--plot", "old.svg", status=1, env=environment)
        self.assertIn("best", json_lines(run)[0])
        self.assertIn("no terminal", run.stderr)
        self.assertEqual((self.folder / "old.svg").read_text(), "old")
        self.assertIn("absent/a.svg", self.clsas("eval", "sphere", "--plot", "absent/a.svg", status=1).stderr)

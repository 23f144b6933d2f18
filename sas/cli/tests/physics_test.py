"""The physics of docs/physics.md, from the command line and in problem files."""

import json
import sys

from support import CLSAS, ROOT, CommandTest, column, json_lines

sys.path.append(str(ROOT / "bench"))
import physics_fits  # noqa: E402

THICK = physics_fits.CASES[3]


class Physics(CommandTest):
    def test_each_fit_recovers_the_truth_where_the_plain_model_is_biased(self):
        for case in physics_fits.CASES:
            with self.subTest(case.name):
                physics_fits.simulate(CLSAS, self.folder, case)
                full, plain = (physics_fits.fit(CLSAS, self.folder, case, physics) for physics in (True, False))
                misses = [
                    max(abs(fit["best"][name] - case.truth[name]) / fit["stderr"][name] for name in names)
                    for fit, names in ((full, case.truth), (plain, case.truth.keys() & plain["best"].keys()))
                ]
                self.assertEqual(full["warnings"], [])
                self.assertLess(full["chi2_reduced"], 1.3)
                self.assertLess(misses[0], 3)
                self.assertGreater(misses[1], 5)

    def test_a_saved_fit_keeps_the_experiment_and_its_posterior_agrees(self):
        physics_fits.simulate(CLSAS, self.folder, THICK)
        (self.folder / "narrow.txt").write_text("-0.002 0\n0 1\n0.002 0\n")
        command = physics_fits.fit_command(THICK, True).split()
        options = ["--dq-over-q", 1, "--resolution-profile", "narrow.txt", "--q-range", "0.002:", "--json"]
        (first,) = json_lines(self.clsas(*command, *options, "--save", "saved.toml"))
        (self.folder / "narrow.txt").unlink()
        (again,) = json_lines(self.clsas("fit", "--problem", "saved.toml", "--json"))
        self.assert_close(list(again["best"].values()), list(first["best"].values()), 1e-4)
        self.assertAlmostEqual(again["data"][0]["tau"], 1.5e-4 * 0.02 * 25 * 144 * 0.2 * 600 * 1.029, delta=0.02)
        (posterior,) = json_lines(self.clsas("sample", "--problem", "saved.toml", "--json"))
        for name, error in first["stderr"].items():
            self.assertAlmostEqual(posterior["mean"][name], first["best"][name], delta=0.3 * error)
            self.assertAlmostEqual(posterior["sd"][name], error, delta=0.15 * error)

    def test_a_problem_file_names_its_profile_and_its_sample(self):
        physics_fits.simulate(CLSAS, self.folder, THICK)
        keys = 'length_profile = "beam.txt", sample_thickness = 0.2, wavelength = 12, transmission = "total"'
        text = 'model = "sphere"\n[values]\nradius = 600\nscale = { start = 0.02 }\n[[data]]\nfile = "data.csv"\n'
        (self.folder / "problem.toml").write_text(text + f"resolution = {{ {keys} }}\n")
        (stated,) = json_lines(self.clsas("fit", "--problem", "problem.toml", "--local", "--json"))
        command = "fit sphere radius=600 scale=0.02 --free scale --data data.csv --length-profile beam.txt"
        (typed,) = json_lines(self.clsas(*command.split(), "--local", "--json", *THICK.physics.split()))
        self.assertEqual(stated["best"], typed["best"])

    def test_a_profile_reads_the_same_from_a_file_as_from_a_batch_line(self):
        (self.folder / "scan.csv").write_text("offset,counts\r\n3,0\r\n0,5\r\n-1,1\r\n", encoding="utf-8-sig")
        (self.folder / "data.txt").write_text("0.02 9 1 0.002\n0.05 5 1 0.004\n0.08 2 1 0.005\n")
        run = self.clsas("eval", "sphere", "--data", "data.txt", "--resolution-profile", "scan.csv", "--profile-in-dq")
        case = {"model": "sphere", "q": [0.02, 0.05, 0.08], "dq": [0.002, 0.004, 0.005]}
        line = json.dumps(case | {"resolution_profile": {"offset": [-1, 0, 3], "weight": [1, 5, 0]}})
        (reply,) = json_lines(self.clsas("batch", input=line))
        self.assert_close(column(run, "I"), reply["I"])

    def test_tau_and_the_order_parameter_are_reported(self):
        run = self.clsas("eval", "sphere", "scale=0.1", "--sample-thickness", 0.1, "--wavelength", 10)
        self.assertIn("tau = 0.1875", run.stderr)
        pars = {"orientation_type": "maier_saupe", "orientation_kappa": 4.444}
        line = json.dumps({"model": "cylinder", "pars": pars, "qx": [0.01], "qy": [0.02]})
        self.assertAlmostEqual(json_lines(self.clsas("batch", input=line))[0]["order_parameter"], 0.6, places=4)

    def test_what_has_no_meaning_is_refused(self):
        (self.folder / "beam.txt").write_text("0 1\n0.1 1\n")
        self.assert_refused(
            [
                ("eval sphere --sample-thickness 0.1", 2, "wavelength"),
                ("eval sphere --detector 0.1:4 --sample-thickness 0.1 --wavelength 6", 2, "only to a 1D curve"),
                ("eval sphere --spin-echo 0:99:4 --wavelength 6 --length-profile beam.txt", 2, "only to a 1D curve"),
                ("eval sphere --length-profile beam.txt --slit-length 0.1", 2, "excludes"),
                ("eval sphere --resolution-profile beam.txt --profile-in-dq", 2, "no dq"),
                ("eval sphere --length-profile absent.txt", 1, "absent.txt"),
            ]
        )

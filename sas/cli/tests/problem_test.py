"""Problem files, saved fits and `clsas sample`."""

import csv
import shutil
import statistics
import tomllib

from support import CONTRAST, FIT, SPHERES, CommandTest, json_lines

TRUTH = {"scale": 0.01, "radius": 45, "radius_pd": 0.1, "thickness": 18, "sld_shell": 0.8, "outer_radius": 63}


class Problem(CommandTest):
    def test_the_contrast_series_is_recovered_by_a_fit_and_by_its_posterior(self):
        (fit,) = json_lines(self.clsas("fit", "--problem", CONTRAST, "--json"))
        (posterior,) = json_lines(self.clsas("sample", "--problem", CONTRAST, "--json", "--samples", "samples.csv"))
        self.assertEqual((fit["points"], fit["warnings"], posterior["warnings"]), (180, [], []))
        for name, value in (TRUTH | {"light.background": 0.95}).items():
            error = fit["stderr"][name]
            self.assertAlmostEqual(fit["best"][name], value, delta=3 * error)
            self.assertAlmostEqual(posterior["mean"][name], fit["best"][name], delta=0.3 * error)
            self.assertAlmostEqual(posterior["sd"][name], error, delta=0.1 * error)
        with (self.folder / "samples.csv").open() as file:
            outer = [float(row["radius"]) + float(row["thickness"]) for row in csv.DictReader(file)]
        self.assert_close([statistics.fmean(outer)], [posterior["mean"]["outer_radius"]])

    def test_a_saved_fit_runs_without_its_files(self):
        shutil.copy(SPHERES, self.folder / 'odd "name".dat')
        options = ["--exclude", "0.05:0.06", "--dq-over-q", "0.04", "--prior", "radius=normal:85:1", "--json"]
        (first,) = json_lines(self.clsas(*FIT, *options, "--data", 'odd "name".dat', "--save", "saved.toml"))
        (self.folder / 'odd "name".dat').unlink()
        (self.folder / "elsewhere").mkdir()
        moved = (self.folder / "saved.toml").rename(self.folder / "elsewhere" / "saved.toml")
        (again,) = json_lines(self.clsas("fit", "--problem", moved, "--json"))
        self.assertEqual((list(again["best"]), again["points"]), (list(first["best"]), first["points"]))
        self.assert_close(list(again["best"].values()), list(first["best"].values()), 1e-6)
        saved = tomllib.loads(moved.read_text())
        self.assertEqual((saved["version"], saved["result"]["best"]), (1, first["best"]))

    def test_a_file_saved_on_windows_reads_the_same(self):
        text = f'# in Å\nmodel = "sphere"\n[values]\nradius = {{}}\n[[data]]\nfile = "{SPHERES}"\n'
        replies = set()
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
            (self.folder / "problem.toml").write_text(text, encoding=encoding, newline="\r\n")
            replies.add(self.clsas("fit", "--problem", "problem.toml", "--local").stdout)
        self.assertEqual(len(replies), 1)

    def test_wrong_usage_is_refused(self):
        shutil.copy(SPHERES, self.folder / "data")
        self.assert_refused(
            [
                ("fit --problem absent.toml", 1, "absent.toml"),
                ("fit sphere --problem a.toml", 2, "excludes"),
                ("fit", 2, "--problem"),
                ("sample sphere --free radius --data data data", 2, "one data set"),
                ("sample sphere --free radius --data data --prior radius=log", 1, "range above 0"),
                ("sample sphere --free radius --data data --prior scale=log", 2, "--free"),
            ]
        )

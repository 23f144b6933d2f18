"""Data files and weight tables, as the commands read them."""

import json

from support import CommandTest

FLAT = ("fit", "power_law", "scale=0", "--free", "background", "--json", "--data")


class Masks(CommandTest):
    def test_a_fit_leaves_masked_points_out_where_there_are_no_errors(self):
        (self.folder / "a").write_text("q I mask\n0.1 1 0\n0.2 900 1\n0.3 2 0\n0.4 3 0\n")
        self.assert_close([json.loads(self.clsas(*FLAT, "a").stdout)["best"]["background"]], [2], 1e-3)

    def test_a_range_of_masked_points_is_not_fitted(self):
        (self.folder / "a").write_text("q I dI mask\n0.1 1 1 0\n0.2 9 1 1\n0.3 8 1 1\n0.4 7 1 1\n")
        run = self.clsas(*FLAT, "a", "--q-range", "0.15:", status=1)
        self.assertIn("every point of the data is masked", run.stdout + run.stderr)

    def test_notices_speak_only_of_the_points_in_range(self):
        (self.folder / "a").write_text("q I shadow\n0.1 1 0.1\n0.2 1 1\n")
        self.assertIn("shadow", self.clsas("eval", "sphere", "--data", "a").stderr)
        self.assertEqual(self.clsas("eval", "sphere", "--data", "a", "--q-range", "0.15:").stderr, "")

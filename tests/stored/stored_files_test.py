"""What users stored with an earlier release still opens, and gives the numbers that it gave then.

The files in version1/ were made with the release that brought each format. Never edit them.
"""

import json
import shutil
from pathlib import Path

from support import CommandTest, column, json_lines

STORED = Path(__file__).parent / "version1"


class Version1Test(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)

    def assert_stored_fit(self, problem):
        fit = json.loads(self.clsas("fit", "--problem", problem, "--json").stdout)
        self.assertEqual(fit["points"], 25)
        self.assert_close([fit["chi2_reduced"], fit["best"]["diameter"]], [0.7358201, 44.08283], 1e-5)

    def test_model_table_with_a_weight_table(self):
        run = self.clsas("eval", "./rod.toml", "length_pd=@lengths.txt", "--q", "0.01:0.1:2")
        self.assert_close(column(run, "I"), [303.65888855, 11.894880114], 1e-6)

    def test_batch_lines(self):
        cases = [json.loads(line) for line in (STORED / "batch.jsonl").read_text().splitlines()]
        for case, reply in zip(cases, json_lines(self.clsas("batch", "batch.jsonl")), strict=True):
            with self.subTest(case["id"]):
                self.assert_close(reply["I"], case["I"], case["rtol"])

    def test_problem_file(self):
        self.assert_stored_fit("problem.toml")

    def test_saved_fit(self):
        # That release named a user's model by its full path.
        saved = self.folder / "saved_fit.toml"
        saved.write_text(saved.read_text().replace("@FOLDER@", str(self.folder)))
        self.assert_stored_fit(saved)

"""Every model gives its values in reference_values.jsonl, which scripts/make_reference_values.py writes."""

import json
from pathlib import Path

from support import CommandTest, json_lines

VALUES = Path(__file__).with_name("reference_values.jsonl")
CASES = [json.loads(line) for line in VALUES.read_text().splitlines()]


class ReferenceValuesTest(CommandTest):
    def test_every_model_has_a_curve(self):
        names = {model["name"] for model in json.loads(self.clsas("models", "--json").stdout)}
        self.assertEqual(names, {case["model"] for case in CASES if "q" in case})

    def test_values(self):
        for case, reply in zip(CASES, json_lines(self.clsas("batch", VALUES)), strict=True):
            with self.subTest(case["id"]):
                self.assertNotIn("warnings", reply)
                self.assert_close(reply["I"], case["I"], case["rtol"])

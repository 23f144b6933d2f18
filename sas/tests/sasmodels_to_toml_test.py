"""Runs scripts/sasmodels_to_toml.py without numpy or sasmodels, and clsas (the first argument) on what it writes."""

import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "sasmodels_to_toml.py"
CLSAS = sys.argv.pop(1)

DEFINITION = '''\
from numpy import inf, pi
from sasmodels.special import sas_sinx_x

title = 'Says "hello"\\n\\\\ [in] Å'
parameters = [
    ["core_sld", "1e-6/Ang^2", 2, [0, inf], "", "An sld by its name"],
    ["n", "", 2, [0, 4], "volume", ""],
    ["depth[n]", "Ang", 3, [0, inf], "volume", ""],
    ["sign", "", 1, [["minus", "plus"]], "", ""],
    ["turn", "", pi, None],
]
source = ["lib/sas_J1.c", "parts/total.c"]
valid = "turn > 0"
single = True
c_code = "static double signed_by(double sign) { return 2 * sign - 1; }"
form_volume = "return total(n, depth);"
Iq = """
    const double size = total(n, depth);
    return signed_by(sign) * core_sld * size * size * turn * q;
"""
'''
TOTAL = "static double total(double n, double x[]) { double s = 0; while (n-- > 0) s += *x++; return s; }"


class Conversion(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "plugins" / "parts").mkdir(parents=True)
        (self.folder / "plugins" / "parts" / "total.c").write_text(TOTAL)

    def run_here(self, *command, **options):
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", check=False, **options)

    def convert(self, definition, *flags):
        (self.folder / "plugins" / "mine.py").write_text(definition, encoding="utf-8")
        return self.run_here(sys.executable, "-I", "-S", SCRIPT, "plugins/mine.py", *flags)

    def evaluate(self, **pars):
        case = {"id": "a", "model": "./mine.toml", "pars": {"background": 0, **pars}, "q": [0.5]}
        return json.loads(self.run_here(CLSAS, "batch", input=json.dumps(case)).stdout)

    def test_inline_code_vectors_and_choices(self):
        self.assertEqual(self.convert(DEFINITION).returncode, 0)
        self.assertAlmostEqual(self.evaluate(n=3, depth2=1, sign="minus", core_sld=-2)["I"][0], 7 * math.pi)
        self.assertIn("turn > 0", self.evaluate(turn=-1)["error"])
        description = self.run_here(CLSAS, "models", "./mine.toml").stdout
        self.assertIn('Says "hello"', description)
        self.assertIn("\\ [in] Å", description)
        self.assertIn("core_sld_M0", description)

    def test_a_compile_error_points_into_the_definition(self):
        self.convert(DEFINITION.replace("* turn", "* trun"))
        self.assertRegex(self.evaluate()["error"], r"mine\.py\D+19")

    def test_a_table_is_replaced_only_by_force(self):
        table = self.folder / "mine.toml"
        table.write_text("edited")
        self.assertIn("--force", self.convert(DEFINITION).stderr)
        self.assertEqual(table.read_text(), "edited")
        self.convert(DEFINITION, "--force")
        self.assertIn("single_precision_safe = true", table.read_text(encoding="utf-8"))

    def test_a_sum_of_models_is_given_back_as_an_expression(self):
        done = self.convert("from sasmodels.core import load_model_info\nmodel_info = load_model_info('sphere+line')")
        self.assertIn("give clsas 'sphere+line'", done.stderr)

    def test_clsas_names_the_converter_for_a_definition(self):
        done = self.run_here(CLSAS, "eval", "plugins/mine.py@hardsphere")
        self.assertIn("`sasmodels_to_toml.py plugins/mine.py`, and give ./mine.toml", done.stderr)

    def test_bad_definitions_name_the_cause(self):
        for addition, cause in [
            ("def Iq(q): pass", "computes in Python"),
            ("c_code = 'double complex z = 1;'", "uses complex numbers"),
            ("source = ['lib/cl_complex.h']", "uses complex numbers"),
            ("c_code = 'double* x = malloc(8);'", "arrays of a fixed size"),
            ("model_info = reparameterize('ellipsoid', parameters, '')", "new parameters to the model ellipsoid"),
            ("source = ['absent.c']", "absent.c"),
            ("parameters = 3", "`parameters`"),
            ("parameters[1][3] = [0, inf]", "upper limit"),
            ("def (", "SyntaxError"),
        ]:
            with self.subTest(addition):
                done = self.convert(DEFINITION + addition)
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)
                self.assertNotIn("Traceback", done.stderr)
                self.assertFalse((self.folder / "mine.toml").exists())


if __name__ == "__main__":
    unittest.main()

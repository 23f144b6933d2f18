"""Data files and weight tables, as the commands read them."""

import json

from support import CommandTest, column, json_lines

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


class WeightTables(CommandTest):
    def evaluate(self, table, **options):
        (self.folder / "sizes").write_bytes(table)
        return self.clsas("eval", "sphere", "radius_pd=@sizes", "--q", "0.02:0.02:1", **options)

    def test_a_table_reads_the_same_however_it_was_saved(self):
        clean = self.evaluate(b"30.5 3\n60 1\n").stdout
        for table in [
            "30.5,3\r\n60,1".encode("utf-8-sig"),
            "Radius (Å)\tWeight\n30.5\t3\n60\t1\n".encode("utf-16"),
            b'"radius";"weight"\n30,5;3\n60;1\n;\n',
            b"Weight,Radius (A)\n3,30.5\n1,60\n",
            b"30.5 , 3# small\n  # 45 2\n60 1,\n",
        ]:
            with self.subTest(table):
                self.assertEqual(self.evaluate(table).stdout, clean)

    def test_a_doubtful_row_is_refused(self):
        for table, cause in [
            (b"30 3 1\n60 1 1\n", "line 1: expected two numbers"),
            (b"30 3\n45\n60 1\n", "line 2"),
            (b"30,3\n#DIV/0!,2\n60,1\n", "line 2"),
            (b"3O 3\n45 2\n60 1\n", "line 1"),
            (b"30;3\n45;\n60;1\n", "line 2: the value or its weight is missing"),
            (b"radius,weight\nn/a,3\n45,2\n60,1\n", "line 2"),
            (b"30 3\n45 2\nsixty one\n", "line 3"),
            (b"", "holds no data"),
        ]:
            with self.subTest(table):
                self.assertIn(cause, self.evaluate(table, status=1).stderr)


class BatchLines(CommandTest):
    def test_a_line_that_is_too_long_gets_a_reply_and_the_next_is_served(self):
        case = json.dumps({"id": "next", "model": "sphere", "q": [0.1]})
        long, following = json_lines(self.clsas("batch", input=" " * (2**28 + 1) + f"\n{case}\n", status=1))
        self.assertIn("line 1: longer than the limit", long["error"])
        self.assertEqual(len(following["I"]), 1)


class Columns(CommandTest):
    def test_every_command_that_reads_data_takes_the_names_of_columns(self):
        (self.folder / "a").write_text("1 7 0.1 0.5\n2 7 0.2 0.5\n3 7 0.3 0.5\n")
        self.assertIn("--columns", self.clsas("data", "a", status=1).stderr)
        choice = ("--columns", "_,I,q,dI")
        (summary,) = json.loads(self.clsas("data", "a", "--json", *choice).stdout)
        self.assertEqual((summary["q_max"], summary["i_sum"], summary["has_errors"]), (0.3, 21, True))
        self.assertEqual(column(self.clsas("eval", "sphere", "--data", "a", *choice), "q"), [0.1, 0.2, 0.3])
        self.assert_close([json.loads(self.clsas(*FLAT, "a", *choice).stdout)["best"]["background"]], [7], 1e-3)

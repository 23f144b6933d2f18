"""`clsas fit` under an MPI launcher."""

import os
import shlex
import shutil
import subprocess
import unittest

from support import CLSAS, FIT, SPHERES, CommandTest, rows

FLAT = shlex.join([CLSAS, "fit", "power_law", "scale=0", "--free", "background", "--csv"])


class WithoutLauncher(CommandTest):
    def test_another_launcher_is_refused_unless_mpi_is_turned_off(self):
        environment = os.environ | {"MV2_COMM_WORLD_SIZE": "2"}
        run = self.clsas(*FIT, "--data", SPHERES, status=1, env=environment)
        self.assertIn("every rank would", run.stderr)
        self.assertEqual(run.stdout, "")
        self.assertIn("radius", self.clsas(*FIT, "--data", SPHERES, "--no-mpi", env=environment).stdout)


@unittest.skipUnless(os.environ.get("CLSAS_MPIEXEC"), "clsas was built without MPI")
class WithLauncher(CommandTest):
    def setUp(self):
        super().setUp()
        for rank in (0, 1):
            (self.folder / f"r{rank}").mkdir()
            for name in "ab":
                shutil.copy(SPHERES, self.folder / f"r{rank}" / name)

    def launch(self, ranks, script, status=0):
        """Runs a shell script on each rank, with the rank's number in $RANK."""
        allowances = ["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "OMPI_MCA_rmaps_base_oversubscribe"]
        environment = os.environ | dict.fromkeys(allowances, "1")
        script = "RANK=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; " + script
        command = [os.environ["CLSAS_MPIEXEC"], "-n", str(ranks), "sh", "-c", script]
        run = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=200, check=False
        )
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def test_the_ranks_share_a_series_and_its_files(self):
        run = self.launch(2, f"{FLAT} --data r0/a absent r1/a r1/b --curves c.csv", status=1)
        self.assertEqual([row["points"] for row in rows(run)], ["120", "", "120", "120"])
        self.assertEqual(sorted(path.name for path in self.folder.glob("c*")), ["c-1.csv", "c-3.csv", "c-4.csv"])

    def test_ranks_with_different_commands_are_refused(self):
        for script in (f"{FLAT} --data r$RANK/*", f"cd r$RANK; {FLAT} --data a b"):
            run = self.launch(2, script, status=2)
            self.assertIn("--no-mpi", run.stderr)
            self.assertEqual(rows(run), [])

    def test_without_mpi_each_rank_fits_its_own_files(self):
        self.launch(2, f"{FLAT} --no-mpi --data r$RANK/* > out$RANK")
        for rank in (0, 1):
            self.assertEqual(self.read(f"out{rank}").count(f'"r{rank}/'), 2)

    def test_a_lone_rank_runs_any_number_of_commands(self):
        self.assertEqual(self.launch(1, f"{FLAT} --data r0/a && {FLAT} --data r0/b").stdout.count('"r0/'), 2)

    def test_a_second_command_on_several_ranks_is_refused_with_the_cure(self):
        self.assertIn("--no-mpi", self.launch(2, f"{FLAT} --data r0/*; {FLAT} --data r1/*", status=2).stderr)

    def test_an_unconverged_fit_of_another_rank_sets_the_exit_status(self):
        self.clsas(*FIT, "--data", SPHERES, "--save", "done.toml")
        self.write("far.toml", f'model = "sphere"\n[values]\nradius = {{ start = 70 }}\n[[data]]\nfile = "{SPHERES}"\n')
        command = [CLSAS, "fit", "--local", "--max-iterations", "2", "--json", "--problem", "done.toml", "far.toml"]
        self.assertIn("1 of 2 fits did not converge", self.launch(2, shlex.join(command), status=3).stderr)

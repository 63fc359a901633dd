import json
import os
import resource
import subprocess

CAP = 96 << 20


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
        # Each thread's stack counts, so the cap means the same on any number of cores.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

    command = ["hopyard", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_generate_is_repeatable(hopyard, tmp_path):
    def edges(name, seed):
        hopyard(
            "generate", tmp_path / name, "--nodes", 50, "--edges", 30, "--dim", 2, "--seed", seed
        )
        text = "E('link').dst().values(id, label, emb)"
        return hopyard("query", tmp_path / name, text, "--format", "csv").stdout.splitlines()

    first = edges("a.hy", 1)
    assert len(first) == 31
    assert first == edges("b.hy", 1) != edges("c.hy", 2)
    assert "not an empty folder" in hopyard("generate", tmp_path / "a.hy", status=1).stderr


def test_a_graph_four_times_a_cap_on_private_memory_loads_samples_and_exports(hopyard, tmp_path):
    made, copy, file = tmp_path / "made.hy", tmp_path / "copy.hy", tmp_path / "edges.parquet"
    capped("generate", made, "--nodes", 200_000, "--edges", 15_000_000)
    capped("query", made, f"EXPORT link TO '{file}'")
    roles = ["--weight", "weight", "--time", "time", "--on-missing", "create"]
    capped("import", copy, "--edges", f"link={file}", *roles)
    assert sum(path.stat().st_size for path in copy.glob("base/*/*")) > 4 * CAP

    hops = ".inV('link').sample(3).by('topk').outV('link').sample(3).by('weighted')"
    text = f"V('node', [0, 999]){hops}.outV('link').sample(2).by('latest').values(id)"
    flags = [text, "--seed", 1, "--format", "json"]
    found = json.loads(capped("query", copy, *flags))
    assert len(found) == 36
    assert found == json.loads(hopyard("query", made, *flags).stdout)

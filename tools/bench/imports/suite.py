"""The table of `./dev bench --imports`."""

from argparse import Namespace

from tools.bench.graphs.cache import scaled_graph
from tools.bench.imports.files import write_files
from tools.bench.imports.jobs import DISK, Job
from tools.bench.imports.measure import measure
from tools.bench.imports.rows import Row
from tools.bench.imports.source import Source
from tools.bench.imports.table import table
from tools.bench.queries.ways import THREADS
from tools.bench.report import figure, processor
from tools.bench.runner import ROOT


def time_imports(rows: list[Row], options: Namespace) -> bool:
    """False if a row failed to run. A job that several rows share is timed once."""

    def source(job: Job) -> Source:
        scale = options.scale / (10 if job.tenth else 1)
        return Source(scaled_graph(ROOT / "build/bench", scale, options.graph_seed), job)

    names = {DISK: "disk"}
    for row in rows:
        names.setdefault(row.job, row.name)
        for beside in row.beside:
            if beside.job.side == row.job.side or not options.no_peers:
                names.setdefault(beside.job, f"{row.name}: {beside.name}")
    sources = {name: source(job) for job, name in names.items()}
    for each in sources.values():
        write_files(each)
    results = measure(sources, options.repeats)

    disk, whole = results[DISK], sources["disk"]
    megabytes = disk.last.written / 1e6
    versions = dict.fromkeys(result.last.versions for result in results.values())
    print(f"- Processor: {processor()}; {THREADS} threads; medians of {options.repeats}")
    print(f"- Versions: {'; '.join(filter(None, versions))}")
    print(f"- Graph: {whole.graph.folder.name}, {whole.nodes:,} nodes, {whole.edges:,} edges")
    if not disk.last.error:
        rate = figure(megabytes / disk.seconds)
        print(f"- Disk: {rate} MB/s for a sequential write and sync of {megabytes:,.0f} MB")
    print(f"\n{table(rows, results)}")
    return not any(result.last.error for result in results.values())

"""Measures Soupglass beside Golly, lifelib, OpenCV and `cp`, and prints each ratio with its target.

`scripts/bench-peers` installs what this needs and runs it. Name sections to run only those. A soup is a random board of
Life, ash is what remains once a soup has calmed down, and a flood is a run of barrier death.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import cv2
import numpy as np

SCRIPTS = Path(__file__).resolve().parent
SOUPGLASS = str(SCRIPTS.parent / "target/release/soupglass")
PATTERNS = Path("/usr/share/golly/Patterns")
SIDE = 4096
WATCHED_SECONDS = 8
SEARCHED_SOUPS = 50_000
ASH_GENERATION = 20_000
SOUP = f"--size {SIDE} --seed 1"
LIFE_ENGINES = ["cpu", "gpu", "gpu --fuse auto"]
# These options generate the same boards as src/cli/bench/flood.rs.
FLOODS = {
    "open": "--barriers 0",
    "30% barriers": "--barriers 0.3",
    "58% barriers": "--barriers 0.58",
    "serpentine": "--fill serpentine",
    "upright serpentine": "--fill serpentine",
    "perfect maze": "--fill maze",
}
BUGS = "R5,C0,M1,S34..58,B34..45,NM"
WIDE_BUGS = "R50,C0,M1,S2866..4890,B2866..3794,NM"
# Each entry has a rule, Golly's best algorithm for it, the cpu engine's target for each kind of edge that Golly runs it
# with, and the gpu engine's target.
FAMILIES = [
    ("B3/S2-i34q", "QuickLife", {"unbounded": ">= 3"}, ">= 0.2"),
    ("/2/3", "Generations", {"wrap": ">= 1000"}, ">= 0.4"),
    (BUGS, "Larger than Life", {"wrap": ">= 10"}, ""),
]
JUMPS = ["lidka-predecessor.rle", "jagged.mc", "catacryst.mc", "metapixel-galaxy.mc.gz"]


def shell(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, capture_output=True, text=True).stdout


def soupglass(arguments: str) -> Any:
    """Runs Soupglass and returns its JSON report."""
    return json.loads(shell(f"'{SOUPGLASS}' {arguments} --json"))


def seconds(work: Callable[..., object], *arguments: object, rounds: int = 3) -> float:
    """Returns the median time of `work(*arguments)`."""

    def once() -> float:
        started = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - started

    return median(once() for _ in range(rounds))


def report(name: str, ratio: float, target: str = "", detail: str = "") -> None:
    print(f"{name:<52}{ratio:>8.2f}  {target:<10}{detail}".rstrip(), flush=True)


def soup_file(folder: Path) -> Path:
    path = folder / "soup.rle"
    soupglass(f"run --size {SIDE} --seed 1 --edges unbounded --generations 0 -o {path}")
    return path


def opencv_flood(crossable: Any, dead: Any) -> Any:
    """Solves a flood with OpenCV, and returns whether each connected region holds a dead cell."""
    count, labels = cv2.connectedComponents(crossable, connectivity=8)
    doomed = np.zeros(count, dtype=bool)
    doomed[labels[dead]] = True
    return doomed


def lifelib_program(name: str, folder: Path) -> Path:
    """Builds the C++ program of this name that lies beside this script, and returns its path."""
    # Loading a rule makes lifelib generate that rule's kernels among its headers.
    locate = "import lifelib; lifelib.load_rules('b3s23'); print(lifelib.__path__[0])"
    headers = shell(f'{sys.executable} -c "{locate}"').splitlines()[-1]
    shell(f"g++ -std=c++11 -O3 -march=native -I '{headers}' '{SCRIPTS}/{name}.cpp' -o {folder / name}")
    return folder / name


def run_time(arguments: str) -> Callable[[], float]:
    """Returns a function that calls `soupglass run` and returns the seconds that the computing took."""
    return lambda: float(soupglass(f"run {arguments}")["seconds"])


def race(
    name: str,
    target: str,
    ours: Callable[[], float],
    theirs: Callable[[], float],
    rounds: int = 5,
) -> None:
    """Reports `theirs / ours`. The two take turns, so that a busy spell of the machine slows both."""
    times = [(ours(), theirs()) for _ in range(rounds)]
    mine, other = (median(side) for side in zip(*times, strict=True))
    report(name, other / mine, target, f"{mine:.4f} against {other:.4f} s")


def soups(folder: Path) -> None:
    """Compares the engines with Golly and lifelib on a fresh soup, on its ash, and over its whole life."""
    soup, timer = soup_file(folder), lifelib_program("lifelib_timer", folder)
    plane_ash, ash = folder / "ash.rle", folder / "ash.pbm"
    shell(f"bgolly -a QuickLife -q -q -i 10000 -m 10000 -o {plane_ash} {soup}")
    # Once the line that gives the generation is removed, Golly counts from 0 again.
    shell(f"sed -i '/^#CXRLE/d' {plane_ash}")
    soupglass(f"run {SOUP} --engine cpu --generations 10000 -o {ash}")

    def golly(generations: int, path: Path = soup) -> Callable[[], float]:
        command = f"bgolly -a QuickLife -q -q -i {generations} -m"
        loading = seconds(shell, f"{command} 0 {path}")
        return lambda: seconds(shell, f"{command} {generations} {path}", rounds=1) - loading

    def lifelib(*spans: int) -> Callable[[], float]:
        command = f"grep -v '^[#x]' {soup} | {timer} {' '.join(map(str, spans))}"
        return lambda: float(shell(command).split()[-2])

    whole_life = run_time(f"{SOUP} --engine cpu --generations 30000")
    race("0 to 30,000: cpu / lifelib", ">= 4", whole_life, lifelib(30000))
    race("0 to 30,000: cpu / Golly", "", whole_life, golly(30000), rounds=3)
    on_ash = run_time(f"{ash} --edges wrap --engine cpu --generations 10000")
    race("10,000 to 20,000: cpu / lifelib", "", on_ash, lifelib(10000, 10000), rounds=3)
    race("10,000 to 20,000: cpu / Golly", ">= 1", on_ash, golly(10000, plane_ash))
    race(
        "0 to 1,000: cpu / lifelib",
        "",
        run_time(f"{SOUP} --engine cpu --generations 1000"),
        lifelib(1000),
    )
    fresh_golly = golly(1000)
    has_avx512 = soupglass("bench --sizes 64 --engines cpu")["simd"] == "avx512"
    for engine, target in zip(LIFE_ENGINES, [">= 60" if has_avx512 else ">= 30", ">= 2.5", ">= 8"], strict=True):
        fresh = run_time(f"{SOUP} --engine {engine} --generations 1000")
        race(f"0 to 1,000: {engine} / Golly", target, fresh, fresh_golly)
    skipping(ash)


def skipping(ash: Path) -> None:
    """Measures how much time the engines save by skipping the tiles that have settled."""
    for engine in LIFE_ENGINES:
        fresh, whole = (f"{SOUP} --engine {engine} --generations {generations}" for generations in [1000, 30000])
        race(
            f"0 to 1,000: {engine} / --skip off",
            ">= 0.9",
            run_time(fresh),
            run_time(f"{fresh} --skip off"),
            9,
        )
        race(
            f"0 to 30,000: {engine} / --skip off",
            ">= 3",
            run_time(whole),
            run_time(f"{whole} --skip off"),
            1,
        )
    on_gpu = "--engine gpu --generations 2000"
    race(
        "gpu: ash / fresh soup",
        ">= 6",
        run_time(f"{ash} --edges wrap {on_gpu}"),
        run_time(f"{SOUP} {on_gpu}"),
        3,
    )
    sparse = "--size 32768 --seed 1 --density 0.01 --engine cpu --generations"
    race(
        "32768^2 at 1%: time for 3,200 / for 32",
        "<= 3",
        run_time(f"{sparse} 32"),
        run_time(f"{sparse} 3200"),
        3,
    )


def drains(arguments: str) -> int:
    """Counts a run's waits for its newest submission in wgpu's trace. The GPU idles after each such wait."""
    command = f"RUST_LOG=wgpu_core=trace '{SOUPGLASS}' run {arguments} 2>&1"
    newest, drained = "", set()
    for submitted, awaited in re.findall(r"returned submit index (\d+)|for submission index (\d+)", shell(command)):
        newest = submitted or newest
        if awaited == newest:
            drained.add(awaited)
    return len(drained)


def peak_bits(arguments: str) -> int:
    """Returns the peak resident memory of a command, in bits."""
    # A direct child would start with this script's own peak.
    return 8 * 1024 * int(shell(f"/usr/bin/time --format %M '{SOUPGLASS}' {arguments} 2>&1 >/dev/null").split()[-1])


def resources(folder: Path) -> None:
    """Measures how often the GPU's queue runs empty, and how much memory a cell takes."""
    sparse = "--size 2048 --seed 1 --density 0.03 --generations 3200 --engine gpu"
    report("queue drains while tiles are skipped", drains(sparse), "<= 12")
    report("the same with --fuse auto", drains(f"{sparse} --fuse auto"), "<= 20")
    report("queue drains in a maze's flood", drains("--size 2048 --rule barrier --fill maze --engine gpu"), "<= 4")
    for engine in ["cpu", "gpu"]:
        bits = peak_bits(f"run --size 65536 --seed 1 --generations 2 --engine {engine}")
        report(f"{engine}: peak bits a cell at 65536^2", bits / 65536**2, "<= 2.5")


def search(folder: Path) -> None:
    """Compares `soupglass search` with lifelib's, and measures how it scales."""
    peer, options = lifelib_program("lifelib_search", folder), f"search --root k_test --soups {SEARCHED_SOUPS}"

    def lifelib() -> float:
        return float(shell(f"{peer} k_test {SEARCHED_SOUPS}").split()[-2])

    def on_cpu(threads: int) -> Callable[[], float]:
        # This times the whole process, with its trial soups and its lifespans.
        return lambda: seconds(soupglass, f"{options} --engine cpu --threads {threads}", rounds=1)

    race("search: cpu on one thread / lifelib", ">= 2", on_cpu(1), lifelib)
    race("search: cpu on two threads / on one", ">= 1.8", on_cpu(2), on_cpu(1))
    on_gpu = soupglass(f"{options} --engine gpu")
    report("search: percentage that the gpu hands back", 100 * on_gpu["reruns"] / SEARCHED_SOUPS, "<= 0.5")
    if on_gpu["objects"] != soupglass(f"{options} --engine cpu")["objects"]:
        sys.exit("the gpu and the cpu have counted different objects")
    # A fast card needs far more soups than these to get up to speed.
    if on_gpu["seconds"] < 2:
        on_gpu = soupglass("search --root k_test --soups 2e7 --engine gpu")
    rate = on_gpu["soups_per_second"]
    report("search: million soups a second on gpu", rate / 1e6, ">= 2", f"{rate:.0f} on {on_gpu['adapter']}")
    few, many = (peak_bits(f"search --root k_test --engine cpu --soups {n * SEARCHED_SOUPS}") for n in [2, 20])
    report("search: memory after ten times the soups", many / few, "= 1", f"{many / 8e6:.0f} and {few / 8e6:.0f} MB")


def engines(folder: Path) -> None:
    """Runs `soupglass bench`, and reports the ratios between its rows."""
    bench = soupglass("bench")
    print(f"gpu: {bench['adapter']}; cpu: {bench['simd']}, {bench['threads']} threads")
    results = {(row["board"], row["width"], row["path"]): row for row in bench["results"]}
    life(results)
    floods(results, folder)
    counting, running = (
        results[row]["seconds"] for row in [("ash", 8192, "census"), ("fresh soup", 8192, "cpu x 1500")]
    )
    report(
        "census of ash: time / 1,500 generations",
        counting / running,
        "<= 1",
        f"{counting:.3f} against {running:.3f} s",
    )


def life(results: dict[tuple[str, int, str], Any]) -> None:
    def rate(path: str, side: int = SIDE, rule: str = "B3/S23") -> float:
        row = results.get((rule, side, path))
        return float(row["cells_per_second"]) if row else float("nan")

    report("gpu / copy kernel", rate("gpu") / rate("gpu copy"), ">= 0.6")
    report("cpu at 65536 / cpu at 4096", rate("cpu", 65536) / rate("cpu"), ">= 0.7")
    for path in ["gpu", "gpu fused", "cpu"]:
        report(
            f"{path}: Day & Night / Life",
            rate(path, rule="B3678/S34678") / rate(path),
            ">= 0.5",
        )


def floods(results: dict[tuple[str, int, str], Any], folder: Path) -> None:
    """Compares the floods of `soupglass bench` with OpenCV and with the reference's breadth-first search (BFS)."""

    def taken(name: str, path: str, side: int = SIDE) -> float:
        row = results.get((name, side, path))
        return float(row["seconds"]) if row else float("nan")

    ratios = []
    for name, options in FLOODS.items():
        path = folder / "flood.txt"
        soupglass(f"run --size {SIDE} --seed 1 --rule barrier {options} --generations 0 --format rows -o {path}")
        cells = np.fromfile(path, dtype=np.uint8).reshape(SIDE, SIDE + 1)[:, :SIDE]
        cells = np.ascontiguousarray(cells.T if name.startswith("upright") else cells)
        opencv = seconds(
            opencv_flood,
            (cells != ord("X")).astype(np.uint8),
            np.nonzero(cells == ord(".")),
            rounds=5,
        )
        ratios.append(opencv / taken(name, "cpu"))
        detail = f"{taken(name, 'cpu') * 1e3:.1f} against {opencv * 1e3:.1f} ms"
        report(f"flood, {name}: cpu / OpenCV", ratios[-1], ">= 0.8", detail)
    report("flood, geometric mean: cpu / OpenCV", geometric_mean(ratios), ">= 4")
    slowest = max(taken(name, "gpu") / taken(name, "reference") for name in FLOODS)
    report("flood, worst board: gpu time / BFS time", slowest, "<= 5")
    growth = max(taken(name, "gpu") / taken(name, "gpu", SIDE // 2) for name in FLOODS)
    report("flood, worst board: gpu time at 4 x the area", growth, "<= 6")


def gpu_rate(rule: str) -> float:
    # A sweep warms up first, so that compiling the kernels is not timed.
    return float(soupglass(f"bench --sizes 1024 --engines gpu --rule {rule}")["results"][0]["cells_per_second"])


def against_golly(rule: str, algorithm: str, edges: str, target: str, folder: Path) -> None:
    """Compares the cpu engine with Golly under `rule`. Golly runs with `edges`, and Soupglass always on a torus."""
    board, soup, generations = (
        f"--size 1024 --seed 1 --rule {rule}",
        folder / "soup.rle",
        200,
    )
    soupglass(f"run {board} --edges {edges} --generations 0 -o {soup}")
    command = f"bgolly -a '{algorithm}' -q -q -i {generations} -m"
    loading = seconds(shell, f"{command} 0 {soup}")

    def golly() -> float:
        return seconds(shell, f"{command} {generations} {soup}", rounds=1) - loading

    on_cpu = run_time(f"{board} --engine cpu --generations {generations}")
    race(f"{rule[:10]}: cpu / Golly, {edges}", target, on_cpu, golly)


def families(folder: Path) -> None:
    """Measures a non-totalistic rule, a Generations rule and a Larger than Life rule."""
    for rule, algorithm, cpu_targets, gpu_target in FAMILIES:
        for edges in ["wrap", "unbounded"]:
            against_golly(rule, algorithm, edges, cpu_targets.get(edges, ""), folder)
        share = median(gpu_rate(rule) / gpu_rate("Life") for _ in range(3))
        report(f"{rule[:10]}: gpu / gpu on Life", share, gpu_target)
    slowing = median(gpu_rate(BUGS) / gpu_rate(WIDE_BUGS) for _ in range(3))
    report("gpu: time at range 50 / at range 5", slowing, "<= 2")


def jumps(folder: Path) -> None:
    """Compares the hashlife engine with Golly's HashLife on jumps of 2^20 generations."""
    ratios = []
    for name in JUMPS:
        path = next(PATTERNS.rglob(name))
        ours = f"run {path} --generations 2^20 --memory 4096M"
        theirs = f"bgolly -a HashLife -M 4096 -m {2**20} -i {2**20} {path}"
        population = re.findall(r": ([\d,]+)\n", shell(theirs))[-1].replace(",", "")
        if soupglass(ours)["population"] != int(population):
            sys.exit(f"{name}: the populations differ")
        mine, golly = seconds(soupglass, ours), seconds(shell, theirs)
        ratios.append(golly / mine)
        report(
            f"{name}: hashlife / Golly",
            ratios[-1],
            "",
            f"{mine:.3f} against {golly:.3f} s",
        )
    report("geometric mean: hashlife / Golly", geometric_mean(ratios), ">= 1")


def files(folder: Path) -> None:
    """Measures loading and saving large files."""
    convert = f"'{SOUPGLASS}' run --generations 0"
    soup = soup_file(folder)
    mine, golly = (
        seconds(soupglass, f"run {soup} --generations 0"),
        seconds(shell, f"bgolly -q -q -m 0 {soup}"),
    )
    report(
        "load a 13 MB soup RLE: speed / Golly",
        golly / mine,
        ">= 2",
        f"{mine:.3f} against {golly:.3f} s",
    )

    bitmap, copy = folder / "huge.pbm", folder / "copy.pbm"
    shell(f"{convert} --size 65536 --seed 1 -o {bitmap}")

    def fresh(command: str) -> float:
        times = []
        for _ in range(3):
            copy.unlink(missing_ok=True)
            shell("sync")
            times.append(seconds(shell, command, rounds=1))
        return median(times)

    copying = fresh(f"cp --reflink=never {bitmap} {copy}")
    loading = fresh(f"{convert} {bitmap} --engine cpu --json")
    saving = fresh(f"{convert} {bitmap} --engine cpu --json -o {copy}") - loading
    for name, taken in [("load", loading), ("save", saving)]:
        report(
            f"{name} a 65536^2 PBM: time / cp",
            taken / copying,
            "<= 2",
            f"{taken:.2f} against {copying:.2f} s",
        )

    puzzle = folder / "puzzle.txt"
    shell(f"{convert} --size 8192 --seed 1 --rule barrier -o {puzzle}")
    search = soupglass(f"run {puzzle} --engine reference")["seconds"]
    whole = seconds(shell, f"'{SOUPGLASS}' run < {puzzle} > {folder / 'answer.txt'}")
    report(
        "8192^2 puzzle, in to out: time / BFS",
        whole / search,
        "<= 2",
        f"{whole:.2f} against {search:.2f} s",
    )


def window(folder: Path) -> None:
    """Measures the window's frame rate and its generations a second, under a virtual X server."""

    def watch(options: str) -> Any:
        screen = "xvfb-run -a -s '-screen 0 1280x800x24'"
        return json.loads(shell(f"{screen} '{SOUPGLASS}' --quit-after {WATCHED_SECONDS} --json {options}"))

    def frame_rate(options: str) -> float:
        return 1000 / float(watch(f"--seed 1 {options}")["frame_ms_p50"])

    def generation_rates(board: str) -> tuple[float, float]:
        """Returns the generations a second in the window, and those in `run`."""
        generations = watch(f"{board} --speed max --view activity")["generation"] - ASH_GENERATION
        return generations / WATCHED_SECONDS, generations / run_time(f"{board} --generations {generations}")()

    ash = folder / "ash.pbm"
    soupglass(f"run --size 8192 --seed 1 --engine cpu --generations {ASH_GENERATION} -o {ash}")
    for engine in ["gpu", "cpu"]:
        small = frame_rate(f"--engine {engine} --size 64")
        default = frame_rate(f"--engine {engine}")
        plain = frame_rate(f"--engine {engine} --view density")
        busy = frame_rate(f"--engine {engine} --view activity --plot")
        report(
            f"{engine}: frame rate, default / 64^2",
            default / small,
            ">= 0.5",
            f"{default:.1f} against {small:.1f}",
        )
        report(
            f"{engine}: activity and plot / neither",
            busy / plain,
            ">= 0.7",
            f"{busy:.1f} against {plain:.1f}",
        )
        rounds = [generation_rates(f"{ash} --edges wrap --engine {engine}") for _ in range(5)]
        shown, unseen = (median(side) for side in zip(*rounds, strict=True))
        detail = f"{shown:.0f} against {unseen:.0f} generations/s"
        report(
            f"{engine}: 8192^2 ash in the window / in `run`",
            shown / unseen,
            ">= 0.5",
            detail,
        )


def main() -> None:
    every_section = [soups, resources, search, engines, families, jumps, files, window]
    sections = {section.__name__: section for section in every_section}
    names = sys.argv[1:] or list(sections)
    if not set(names) <= set(sections):
        sys.exit(f"the sections are: {', '.join(sections)}")
    print(f"{'':<52}{'ratio':>8}  target")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            # Each section gets an empty cache, so that no choice of kernels from an earlier run is reused.
            os.environ["XDG_CACHE_HOME"] = folder
            sections[name](Path(folder))


if __name__ == "__main__":
    main()

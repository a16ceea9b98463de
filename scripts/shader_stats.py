"""Compiles every kernel with Mesa's AMD driver, which needs no chip for that, and counts what each costs."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

# The docstring above is also the text of --help. An ignored Rust test writes the GPU kernels as SPIR-V, and
# compile_kernel.c passes each to the driver. A "word" is 32 cells, and a "turn" is one iteration of a kernel's loop.

SCRIPTS = Path(__file__).resolve().parent
DRIVERS = Path("/usr/share/vulkan/icd.d")
CHIPS = ["navi21", "gfx1100", "renoir"]
# Each budget is the most instructions a word and the most registers that a kernel may use on navi21.
BUDGETS = {"life-fused": (22.0, 128), "life-short": (21.0, 96), "life-tile": (23.0, 128)}


@dataclass
class Kernel:
    """One kernel, as the index of the SPIR-V files describes it."""

    name: str
    # This is the number of useful updates of 32 cells in one turn of the loop. It is 0 unless the kernel runs Life.
    words: float
    # The cost of the code outside the loop is spread over this many turns. With 1, all code counts in every turn.
    turns: int
    bindings: list[str]


@dataclass
class Statistics:
    """The cost of one kernel on one chip. A spill is a register that the compiler had to keep in memory."""

    chip: str
    kernel: str
    registers: int
    spills: int
    instructions: int
    instructions_per_word: float | None


def write_kernels(folder: Path, chip: str) -> list[Kernel]:
    """Writes the kernels that the engine would choose on this chip as SPIR-V files, and returns their list."""
    (folder / chip).mkdir(exist_ok=True)
    command = [
        "cargo",
        "test",
        "--quiet",
        "--locked",
        "--lib",
        "--",
        "--ignored",
        "write_kernels_for_hardware",
    ]
    environment = {**os.environ, "SOUPGLASS_KERNEL_FOLDER": str(folder / chip)}
    environment["SOUPGLASS_ADAPTER_NAME"] = f"RADV {chip.upper()}"
    subprocess.run(command, cwd=SCRIPTS.parent, env=environment, stdout=sys.stderr, check=True)
    lines = (line.split() for line in (folder / chip / "index.txt").read_text().splitlines())
    return [Kernel(name, float(words), int(turns), bindings) for name, words, turns, *bindings in lines]


def find_driver() -> Path:
    for name in [f"radeon_icd.{platform.machine()}.json", "radeon_icd.json"]:
        if (DRIVERS / name).exists():
            return DRIVERS / name
    sys.exit(f"Mesa's AMD driver is not in {DRIVERS}; install mesa-vulkan-drivers")


def compile_kernel(folder: Path, chip: str, kernel: Kernel) -> str:
    """Compiles a kernel, and returns the driver's statistics followed by its listing of the machine code."""
    environment = {
        **os.environ,
        "VK_ICD_FILENAMES": str(find_driver()),
        "RADV_FORCE_FAMILY": chip,
    }
    command = [
        str(folder / "compile_kernel"),
        str(folder / chip / f"{kernel.name}.spv"),
        *kernel.bindings,
    ]
    compiled = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if compiled.returncode != 0:
        sys.exit(f"cannot compile {kernel.name} for {chip}: {compiled.stderr.strip()}")
    return compiled.stdout


def count_instructions(listing: str) -> int:
    """Counts the vector instructions and the exchanges between lanes."""
    return len(re.findall(r"^\s*(?:v_|ds_)", listing, re.MULTILINE))


def last_loop(listing: str) -> str:
    """Returns the code from a label to the last branch back to it, or all of it if the loop was unrolled."""
    loops: list[tuple[str, str]] = re.findall(r"^(BB\d+):$(.*)s_branch \1\b", listing, re.MULTILINE | re.DOTALL)
    return loops[-1][1] if loops else listing


def measure(folder: Path, chip: str, kernel: Kernel) -> Statistics:
    report = compile_kernel(folder, chip, kernel)
    figures = {name: int(value) for name, value in re.findall(r"^([\w ]+) = (\d+)$", report, re.MULTILINE)}
    instructions = count_instructions(report)
    if instructions == 0:
        sys.exit(f"the driver gave no listing of {kernel.name} for {chip}")
    in_loop = count_instructions(last_loop(report)) if kernel.turns > 1 else instructions
    per_turn = in_loop + (instructions - in_loop) / kernel.turns
    per_word = round(per_turn / kernel.words, 1) if kernel.words else None
    spills = figures["Spilled VGPRs"] + figures["Spilled SGPRs"]
    return Statistics(chip, kernel.name, figures["VGPRs"], spills, instructions, per_word)


def find_excesses(results: list[Statistics]) -> list[str]:
    """Returns a message for each kernel that spills registers or is over its budget."""
    excesses = [f"{result.kernel} spills {result.spills} on {result.chip}" for result in results if result.spills]
    for kernel, (instructions, registers) in BUDGETS.items():
        result = next(result for result in results if (result.chip, result.kernel) == ("navi21", kernel))
        if (result.instructions_per_word or 0) > instructions or result.registers > registers:
            excesses.append(f"{result} is over {instructions} instructions a word or {registers} registers")
    return excesses


def print_table(results: list[Statistics]) -> None:
    print(f"{'chip':<9}{'kernel':<34}{'registers':>10}{'spills':>8}{'instructions':>14}{'per word':>10}")
    for result in results:
        counts = f"{result.registers:>10}{result.spills:>8}{result.instructions:>14}"
        print(f"{result.chip:<9}{result.kernel:<34}{counts}{result.instructions_per_word or '':>10}".rstrip())


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/shader-stats", description=__doc__)
    parser.add_argument("--chips", default=",".join(CHIPS), help="as RADV_FORCE_FAMILY names them")
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--json",
        action="store_true",
        help="print a list of objects in place of the table",
    )
    output.add_argument(
        "--check",
        action="store_true",
        help="only fail if a kernel spills or is over its budget",
    )
    output.add_argument(
        "--listing",
        metavar="KERNEL",
        help="print one kernel's machine code for the first chip",
    )
    arguments = parser.parse_args()
    chips = arguments.chips.split(",")
    if arguments.check and "navi21" not in chips:
        parser.error("the budgets are for navi21")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kernels = {chip: write_kernels(folder, chip) for chip in chips}
        subprocess.run(
            [
                "cc",
                SCRIPTS / "compile_kernel.c",
                "-lvulkan",
                "-o",
                folder / "compile_kernel",
            ],
            check=True,
        )
        if arguments.listing:
            chosen = [kernel for kernel in kernels[chips[0]] if kernel.name == arguments.listing]
            if not chosen:
                parser.error(f"no kernel is named {arguments.listing}")
            print(compile_kernel(folder, chips[0], chosen[0]))
            return
        jobs = [(chip, kernel) for chip in chips for kernel in kernels[chip]]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(pool.map(lambda job: measure(folder, *job), jobs))

    if arguments.json:
        print(json.dumps([asdict(result) for result in results]))
    elif not arguments.check:
        print_table(results)
    elif excesses := find_excesses(results):
        sys.exit("\n".join(excesses))
    else:
        print(f"{len(results)} kernels are within their budgets on {', '.join(chips)}")


if __name__ == "__main__":
    main()

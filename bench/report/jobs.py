"""Which cases of the benchmark make each line of a table or a chart."""

from math import inf
from typing import NamedTuple


class Job(NamedTuple):
    title: str
    cases: str
    """A regular expression."""
    against: str | None = None
    """A contender, or else the fastest peer."""


# The lines of the sweep. A size follows each of these.
OPERATIONS = [
    Job("`copy_from`", r"copy_from/.*"),
    Job("`fill`", r"fill/.*"),
    Job("`reverse_in_place`", r"reverse_in_place/.*"),
    Job("`reverse_from`", r"reverse_from/.*"),
    Job("Copy and reverse a `soa`", r"table/(copy|reverse).*"),
    Job("Reverse matrix rows", r"rows/.*"),
    Job("Reverse segments, 4 and 8 bytes", r"segments/[48]B/.*"),
    Job("Reverse segments, 1 to 3 bytes", r"segments/[123]B/.*"),
    Job("Interleave two columns", r"interleave/.*"),
    Job("Deinterleave two columns", r"deinterleave/.*"),
    Job("Columns to records", r"to_records/.*"),
    Job("Records to columns", r"to_columns/.*"),
    Job("Write a field", r"field_write/.*"),
    Job("Read a field", r"field_read/.*"),
    Job("Gather, sorted or nearly", r"gather/\w+/(?!random).*"),
    Job("Gather, random", r"gather/\w+/random"),
    Job("Gather with `random_order`", r"gather/\w+/random_order"),
    Job("`pack_from`", r"pack/.*"),
    Job("`unpack_from`", r"unpack/.*"),
    Job("`transform_from`", r"transform/.*"),
    Job("`for_each`", r"for_each/.*"),
    Job("Sum, left on the device", r"sum/.*"),
    Job("Sums of a `soa`", r"table/reduce/.*"),
    Job("Sum of a field", r"field_sum/.*"),
    Job("`minmax`", r"minmax/.*"),
    Job("`argmin` and `argmax`", r"arg(min|max)/.*"),
    Job("`transform_reduce`", r"transform_reduce/.*"),
    Job("`exact_sum`", r"exact_sum/.*"),
]

LAMMPS_ATOM_STEPS = {32_000: 268e6, 256_000: 806e6, 2_048_000: 1250e6}
"""A second, on an H100, as arXiv 2508.13523 publishes them. They are not our measurements."""

PLASMA_POWERS = range(4, 8)

PROGRAM_HEADLINES = [
    Job(f"Plasma, 10^{power} particles, over Thrust", f"plasma/{10**power}", "thrust-tuned")
    for power in PLASMA_POWERS
]

CALL_HEADLINES = [
    Job("Reverse floats in place", r"reverse_in_place/4B/aligned/1GiB"),
    Job("Reverse 24-byte structs in place", r"reverse_in_place/24B/odd\+1\+2/1GiB"),
    Job("Interleave two float columns", r"interleave/4B/aligned/1GiB"),
    Job("16 float columns to records", r"to_records/16_floats/aligned/1GiB"),
    Job("Sum of floats", r"sum/float/aligned/1GiB"),
    Job("Exact sum of doubles, over an inexact one", r"exact_sum/double/wide/aligned/1GiB"),
    Job("Remove 2% of a table's rows", r"remove_if/particles/2%/2\^24"),
    Job("Remove 90% of them", r"remove_if/particles/90%/.*"),
    Job("Sort a table by cell, nearly sorted", r"sort_from/5%_near/2\^24"),
    Job("Sort a table by random keys", r"sort_from/random/.*"),
    Job("Argsort of random doubles", r"argsort/double/.*"),
    Job("Sum segments of mean length 32", r"segment_sums/float/uniform/32/.*"),
    Job("Repeatable scan of floats", r"scan/float.*"),
    Job("Repeatable scatter-add, sorted", r"scatter_add/float/sorted/2\^20_.*", "atomicAdd"),
    Job("The same in random order", r"scatter_add/float/random/2\^20_.*", "atomicAdd"),
]

LARGE = [
    Job("Copies and fills", r"(copy_from|fill|table/copy.*)/.*1GiB"),
    Job("Reverses of 4, 8 or 16 bytes", r"reverse_\w+/(4|8|16)B/.*1GiB"),
    Job("Reverses of other sizes", r"reverse_\w+/(?!(4|8|16)B).*1GiB"),
    Job("Reverses of matrix rows and segments", r"(rows|segments)/.*/1GiB"),
    Job("Interleaving two columns, and back", r"(de)?interleave/.*/1GiB"),
    Job("Columns to records, and back", r"to_\w+/.*/1GiB"),
    Job("Reading or writing a field", r"field_(read|write)/.*/1GiB"),
    Job("Gathers, sorted or nearly", r"gather/\w+/(?!random).*/1GiB"),
    Job("Random gathers", r"gather/\w+/random/1GiB"),
    Job("The same with `random_order`", r"gather/\w+/random_order/1GiB"),
    Job("`transform_from` and `for_each`", r"(transform|for_each)/.*/1GiB"),
    Job("Sums and extremes", r"(sum|minmax|argmin|argmax|transform_reduce)/.*/1GiB"),
    Job("`exact_sum`, over an inexact sum", r"exact_sum/.*/1GiB"),
    Job("`remove_if` and `select_from`", r"(remove_if|select)/particles/.*/2\^24"),
    Job("`remove_if` of up to 2% with `any_order`", r"remove_if/any_order/(0.1|2)%/2\^24"),
    Job("`sort_from`, 5% out of place", r"sort_from/5%_\w+/2\^24"),
    Job("`sort_by`, 5% out of place", r"sort_by/5%_\w+/2\^24"),
    Job("Either by random keys", r"sort_(by|from)/random/.*"),
    Job("`append`, `erase` and rotations", r"(append|erase|rotate)/.*"),
]

SUMS = [
    Job("Sums of segments, over CUB's", r"segment_sums/(float|double).*"),
    Job("Sums of matrix rows, over CUB's or a plain loop", r"row_sums/.*"),
    Job("A deposit of sorted particles, over `atomicAdd`", r"deposit/\w+/sorted/.*", "atomicAdd"),
    Job("The same in random order", r"deposit/\w+/random/.*", "atomicAdd"),
    Job("`scatter_add_from`, sorted, over `atomicAdd`", r"scatter_add/\w+/sorted/.*", "atomicAdd"),
    Job("The same in random order", r"scatter_add/\w+/random/.*", "atomicAdd"),
    Job("A pair force, over the best of six kernels by hand", r"reduce_lists/.*"),
    Job("An `update` that changes no count, over `for_each`", r"update/no_change/.*", "for_each"),
]

SMALL = [
    Job("`reduce()`, over `thrust::reduce`", r"small/reduce/.*", "thrust-warm"),
    Job("`reduce()`, over CUB and a copy to the host", r"small/reduce/.*", "cub"),
    Job("`exact_sum()`, over `thrust::reduce`", r"small/exact_sum/.*", "thrust-warm"),
    Job("`reverse_in_place()`, over `thrust::reverse`", r"small/reverse_in_place/.*"),
    Job("A new `no_init` array, over a `device_vector`", r"small/make/.*", "thrust-warm"),
]

# A policy and a number of elements follow each of these.
DROP_IN_CALLS = [
    Job("`sort_by_key` of cell numbers, with indices", "drop_in/sort_by_key/cells/int"),
    Job("The same with `float3`s", "drop_in/sort_by_key/cells/float3"),
    Job("The same with a zip of ten columns, up to 10^7", "drop_in/sort_by_key/cells/table"),
    Job("`sort_by_key` of random keys", r"drop_in/sort_by_key/random/\w+"),
    Job("`transform_reduce`, of a column or a zip", r"drop_in/transform_reduce/\w+"),
    Job("`reduce` of structs", "drop_in/reduce/struct"),
    Job("`min_element`", r"drop_in/min_element/\w+"),
    Job("`copy_if` with a stencil", "drop_in/copy_if/(stencil|counting)"),
    Job("`remove_if` with a stencil", "drop_in/remove_if/stencil"),
    Job("Either with no stencil", r"drop_in/\w+/no_stencil"),
    Job("`fill` of numbers", "drop_in/fill/converted"),
    Job("`fill` of structs", "drop_in/fill/struct"),
]
DROP_IN_USES = {
    "As written, 10^3 to 10^6": "plain/10{3,6}",
    "10^7": "plain/10{7}",
    "10^8": "plain/10{8}",
    "With a pool, 10^3 to 10^8": "pool/.*",
}

# The number of points follows each of these.
SEARCHES = [
    Job("75 neighbours each", "neighbours/75"),
    Job("10 neighbours each", "neighbours/10"),
]
SEARCHED_POINTS = [2_048_000, 20_480_000]

RANKS = [
    Job("`migrate`", r"(host/)?ranks/migrate/in_order"),
    Job("The same with `any_order`", r"(host/)?ranks/migrate/any_order"),
    Job("`halo::gather` of 10^3 to 10^6 rows", r"(host/)?ranks/halo/.*"),
]

HOST = [
    Job("Copies, fills and reverses", r"(copy_from|fill|reverse_\w+|rows|segments)/.*"),
    Job("Records, fields and gathers", r"((de)?interleave|to_\w+|(un)?pack|field|gather)/.*"),
    Job("Your functions", r"functions/.*"),
    Job("Adding and removing rows", r"(remove_if|select|any_order|indices|append|erase|rotate)/.*"),
    Job("Sorts and scatters", r"(sort_from|sort_by|argsort|permute|scatter)/.*"),
    Job(
        "Sums, scans and extremes",
        r"(sum|transform_reduce|minmax|argmin|offsets|(segment|row)_sums)/.*",
    ),
    Job("Exact sums, over inexact ones", r"(exact_sum|four_exact_sums)/.*"),
    Job("Scatter-adds and deposits, over inexact ones", r"(scatter_add|deposit)/.*"),
]


class Loss(NamedTuple):
    job: Job
    cause: str
    most_seconds: float = inf


# A case belongs to the first line that matches it. The last takes all that are left.
LOSSES = [
    Loss(
        Job("`scatter_add_from`, against `atomicAdd`", r"scatter_add/.*", "atomicAdd"),
        "It passes over the values twice, and clears and rounds scratch for every cell.",
    ),
    Loss(
        Job("A deposit, against `atomicAdd`", r"deposit/.*", "atomicAdd"),
        "Its cells are twice as wide, and unsorted neighbours cannot join their adds.",
    ),
    Loss(
        Job("`scan_from` and `offsets_from`", r"(scan|offsets)/.*"),
        "They read their input twice, to add in one order and to refuse bad counts.",
    ),
    Loss(
        Job("`argsort_from`", r"argsort/.*"),
        "Each pass reads the keys twice, so that no block waits for another.",
    ),
    Loss(
        Job("`select_from` by a function", r"select/function/.*"),
        "The column is read once to choose and once to move.",
    ),
    Loss(
        Job("`remove_if` of most rows", r"remove_if/\w+/\d\d%/.*"),
        "It works in place, where the peer gathers into a second table.",
    ),
    Loss(Job("`scatter_from`", r"scatter/.*"), "It also checks for a row that is named twice."),
    Loss(
        Job("Sums of segments, matrix rows and lists", r"(segment_sums|row_sums|reduce_lists)/.*"),
        "A length alone fixes the order of additions, so the lanes cannot be balanced.",
    ),
    Loss(
        Job("Other calls of under 12 microseconds", r".*"),
        "The time is that of a launch, and probably of checking the operands.",
        12e-6,
    ),
    Loss(Job("All others", r".*"), "The cause is not established."),
]

TEXTBOOK: dict[str, list[Job]] = {
    "reverse": [
        Job("Direct mirrored read", "textbook/reverse/aligned", "direct"),
        Job("Block reversed in shared memory", "textbook/reverse/aligned", "shared"),
        Job("Read through a 1D texture", "textbook/reverse/aligned", "texture"),
        Job("`int2` loads", "textbook/reverse/aligned", "int2"),
        Job("`reverse_from`", "textbook/reverse/aligned"),
        Job("N/2 threads swap in place", "textbook/in_place/aligned", "swap"),
        Job("`reverse_in_place`", "textbook/in_place/aligned"),
    ],
    "offset": [
        Job("Direct mirrored read", r"textbook/reverse/\+1", "direct"),
        Job("Block reversed in shared memory", r"textbook/reverse/\+1", "shared"),
        Job("`reverse_from`", r"textbook/reverse/\+1"),
        Job("N/2 threads swap in place", r"textbook/in_place/\+1", "swap"),
        Job("`reverse_in_place`", r"textbook/in_place/\+1"),
    ],
    "copy": [
        Job("Each thread takes 8 neighbours", "textbook/copy", "neighbours"),
        Job("Each thread takes 8, a block apart", "textbook/copy", "block-apart"),
        Job("`copy_from`", "textbook/copy"),
    ],
    "layout": [
        Job("`a + b` from two arrays", "textbook/add", "arrays"),
        Job("`a + b` from an array of pairs", "textbook/add", "pairs"),
        Job("`transform_from`, two arrays", "textbook/add"),
        Job("`transform_from`, pairs", "textbook/add", "lanewise-pairs"),
        Job("Refresh one member by a kernel", "textbook/member", "kernel"),
        Job("The same by `cudaMemcpy2D`", "textbook/member", "memcpy2d"),
        Job("The same by `field(...).copy_from`", "textbook/member"),
    ],
    "sum": [
        *(
            Job(f"{title}, {threads} threads", "textbook/sum", f"{name}-{threads}")
            for title, name in [("Tree", "tree"), ("First add during the load", "first-add")]
            for threads in (64, 256, 1024)
        ),
        Job("`reduce_into`", "textbook/sum"),
    ],
}
"""Here `against` names the contender that a line shows, or else lanewise."""

"""Which rows of the benchmark make each line of a table or a chart."""

from typing import NamedTuple


class Job(NamedTuple):
    title: str
    rows: str
    """A regular expression."""
    against: str | None = None
    """A contender, or else the fastest peer."""


# A size follows each of these.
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

HEADLINES = [
    Job("Reverse floats in place", r"reverse_in_place/4B/aligned/1GiB"),
    Job("Reverse 24-byte structs in place", r"reverse_in_place/24B/odd\+1\+2/1GiB"),
    Job("Interleave two float columns", r"interleave/4B/aligned/1GiB"),
    Job("16 float columns to records", r"to_records/16_floats/aligned/1GiB"),
    Job("Sum of floats", r"sum/float/aligned/1GiB"),
    Job("Exact sum of doubles (CUB: inexact)", r"exact_sum/double/wide/aligned/1GiB"),
    Job("Remove 2% of a table's rows", r"remove_if/particles/2%/2\^24"),
    Job("Remove 90% of them", r"remove_if/particles/90%/.*"),
    Job("Select half of them", r"select/particles/50%/.*"),
    Job("Sort them by cell, nearly sorted", r"sort_from/5%_near/2\^24"),
    Job("The same in place", r"sort_by/5%_near/2\^24"),
    Job("Sort them by random keys", r"sort_from/random/.*"),
    Job("Gather 8 columns with random_order", r"gather/8_floats/random_order/1GiB"),
    Job("Rotate in place, by a short way", r"rotate/4B/near/.*"),
    Job("Sum segments of mean length 32", r"segment_sums/float/uniform/32/.*"),
    Job("Repeatable scatter-add, sorted", r"scatter_add/float/sorted/2\^20_.*", "atomicAdd"),
    Job("The same in random order", r"scatter_add/float/random/2\^20_.*", "atomicAdd"),
]

SMALL = [
    Job("`reduce()`, over `thrust::reduce`", r"small/reduce/.*", "thrust"),
    Job("The same, warm", r"small/reduce/.*", "thrust-warm"),
    Job("`reduce()`, over CUB and a copy to the host", r"small/reduce/.*", "cub"),
    Job("The same, to pinned memory", r"small/reduce/.*", "cub-pinned"),
    Job("`exact_sum()`, over `thrust::reduce`", r"small/exact_sum/.*", "thrust"),
    Job("The same, warm", r"small/exact_sum/.*", "thrust-warm"),
    Job("`reverse_in_place()`, over `thrust::reverse`", r"small/reverse_in_place/.*"),
    Job("A `no_init` array, over a `device_vector`", r"small/make/.*", "thrust"),
    Job("The same, warm", r"small/make/.*", "thrust-warm"),
]

HALOS = [
    Job("Pack, the GPU's time", r"halo/pack/.*\d", "by-hand"),
    Job("Unpack, the GPU's time", r"halo/unpack/.*\d", "by-hand"),
    Job("Either, the host's time a call", r"halo/.*/host_time", "by-hand"),
]

DROP_INS = [
    Job("`lanewise::reverse`, waiting", r"drop_in/reverse/par/.*"),
    Job("`lanewise::reverse`, `par_nosync`", r"drop_in/reverse/nosync/.*"),
    Job("`lanewise::reverse_copy`, waiting", r"drop_in/reverse_copy/par/.*"),
    Job("`lanewise::reverse_copy`, `par_nosync`", r"drop_in/reverse_copy/nosync/.*"),
    Job("`lanewise::reduce`", r"drop_in/reduce/(par|pool)/.*"),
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

POPULATIONS = [
    Job("`update` that changes no count, over `for_each`", r"update/no_change/.*", "for_each"),
    Job("A tenth die and are born, over the calls that wait", r"update/a_tenth.*", "waiting"),
]

PLASMA = [
    Job(f"10^{power} particles, over {title}", f"plasma/{10**power}", name)
    for power in range(4, 8)
    for title, name in [("tables and calls that wait", "waiting"), ("Thrust", "thrust-tuned")]
]

SCALING = [Job("One call on 10 GiB, over ten on 1 GiB", r"scaling/.*", "10x1GiB")]

ROWS = [
    Job("`remove_if`, 2%", r"remove_if/particles/2%/2\^24"),
    Job("The same, 0.1%", r"remove_if/particles/0.1%/.*"),
    Job("The same, 10% to 90%", r"remove_if/particles/\d\d%/.*"),
    Job("With `any_order`, 0.1%", r"remove_if/any_order/0.1%/.*"),
    Job("With `any_order`, 2%", r"remove_if/any_order/2%/2\^24"),
    Job("With `any_order`, 10% to 90%", r"remove_if/any_order/\d\d%/.*"),
    Job("`select_from`, half", r"select/particles/50%/.*"),
    Job("The same, 2% to 25%", r"select/particles/(2|15|25)%/.*"),
    Job("Either, one column of 1 to 16 bytes", r"(remove_if|select)/\d+B/.*"),
    Job("`select_from` by a function, one column", r"select/function/.*"),
    Job("`indices_from`", r"indices/.*"),
    Job("`sort_from`, 5% in a neighbouring cell", r"sort_from/5%_near/2\^24"),
    Job("`sort_from`, 5% in any cell", r"sort_from/5%_far/2\^24"),
    Job("`sort_from`, 30% in any cell", r"sort_from/30%_far/.*"),
    Job("`sort_from`, random keys", r"sort_from/random/.*"),
    Job("`sort_by`, 5% in a neighbouring cell", r"sort_by/5%_near/2\^24"),
    Job("`sort_by`, 5% in any cell", r"sort_by/5%_far/2\^24"),
    Job("Those with `low_memory`", r"sort_by/.*/low_memory/.*"),
    Job("`sort_by`, 30% in any cell", r"sort_by/30%_far/.*"),
    Job("`sort_by`, random keys", r"sort_by/random/.*"),
    Job("`argsort_from`, random keys in the cells", r"argsort/bins/.*"),
    Job("The same with no bins", r"argsort/any/.*"),
    Job("The same for `double`", r"argsort/double/.*"),
    *(
        Job(f"`argsort_from`, {title}", f"argsort/cells/{rows}")
        for title, rows in [
            ("nearly sorted, 10^3 rows", "nearly_sorted/1000"),
            ("nearly sorted, 10^4 to 2^17", "nearly_sorted/(10000|131072)"),
            ("nearly sorted, 4 x 10^5 to 2^24", r"nearly_sorted/(400000|\d{7,})"),
            ("nearly sorted and `unchecked`, 10^3 to 2^24", "unchecked/.*"),
            ("random, 10^3 to 2^24", "random/.*"),
            ("equal or falling, 10^3 to 2^24", "(equal|falling)/.*"),
        ]
    ),
    Job("`scatter_from`, sorted", r"scatter/sorted/.*"),
    Job("The same, shuffled within 1,024 rows", r"scatter/within_1024/.*"),
    Job("The same, random", r"scatter/random/.*"),
    Job("The same with `random_order`", r"scatter/random_order/.*"),
    Job("`append` within capacity", r"append/.*"),
    Job("`erase` near the front", r"erase/.*"),
    Job("Rotating 1 GiB by up to 16 MiB", r"rotate/\dB/near/.*"),
    Job("The same by more", r"rotate/\dB/far/.*"),
    Job("2^17 rows: `remove_if`, 2%", r"remove_if/particles/.*/2\^17"),
    Job("The same with `any_order`", r"remove_if/any_order/.*/2\^17"),
    Job("2^17 rows: `sort_from`", r"sort_from/.*/2\^17"),
    Job("2^17 rows: `sort_by`", r"sort_by/.*/2\^17"),
]

CELLS = [
    *(
        Job(
            f"Segments of mean {title}, {spread}",
            f"segment_sums/\\w+/{kind}/({means})/.*",
            "cub-float",
        )
        for title, means in [("4 to 150", "4|10|32|150"), ("1,000 and 10^6", "1000|1000000")]
        for spread, kind in [
            ("uniform", "uniform"),
            ("heavy-tailed", "heavy_tailed"),
            ("nine in ten empty", "mostly_empty"),
            ("one with half the elements", "one_huge"),
        ]
    ),
    Job("Matrix rows of 2 to 10^6", r"row_sums/.*", "cub-float"),
    Job("Segments of `float`, summed in `double`", r"segment_sums/float_in_double/.*", "cub-float"),
    Job("Their maxima", r"segment_sums/any_kernel/.*", "cub-float"),
    Job("Sums of segments, over CUB's", r"segment_sums/(float|double).*"),
    Job("Their maxima, over CUB's", r"segment_sums/any_kernel/.*"),
    Job("Matrix rows, over CUB's or a thread for each", r"row_sums/.*"),
    *(
        Job(f"{title}, `{number}`", rows.replace("T", number), "atomicAdd")
        for title, rows in [
            ("Deposit, 8 particles a cell, sorted", r"deposit/T/sorted/8_.*"),
            ("The same in random order", r"deposit/T/random/8_.*"),
            ("Deposit, 1 or 64 a cell, either order", r"deposit/T/\w+/(1|64)_.*"),
            ("`scatter_add_from`, 2^20 cells, sorted", r"scatter_add/T/sorted/2\^20_.*"),
            ("The same in random order", r"scatter_add/T/random/2\^20_.*"),
            ("2^10 cells, random order", r"scatter_add/T/random/2\^10_.*"),
            ("2^5 to 2^26 cells, either order", r"scatter_add/T/.*"),
        ]
        for number in ("float", "double")
    ),
    Job("A grid of 1 to 4,096 cells, over one of 10^5", r"small_grid/.*", "10^5-cells"),
    Job("`offsets_from` of 1 GiB, over CUB's unchecked scan", r"offsets/.*"),
    Job("`scan_from` of 1 GiB, over CUB's scan", r"scan/.*"),
    Job("Four exact sums, over four calls", r"four_exact_sums/.*", "four-calls"),
]

LIST_SPREADS = [("even", "even"), ("uniform", "uniform"), ("heavy-tailed", "heavy_tailed")]

LISTS = [
    *(
        Job(f"A pair force, {title} lists of mean 6 to 300", f"reduce_lists/{kind}/.*")
        for title, kind in LIST_SPREADS
    ),
    *(
        Job(f"{title}, means of {lengths}", f"{job}/.*/({means})", "copy")
        for title, job in [("`for_each`", "for_each_entry"), ("`gather_from`", "gather_lists")]
        for lengths, means in [("75 and 300", "75|300"), ("20", "20"), ("6", "6")]
    ),
]

# The number of points follows each of these.
SEARCHES = [
    Job("75 neighbours each", "neighbours/75"),
    Job("10 neighbours each", "neighbours/10"),
    Job("75, in random order", "neighbours/random_order"),
    Job("As dense, in clusters that fill a hundredth of the box", "neighbours/clustered"),
    Job("As dense, in a corner of a box of 10^18 cells", "neighbours/corner"),
]
SEARCHED_POINTS = [2_048_000, 20_480_000]

LAMMPS_ATOM_STEPS = {32_000: 268e6, 256_000: 806e6, 2_048_000: 1250e6}
"""A second, on an H100, as arXiv 2508.13523 publishes them. They are not our measurements."""

YOUR_CODE = [
    Job("A `column_set` of 10 columns, over the `soa`", r"column_set/10_.*", "soa"),
    Job("The same with 40", r"column_set/40_.*", "soa"),
    Job("Snapshot by `interleave_from`, over a transfer", r"snapshot/interleave/.*", "transfer"),
    Job("The same by `copy_from`", r"snapshot/copy/.*", "transfer"),
]

RANKS = [
    Job("`migrate`", r"(host/)?ranks/migrate/in_order"),
    Job("The same with `any_order`", r"(host/)?ranks/migrate/any_order"),
    *(
        Job(f"`halo::gather` of 10^{power} rows", f"(host/)?ranks/halo/{10**power}")
        for power in range(3, 7)
    ),
]

HOST = [
    Job("`copy_from`", r"copy_from/.*"),
    Job("`fill`, 1 to 64 bytes", r"fill/.*"),
    Job("Reverses, 1 to 64 bytes", r"reverse_\w+/.*"),
    Job("Reverse matrix rows and segments", r"(rows|segments)/.*"),
    Job("Interleave two columns", r"interleave/.*"),
    Job("Deinterleave two columns", r"deinterleave/.*"),
    Job("Columns to records, and back", r"to_\w+/.*"),
    Job("`pack_from` and `unpack_from`", r"(un)?pack/.*"),
    Job("Fields and gathers", r"(field|gather)/.*"),
    Job("`transform_from`, `for_each` and `generate`", r"functions/.*"),
    Job("`remove_if` and `select_from`", r"(remove_if|select)/.*"),
    Job("`remove_if` with `any_order`", r"any_order/.*"),
    Job("`indices_from`", r"indices/.*"),
    Job("`append` and `erase`", r"(append|erase)/.*"),
    Job("`sort_from`", r"sort_from/.*"),
    Job("`sort_by`", r"sort_by/.*"),
    Job("`argsort_from`", r"argsort/.*"),
    Job("`permute`", r"permute/.*"),
    Job("`scatter_from`", r"scatter/.*"),
    Job("`rotate_in_place`", r"rotate/.*"),
    Job("Sums and `transform_reduce`", r"(sum|transform_reduce)/.*"),
    Job("`minmax` and `argmin`", r"(minmax|argmin)/.*"),
    Job("`exact_sum`, over an inexact one", r"exact_sum/.*"),
    Job("Four at once, over inexact ones", r"four_exact_sums/.*"),
    Job("`offsets_from`", r"offsets/.*"),
    Job("Sums of segments and matrix rows", r"(segment|row)_sums/.*"),
    Job("`scatter_add_from`", r"scatter_add/.*"),
    Job("A deposit on a `fixed_point_array`, over an inexact one", r"deposit/.*"),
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
            for threads in (64, 128, 256, 512, 1024)
        ),
        Job("`reduce_into`", "textbook/sum"),
    ],
}
"""Here `against` names the contender that a line shows, or else lanewise."""

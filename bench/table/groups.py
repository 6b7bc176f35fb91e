"""The rows of the table of ratios. A case belongs to the first whose pattern matches the start of its name."""

import re

SHORT = r"2\^(6|8|10|12)/out"
MIDDLE = r"2\^(14|16|18|20|22)/out"
CONSTANT = r"(1,4,1|paper|periodic|schrodinger)"
SMALL_CUBE = r"cube(8|16|32)/"

GROUPS = (
    ("(1, 4, 1), one long line", r"double/1,4,1/\d{7,}"),
    ("the paper's matrix, one long line", r"double/paper/\d{7,}"),
    ("both in float", r"float/"),
    ("both, 100 and 2^14 rows", r"double/|serial/"),
    ("constant coefficients, 2^6 to 2^12 rows", rf"range/line/double/{CONSTANT}/{SHORT}"),
    ("constant coefficients, 2^14 to 2^22 rows", rf"range/line/double/{CONSTANT}/{MIDDLE}"),
    ("constant coefficients, 2^24 to 2^30 rows", rf"range/line/double/{CONSTANT}/.*/out"),
    ("constant coefficients, float, all lengths", rf"range/line/float/{CONSTANT}/.*/out"),
    ("constant coefficients, complex, all lengths", rf"range/line/complex_\w+/{CONSTANT}/.*/out"),
    ("constant coefficients, in place, odd or unaligned", rf"range/line/\w+/{CONSTANT}/"),
    ("fields of 256³ and 512³, axes 0 and 1", r"field/\w+/axis[01]"),
    ("fields of 256³ and 512³, axis 2", r"field/"),
    ("fields of 8³ to 32³", rf"range/batch/\w+/1,4,1/{SMALL_CUBE}"),
    ("fields of 64³ to 128³", r"range/batch/\w+/1,4,1/"),
    ("2 to 7 lines", r"range/few/\w+/1,4,1/"),
    ("lines of 16 to 65536 adjacent rows", r"length/contiguous/"),
    ("lines of 16 to 65536 rows, side by side", r"length/strided/"),
    ("recurrences of order 1 and 2", r"recurrence/order[12]/"),
    ("other recurrences", r"recurrence/"),
    ("forced methods", r"method/"),
    ("other kinds of constant matrix", r"kind/"),
    ("variable coefficients, one long line", r"general/line/"),
    ("variable coefficients, 2^6 to 2^12 rows", rf"range/line/double/\w+/{SHORT}"),
    ("variable coefficients, 2^14 to 2^22 rows", rf"range/line/double/\w+/{MIDDLE}"),
    ("variable coefficients, 2^24 to 2^30 rows", r"range/line/double/.*/out"),
    ("variable coefficients, float and complex, all lengths", r"range/line/.*/out"),
    ("variable coefficients, in place, odd or unaligned", r"range/line/"),
    ("a matrix for each line, adjacent rows", r"general/batch/contiguous/"),
    ("a matrix for each line, side by side", r"general/batch/strided/"),
    ("a matrix for each line, 8³ to 128³", r"range/batch/"),
    ("a matrix for each line, 2 to 7 lines", r"range/few/"),
    ("a shared variable matrix", r"general/shared/"),
    ("other kinds of variable matrix", r"general/kind/"),
    ("growth", r"range/growth/"),
    ("reductions and scans", r"primitives/(reduce|scan)"),
    ("top-k", r"primitives/top_k"),
    ("quadrature", r"primitives/quadrature"),
    ("formulas", r"primitives/formula"),
    ("boundary-value problems to a tolerance", r"bvp/adaptive/"),
    ("boundary-value problems on grids, and sweeps", r"bvp/"),
    ("host and device together", r"hybrid/"),
    ("MPI ranks", r"mpi/"),
    ("others", r""),
)


def group_of(name: str) -> str:
    return next(title for title, pattern in GROUPS if re.match(pattern, name))

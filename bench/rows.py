"""The rows of the benchmark. Equal programs are measured once."""

from answers import coefficients, optimum, recurrence, total, types
from boards import half_open
from model import Bezzel, Peer, Row

HALF_OPEN = half_open(18, seed=1)

QUEENS_17 = "count 17x17 17 queens"
QUEENS_18 = "count 18x18 18 queens"
TEXTBOOK_17 = Peer("textbook search", "textbook.c", "17")
TEXTBOOK_18 = Peer("textbook search, 18 queens", "textbook.c", "18")
GANAK_BISHOPS = Peer("Ganak, 18×18 bishops", "ganak.py", "18 bishops")
GANAK_MIXED = Peer("Ganak, 8×8 total", "ganak.py", "8 rooks bishops")
SAGE_TYPES = Peer("SageMath, 4 riders", "sage_types.py", "4")
CP_SAT_QUEENS = Peer("CP-SAT, 12×12 queens", "cp_sat.py", "12 queens")

ROWS = [
    Row(Bezzel(QUEENS_17), TEXTBOOK_17, 20, 45),
    Row(Bezzel(QUEENS_18), TEXTBOOK_18, later=50, slow=True),
    Row(Bezzel("count 22x22 kings"), Peer("Graphillion", "graphillion.py", "22 kings"), 20, 100),
    Row(
        Bezzel("count 13x13 knights"), Peer("Graphillion", "graphillion.py", "13 knights"), 20, 100
    ),
    Row(Bezzel("count 18x18 bishops"), GANAK_BISHOPS, 100, 1000),
    Row(Bezzel("count 200x200 bishops"), GANAK_BISHOPS, 1, same_question=False),
    Row(Bezzel("count 11x11 queens"), Peer("Ganak", "ganak.py", "11 queens"), 50, 200),
    Row(Bezzel("poly 8x8 rooks bishops", total), GANAK_MIXED, 50, 500),
    Row(Bezzel("poly 10x10 rooks bishops", total), GANAK_MIXED, later=5, same_question=False),
    Row(
        Bezzel(
            f"poly rows:{HALF_OPEN} rooks",
            coefficients,
            label="`poly` of rooks on a random half-open 18×18",
        ),
        Peer("SageMath", "sage_rooks.py", HALF_OPEN),
        200,
        1000,
    ),
    Row(Bezzel("types queen --riders 4", types), SAGE_TYPES),
    Row(Bezzel("types queen --riders 7", types), SAGE_TYPES, 0.65, 3, same_question=False),
    Row(Bezzel("types generic:6 --riders 6", types), most_megabytes=1000),
    Row(Bezzel("min 12x12 queens --no-count", optimum), CP_SAT_QUEENS, 10, 50),
    Row(
        Bezzel("min 14x14 knights --no-count", optimum),
        Peer("CP-SAT", "cp_sat.py", "14 knights"),
        later=3,
    ),
    Row(
        Bezzel("coverage 8x8 officers --opposite-bishops", optimum),
        CP_SAT_QUEENS,
        4,
        20,
        same_question=False,
    ),
    Row(Bezzel("formula nxn 5 queens", recurrence), TEXTBOOK_18, 1, same_question=False, slow=True),
    Row(Bezzel("formula nxn 6 queens", recurrence)),
    Row(Bezzel("formula nxn 7 queens", recurrence), slow=True),
    Row(Bezzel("formula nxn 5 nightriders", recurrence)),
    *(
        Row(Bezzel(f"{work} --engine frontier"), Bezzel(f"{work} --engine sweep"), 0.2)
        for work in ["count 22x22 kings", "count 16x16 kings --rule cover"]
    ),
    Row(Bezzel("min 14x14 wazirs --no-count", optimum)),
    Row(Bezzel("min 6x1000 wazirs --no-count", optimum)),
    Row(Bezzel("count 24x24 kings"), most_megabytes=100),
    Row(
        Bezzel("count 8x8 8 queens", threads=None),
        Peer("process start", "empty.c"),
        0.5,
        clock="wall",
        same_question=False,
    ),
    Row(Bezzel(QUEENS_18, threads=2), Bezzel(QUEENS_18), 1.8, clock="wall"),
    Row(Bezzel(f"{QUEENS_17} --distinct"), Bezzel(QUEENS_17), 0.83, same_question=False),
    Row(Bezzel(QUEENS_17, simd="avx512"), TEXTBOOK_17, cpu_flag="avx512_vbmi2"),
    Row(Bezzel(QUEENS_17, simd="avx2"), TEXTBOOK_17, cpu_flag="avx2"),
    Row(Bezzel(QUEENS_17, simd="portable"), TEXTBOOK_17),
]

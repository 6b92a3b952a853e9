"""Reading, answering, summarizing and searching, each against its baseline."""

from benchmarks import documents_answering as answering
from benchmarks import documents_reading as reading
from benchmarks.common import options, print_table

PARTS = {
    "reading": reading.text,
    "tables": reading.tables,
    "large": reading.large_pdf,
    "library": reading.large_library,
    "answers": answering.answers,
    "declining": answering.declining,
    "summaries": answering.summaries,
}


def main():
    parser = options(__doc__, sample=32)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--baseline-questions", type=int, default=8, help="about 7 s each")
    parser.add_argument(
        "--summaries", type=int, default=9, help="long items, shortest first: 2 to 5 minutes each"
    )
    args = parser.parse_args()
    print_table(
        ["Measure", "Target", "Deskhand", "Baseline"],
        (row for part in args.only for row in PARTS[part](args)),
    )


if __name__ == "__main__":
    main()

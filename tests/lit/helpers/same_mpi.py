"""Asserts that an MPI program prints what its plain MPI build prints, with its kernels on a device.

    // RUN: %same_mpi %s %t [--ranks 1,3] [--oclgrind] [-- COMPILER FLAGS AND MORE SOURCES]

Only rank 0 may print. With --oclgrind, the last rank count runs once more under Oclgrind, as in
same.py. The output of the last run goes to stdout, for FileCheck.
"""
import argparse
import os
import shlex
import sys

from same import check_under_oclgrind, output_of, run_and_compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source")
    parser.add_argument("program")
    parser.add_argument("--ranks", default="1,2,3,4")
    parser.add_argument("--oclgrind", action="store_true")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])

    plain = f"{options.program}.plain"
    flags = ["-O2", options.source, *sys.argv[end + 1:], "-lm"]
    output_of([os.environ["MPICC"], "-w", *flags, "-o", plain])
    output_of(["acc-cc", *flags, "-o", options.program])
    for ranks in map(int, options.ranks.split(",")):
        expected = output_of([*shlex.split(os.environ["MPIEXEC"]), "-n", str(ranks), plain])
        if not expected:
            sys.exit("the program prints nothing, so there is nothing to compare")
        run_and_compare([options.program], ranks, expected, ACCCLUSTER_MPI_TIMEOUT="120")
    if options.oclgrind:
        check_under_oclgrind(options.program, [], ranks, expected)
    print(expected, end="")


if __name__ == "__main__":
    main()

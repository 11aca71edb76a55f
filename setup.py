"""The compiled kernels: each C file is a module. All else about packaging is in pyproject.toml."""

from pathlib import Path

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            depends=["skfairsum/_core/kernel.h"],
            # Vectorize, but round each operation as it is written, as NumPy does.
            extra_compile_args=["-O3", "-fno-trapping-math", "-ffp-contract=off"],
            optional=True,  # with no compiler, the NumPy versions run
        )
        for source in sorted(Path("skfairsum").rglob("*.c"))
    ]
)

"""A recipe for Spack 1.0 or later. UNTESTED: Spack has never run it.

Tercet has no public address yet, so the recipe builds a checkout; docs/installing.md says how.
"""

from spack.package import depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Tercet(CMakePackage):  # type: ignore[misc]  # Without Spack, mypy does not know the base.
    """Solvers of tridiagonal systems and two-point boundary-value problems, on Kokkos."""

    license("BSD-3-Clause")

    version("0.1.0")

    variant("shared", default=True, description="Build shared libraries")
    variant("block", default=False, description="Solve block systems, with Kokkos Kernels")
    variant("mpi", default=False, description="Solve lines that are cut between MPI ranks")
    variant("fortran", default=False, description="Build the Fortran module")
    variant("cli", default=True, description="Build the tercet program")

    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.21:", type="build")

    # The back ends are those of the Kokkos, as in `tercet ^kokkos+openmp`.
    depends_on("kokkos@3.4:5")
    requires("^kokkos+pic", when="+shared ^kokkos~shared")
    requires("^kokkos@4:", when="^kokkos+cuda")
    requires("^kokkos+cuda_lambda", when="^kokkos@:4+cuda")
    depends_on("kokkos-kernels", when="+block")
    depends_on("mpi", when="+mpi")
    depends_on("cli11", when="+cli")
    depends_on("nlohmann-json", type="build", when="+cli")
    depends_on("icu4c", when="+cli")
    depends_on("libcsv", when="+cli")

    def cmake_args(self) -> "list[str]":  # Quoted for Python 3.6 to 3.8, on which Spack runs.
        arguments = [
            self.define("Kokkos_ROOT", self.spec["kokkos"].prefix),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define("TERCET_BUILD_C", True),
        ]
        for part in ("block", "mpi", "fortran", "cli"):
            arguments.append(self.define_from_variant(f"TERCET_BUILD_{part.upper()}", part))
        for part in ("EXAMPLES", "TESTS", "PAPER"):
            arguments.append(self.define(f"TERCET_BUILD_{part}", False))
        if self.spec.satisfies("^kokkos+cuda"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        return arguments

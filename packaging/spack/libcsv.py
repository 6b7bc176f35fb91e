"""A recipe for libcsv, which the tercet program needs. UNTESTED: Spack has never run it."""

from spack.package import depends_on, license, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Libcsv(AutotoolsPackage):  # type: ignore[misc]  # Without Spack, mypy does not know the base.
    """A parser and writer of CSV, in C."""

    git = "https://github.com/rgamble/libcsv.git"
    force_autoreconf = True

    license("LGPL-2.1-or-later")

    version("2021-08-20", commit="b1d5212831842ee5869d99bc208a21837e4037d5")

    depends_on("c", type="build")
    depends_on("autoconf", type="build")
    depends_on("automake", type="build")
    depends_on("libtool", type="build")

# shellcheck shell=bash disable=SC2154  # `root`, `build` and `apt_options` come from scripts/lib.
# Builds and tests against the binary Kokkos 5 of Debian unstable. It needs a newer C library than the machine
# has, so that is unpacked beside it and the test programs start through its loader. Nothing is installed.

kokkos5=$build/deps/kokkos5

# Fails if the mirror does not serve the packages.
fetch_kokkos5() {
  local work=$kokkos5/work packages package archive
  [[ -e $kokkos5/complete ]] && return
  rm -rf "$kokkos5"
  private_apt "$work" deb unstable || return
  apt_options+=(-o Dir::State::status=/dev/null)
  mapfile -t packages < <(apt-cache "${apt_options[@]}" depends --recurse --important libkokkos-dev | grep '^lib')
  ((${#packages[@]})) || return
  (cd "$work" && quietly "$work/download.log" apt-get "${apt_options[@]}" download "${packages[@]}") || return

  for package in "$work"/*.deb; do
    dpkg -x "$package" "$kokkos5" || die "cannot unpack $package"
  done
  sed -i "s|\"/usr/|\"$kokkos5/usr/|g" "$kokkos5"/usr/lib/*/cmake/Kokkos/KokkosTargets*.cmake ||
    die "the package has no CMake files"
  # Those files also name the archives of header-only parts, which the package leaves out.
  grep -ho 'lib/[^"]*\.a' "$kokkos5"/usr/lib/*/cmake/Kokkos/KokkosTargets*.cmake | while read -r archive; do
    [[ -e $kokkos5/usr/$archive ]] || ar rc "$kokkos5/usr/$archive"
  done
  rm -rf "$work"
  touch "$kokkos5/complete"
}

test_with_kokkos5() {
  local libraries loaders folder=$build/kokkos5
  libraries=$kokkos5/usr/lib/$(c++ -print-multiarch)
  loaders=("$libraries"/ld-linux*.so.?)
  quietly "$folder/configure.log" cmake -S "$root" -B "$folder" -G Ninja "-DKokkos_DIR=$libraries/cmake/Kokkos" \
    "-DCMAKE_PROJECT_INCLUDE=$root/.ci/kokkos5.cmake" \
    -DTERCET_WARNINGS_AS_ERRORS=ON -DTERCET_BUILD_{CLI,TESTS,BENCHMARKS,MPI,C,FORTRAN}=ON \
    "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--dynamic-linker=${loaders[0]},-rpath=$libraries,--disable-new-dtags,--allow-shlib-undefined"
  compile_in "$folder"
  run_tests --test-dir "$folder" --label-exclude 'docs|instructions|large|package'
}

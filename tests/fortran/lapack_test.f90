! LAPACK's arguments, through the module and without it. Every solution is all ones.
program lapack_test
  use, intrinsic :: iso_fortran_env, only: int64
  use checks
  implicit none

  integer, parameter :: n = 4
  real(dp), parameter :: dl(n - 1) = [1, 2, 3], d(n) = [5, 6, 7, 8], du(n - 1) = [-1, -2, -3]
  real(dp), parameter :: general(n) = d + [0.0_dp, dl] + [du, 0.0_dp], symmetric(n) = d + [0.0_dp, dl] + [dl, 0.0_dp]
  complex(dp), parameter :: e(n - 1) = dl*(0.5_dp, 0.5_dp), zero = 0, hermitian(n) = d + [zero, e] + [conjg(e), zero]
  real(sp) :: s(n)
  real(dp) :: b(n + 1, 2)
  complex(sp) :: c(n)
  complex(dp) :: z(n)
  integer :: info(8)
  integer(int64) :: wide_info(3)

  s = real(general, sp)
  b(:n, :) = spread(general, 2, 2)
  c = cmplx(general, kind=sp)
  z = general
  call tercet_sgtsv(n, 1, real(dl, sp), real(d, sp), real(du, sp), s, n, info(1))
  call tercet_dgtsv(n, 2, dl, d, du, b, n + 1, info(2))
  call tercet_cgtsv(n, 1, cmplx(dl, kind=sp), cmplx(d, kind=sp), cmplx(du, kind=sp), c, n, info(3))
  call tercet_zgtsv(n, 1, cmplx(dl, kind=dp), cmplx(d, kind=dp), cmplx(du, kind=dp), z, n, info(4))
  call check_ones("?gtsv")

  s = real(symmetric, sp)
  b(:n, :) = spread(symmetric, 2, 2)
  c = cmplx(hermitian, kind=sp)
  z = hermitian
  call tercet_sptsv(n, 1, real(d, sp), real(dl, sp), s, n, info(5))
  call tercet_dptsv(n, 2, d, dl, b, n + 1, info(6))
  call tercet_cptsv(n, 1, real(d, sp), cmplx(e, kind=sp), c, n, info(7))
  call tercet_zptsv(n, 1, d, e, z, n, info(8))
  call check_ones("?ptsv")
  call check(all(info == 0), "info")

  b(:n, :) = spread(general, 2, 2)
  call without_the_module(n, dl, d, du, b, info)
  call check_ones("a call without the module")
  call check(all(info(:2) == [0, 1]), "info without the module")

  b(:n, :) = spread(general, 2, 2)
  wide_info = -1
  call tercet_dgtsv_64(int(n, int64), 2_int64, dl, d, du, b, n + 1_int64, wide_info(1))
  call check_ones("a call with 64-bit integers")
  call tercet_dptsv_64(int(n, int64), 2_int64, -d, dl, b, n + 1_int64, wide_info(2))
  call tercet_dgtsv_64(2_int64**32 + 1, 1_int64, dl, d, du, b, 1_int64, wide_info(3))
  call check(all(wide_info == [0, 1, -7]), "info of 64 bits")

contains

  subroutine check_ones(what)
    character(*), intent(in) :: what
    call check(all(abs(s - 1) < 1e-6_sp .and. abs(c - 1) < 1e-6_sp .and. abs(z - 1) < 1e-15_dp), what)
    call check(all(abs(b(:n, :) - 1) < 1e-15_dp), what)
  end subroutine
end program

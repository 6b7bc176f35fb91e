! A caller of LAPACK whose default integers have 64 bits, and that has had only the name changed.
program wide_integers
  implicit none
  double precision :: dl(2) = 1, d(3) = 4, du(2) = 1, b(3) = [5, 6, 5]
  integer :: info
  external :: tercet_dgtsv

  if (storage_size(info) /= 64) error stop "the default integers are narrow"
  info = -1
  call tercet_dgtsv(3, 1, dl, d, du, b, 3, info)
  if (info /= 0 .or. any(abs(b - 1) > 1d-15)) error stop "a solve"
  call tercet_dgtsv(3, 1, dl, d, du, b, 2, info)
  if (info /= -7) error stop "an illegal argument"
end program

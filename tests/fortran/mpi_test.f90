! A periodic line along dimension 2, of which each rank has a piece.
program ranks_test
  use checks
  use mpi_f08
  implicit none

  real(dp), allocatable :: known(:, :), b(:, :)
  type(tercet_space) :: ranks
  type(tercet_status) :: status
  integer :: rank, count, provided, i

  ranks = tercet_distributed(0, tercet_host())
  call check_status(tercet_last_status(), TERCET_INVALID_ARGUMENT, "MPI is not running")

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, count)
  known = reshape([(sin(real(i, dp)), i=1, 30*count)], [3, 10*count])
  b = cshift(known, -1, 2) + 4*known - 2*cshift(known, 1, 2)

  ranks = tercet_distributed(MPI_COMM_WORLD%MPI_VAL, tercet_host())
  associate (own => b(:, 10*rank + 1:10*rank + 10))
    call tercet_solve(ranks, tercet_toeplitz(1, 4, -2), own, dim=2 + rank, status=status)
    call check_status(status, TERCET_INVALID_ARGUMENT, "the axis")
    call tercet_solve(ranks, tercet_periodic(tercet_toeplitz(1, 4, -2)), own, dim=2)
    call check(all(abs(own - known(:, 10*rank + 1:10*rank + 10)) < 1e-14_dp), "the solution")
  end associate
  call tercet_distributed_destroy(ranks)
  call MPI_Finalize()
end program

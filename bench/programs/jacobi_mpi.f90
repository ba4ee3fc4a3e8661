! jacobi.f90 written directly in MPI, by blocks of columns, for rank counts that
! divide n. The halo columns are contiguous, so nothing is packed.
program jacobi
  use mpi
  implicit none
  integer, parameter :: n = 4096, steps = 100
  double precision, allocatable :: a(:,:), b(:,:)
  integer :: rank, ranks, first, last, left, right, i, j, t, error, requests(4)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  first = rank * (n / ranks) + 1
  last = first + n / ranks - 1
  left = merge(rank - 1, MPI_PROC_NULL, rank > 0)
  right = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
  allocate(a(n,first-1:last+1), b(n,first:last))

  do j = first, last
    do i = 1, n
      a(i,j) = mod(i + 3*j, 7)
    end do
  end do

  do t = 1, steps
    call MPI_Irecv(a(2,first-1), n-2, MPI_DOUBLE_PRECISION, left, 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Irecv(a(2,last+1), n-2, MPI_DOUBLE_PRECISION, right, 0, MPI_COMM_WORLD, requests(2), error)
    call MPI_Isend(a(2,first), n-2, MPI_DOUBLE_PRECISION, left, 0, MPI_COMM_WORLD, requests(3), error)
    call MPI_Isend(a(2,last), n-2, MPI_DOUBLE_PRECISION, right, 0, MPI_COMM_WORLD, requests(4), error)
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE, error)
    do j = max(2, first), min(n-1, last)
      do i = 2, n-1
        b(i,j) = 0.25d0 * (a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))
      end do
    end do
    do j = max(2, first), min(n-1, last)
      do i = 2, n-1
        a(i,j) = b(i,j)
      end do
    end do
  end do

  if (first <= n/2 .and. n/2 <= last) print *, a(n/2,n/2)
  call MPI_Finalize(error)
end program jacobi

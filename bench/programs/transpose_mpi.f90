! transpose.f90 written directly in MPI, for rank counts that divide n. A rank's
! own block is never packed, and the others are transposed straight from the
! receive buffer.
program transposes
  use mpi
  implicit none
  integer, parameter :: n = 2048, steps = 50
  double precision, allocatable :: a(:,:), b(:,:), outgoing(:,:,:), incoming(:,:,:)
  integer :: rank, ranks, width, i, j, t, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  width = n / ranks
  allocate(a(n,width), b(n,width), outgoing(width,width,ranks-1), incoming(width,width,ranks-1))

  do j = 1, width
    do i = 1, n
      a(i,j) = mod(i + 3*(rank*width + j), 7)
    end do
  end do

  do t = 1, steps
    call turn(a, b, 0d0)
    call turn(b, a, 1d0)
  end do

  if (rank == 0) print *, a(2,3)
  call MPI_Finalize(error)

contains

  subroutine turn(from, to, added)
    double precision, intent(in) :: from(n,width), added
    double precision, intent(out) :: to(n,width)
    integer :: requests(2*ranks), k, peer, i, j
    do k = 1, ranks - 1
      peer = mod(rank + k, ranks)
      call MPI_Irecv(incoming(:,:,k), width*width, MPI_DOUBLE_PRECISION, peer, 0, MPI_COMM_WORLD, requests(2*k-1), error)
      outgoing(:,:,k) = from(peer*width+1:(peer+1)*width, :)
      call MPI_Isend(outgoing(:,:,k), width*width, MPI_DOUBLE_PRECISION, peer, 0, MPI_COMM_WORLD, requests(2*k), error)
    end do
    call MPI_Waitall(2*(ranks-1), requests, MPI_STATUSES_IGNORE, error)
    do j = 1, width
      do i = 1, width
        to(rank*width+i, j) = from(rank*width+j, i) + added
      end do
    end do
    do k = 1, ranks - 1
      peer = mod(rank + k, ranks)
      do j = 1, width
        do i = 1, width
          to(peer*width+i, j) = incoming(j,i,k) + added
        end do
      end do
    end do
  end subroutine

end program transposes

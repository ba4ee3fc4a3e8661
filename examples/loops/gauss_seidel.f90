! Gauss-Seidel sweeps. Each point needs its left neighbour's new value, so the
! processors overlap only if the rows are cut into strips.
program gauss_seidel
  implicit none
  integer, parameter :: n = 64, steps = 10
  double precision :: a(n,n)
  integer :: i, j, step
  !hpf$ distribute a(*,block)

  a = 0
  a(1,:) = 1
  do step = 1, steps
    do j = 2, n-1
      do i = 2, n-1
        a(i,j) = 0.25d0 * (a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))
      end do
    end do
  end do

  print *, 'near the hot edge:', a(2,n/2)
end program gauss_seidel

! Five-point Jacobi relaxation on a square plate with one hot edge.
program jacobi
  implicit none
  integer, parameter :: n = 64, steps = 10
  double precision :: a(n,n), b(n,n)
  integer :: i, j, t
  !hpf$ distribute a(block,block)
  !hpf$ align b(i,j) with a(i,j)

  do j = 1, n
    do i = 1, n
      a(i,j) = merge(100, 0, j == 1)
    end do
  end do

  do t = 1, steps
    do j = 2, n-1
      do i = 2, n-1
        b(i,j) = 0.25d0 * (a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))
      end do
    end do
    do j = 2, n-1
      do i = 2, n-1
        a(i,j) = b(i,j)
      end do
    end do
  end do

  print *, 'near the hot edge:', a(n/2,2), a(n/2,3)
end program jacobi

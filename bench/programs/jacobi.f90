! The benchmark: five-point Jacobi relaxation, 100 steps on 4096x4096.
program jacobi
  implicit none
  integer, parameter :: n = 4096, steps = 100
  double precision :: a(n,n), b(n,n)
  integer :: i, j, t
  !dist$ decompose a, b into grid(8,8)
  !dist$ distribute grid(i,j) = (i,j)

  do j = 1, n
    do i = 1, n
      a(i,j) = mod(i + 3*j, 7)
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

  print *, a(n/2,n/2)
end program jacobi

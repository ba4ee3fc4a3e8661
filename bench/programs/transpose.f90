! The benchmark: 100 transposes of 2048x2048.
program transposes
  implicit none
  integer, parameter :: n = 2048, steps = 50
  double precision :: a(n,n), b(n,n)
  integer :: i, j, t
  !hpf$ distribute (*,block) :: a, b

  do j = 1, n
    do i = 1, n
      a(i,j) = mod(i + 3*j, 7)
    end do
  end do

  do t = 1, steps
    do j = 1, n
      do i = 1, n
        b(i,j) = a(j,i)
      end do
    end do
    do j = 1, n
      do i = 1, n
        a(i,j) = b(j,i) + 1
      end do
    end do
  end do

  print *, a(2,3)
end program transposes

! The stored files name this program's lines, so it does not change.
integer, parameter :: n = 64, steps = 2
double precision :: a(n,n), b(n,n)
a = 1
b = 2
do k = 1, steps
  do j = 2, n
    do i = 2, n
      b(i,j) = 0.5d0 * (b(i-1,j) + a(i,j-1))
    end do
  end do
  do j = 1, n
    do i = 1, n
      a(i,j) = a(i,j) + b(j,i)
    end do
  end do
end do
print *, a(n,n)
end
